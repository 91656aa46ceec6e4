package org.ciranda.task.policy;

/** Found by name through {@code ServiceLoader}. Each node has its own instance, which may remember from job to job. */
public interface Policy {
    String name();

    /** One line. */
    String description();

    /** The policy for a name that has {@link Parameters}. One that it does not ask for is an error. */
    default Policy with(Parameters parameters) {
        return this;
    }
}
