package org.ciranda.internal.keeper;

import java.util.List;
import org.ciranda.internal.jobstore.JobLog;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.NodeInfo;

/** The state of one kept job, which the keeper's parts share. */
record Docket(
        JobSpec job,
        LogWriter logWriter,
        Eligibility eligibility,
        JobNodes nodes,
        AdmissionWindow window,
        PendingTasks pending,
        YieldLog yields,
        Leases leases) {
    static Docket of(Keeper.Services services, JobLog log, Replay past) {
        JobSpec job = past.job();
        LogWriter logWriter = new LogWriter(job.id(), log, services.messenger().loop(), services.events());
        Eligibility eligibility = new Eligibility(job, services.ledger(), past.dismissed);
        JobNodes nodes = new JobNodes(job, eligibility);
        AdmissionWindow window = new AdmissionWindow(job, log, logWriter, nodes, past);
        YieldLog yields = new YieldLog(logWriter, past);
        PendingTasks pending = new PendingTasks(job.settings());
        window.onAdmit(pending::reconsider);
        Leases leases = new Leases(logWriter, nodes, window, pending, yields, services.random());
        return new Docket(job, logWriter, eligibility, nodes, window, pending, yields, leases);
    }

    void updateNodes(List<NodeInfo> roster) {
        nodes.update(roster).forEach(node -> leases.recall(node, "its site's standing has changed"));
    }

    /** The roster is the same, but not what we think of its sites. */
    void refreshNodes() {
        updateNodes(nodes.roster());
    }

    /** A suspect's tasks go elsewhere at once, if they may be copied. Others wait for their leases. */
    void relieve(JobNode suspect) {
        if (job.settings().allowsCopies()) {
            leases.relieve(suspect, "its node fell silent");
        }
    }

    /** Tells the user something about the job as a whole. */
    void notice(boolean guestsDismissed, String text) {
        logWriter.append(new LogEntry.Notice(leases.now(), guestsDismissed, text));
    }
}
