package org.ciranda.task.keeper;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ciranda.comm.Id;
import org.ciranda.task.JobSpec;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.site.Book;

/** Whether a job may use a node, and whether it may believe it. */
final class Vetting {
    private final JobSpec job;
    private final Book book;
    private final Set<Id> caught = new HashSet<>();
    private String dismissed;

    Vetting(JobSpec job, Book book, String dismissed) {
        this.job = job;
        this.book = book;
        this.dismissed = dismissed;
    }

    List<Id> trusted() {
        return book.trusted();
    }

    boolean isGuest(Id site) {
        return !book.trusted().contains(site);
    }

    boolean isBarred(Id site) {
        return book.barred().contains(site) || caught.contains(site) || (!dismissed.isEmpty() && isGuest(site));
    }

    /** Takes effect before the book has caught up. */
    void caught(Id site) {
        caught.add(site);
        book.blacklist(site);
    }

    /** From here on the book has the say again, so that a pardon counts. */
    void bookChanged() {
        caught.removeAll(book.barred());
    }

    /** Why the job has sent its guests away; empty if it has not. */
    String dismissed() {
        return dismissed;
    }

    void dismissGuests(String reason) {
        dismissed = reason;
    }

    /** What keeps a node from running the job's tasks, to follow a count of such nodes. */
    Optional<String> objection(NodeInfo node) {
        Id site = node.peer().site();
        if (!site.equals(job.site())) {
            if (isBarred(site)) {
                return Optional.of("of a site that is barred");
            } else if (!book.sites().isAmong(site, job.terms().sites())) {
                return Optional.of("of a site that the job does not name");
            } else if (!book.sites().isAmong(job.site(), node.machine().serves())) {
                return Optional.of("not serving this site");
            } else if (isGuest(site) && !job.terms().allowsCopies()) {
                return Optional.of("not trusted with tasks that are not repeatable");
            }
        }
        Optional<String> lacked = node.machine().slots() <= 0
                ? Optional.of("slots")
                : job.terms().requirements().unmetBy(node);
        return lacked.map(what -> "without " + what);
    }
}
