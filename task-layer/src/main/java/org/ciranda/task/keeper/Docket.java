package org.ciranda.task.keeper;

import java.util.List;
import org.ciranda.task.JobSpec;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.JobLog;

/** The state of one kept job, which the keeper's parts share. */
record Docket(
        JobSpec job,
        Journal journal,
        Vetting vetting,
        JobNodes nodes,
        Window window,
        Waitlist waitlist,
        Pauses pauses,
        Leases leases) {
    static Docket of(Keeper.Host host, JobLog log, Replay past) {
        JobSpec job = past.job();
        Journal journal = new Journal(job.id(), log, host.messenger().loop(), host.events());
        Vetting vetting = new Vetting(job, host.book(), past.dismissed);
        JobNodes nodes = new JobNodes(job, vetting);
        Window window = new Window(job, log, journal, nodes, past);
        Pauses pauses = new Pauses(journal, past);
        Waitlist waitlist = new Waitlist(job.terms());
        window.onAdmit(waitlist::reconsider);
        Leases leases = new Leases(journal, nodes, window, waitlist, pauses, host.random());
        return new Docket(job, journal, vetting, nodes, window, waitlist, pauses, leases);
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
        if (job.terms().allowsCopies()) {
            leases.relieve(suspect, "its node fell silent");
        }
    }

    /** Tells the user something about the job as a whole. */
    void notice(boolean guestsDismissed, String text) {
        journal.append(new Entry.Notice(leases.now(), guestsDismissed, text));
    }
}
