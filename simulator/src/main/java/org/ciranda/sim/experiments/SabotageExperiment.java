package org.ciranda.sim.experiments;

/** The verification policies against guests that forge results. */
public final class SabotageExperiment implements Experiment {
    @Override
    public String name() {
        return "sabotage";
    }

    @Override
    public String description() {
        return "the verification policies against guests that forge results, beside the published figures";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        new PublishedSabotage(setup, findings).run();
        AuditedSabotage audited = new AuditedSabotage(setup, findings);
        audited.cost();
        audited.attacks();
        audited.errors();
    }
}
