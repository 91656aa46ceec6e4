package org.ciranda.benchmarks.member;

/** A product in one of its configurations. */
public enum SystemUnderTest {
    CIRANDA(Product.CIRANDA, "Ciranda"),
    CIRANDA_DURABLE(Product.CIRANDA, "Ciranda, durable"),
    HAZELCAST(Product.HAZELCAST, "Hazelcast"),
    HAZELCAST_DURABLE(Product.HAZELCAST, "Hazelcast, durable"),
    IGNITE(Product.IGNITE, "Ignite"),
    IGNITE_STEALING(Product.IGNITE, "Ignite, stealing");

    public enum Product {
        CIRANDA,
        HAZELCAST,
        IGNITE
    }

    public final Product product;
    private final String label;

    SystemUnderTest(Product product, String label) {
        this.product = product;
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }
}
