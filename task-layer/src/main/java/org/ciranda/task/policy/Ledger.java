package org.ciranda.task.policy;

import org.ciranda.comm.Id;

/** A site's favors, pooled among its nodes. Every figure in it was measured by one of them. */
public interface Ledger {
    Standing standing(Id site);

    /** It has done us a favor. A negative one corrects an earlier estimate. */
    void credit(Id site, double seconds);

    /** We have done it one. */
    void debit(Id site, double seconds);

    /** Adds one job's measure of its relative power to the average. */
    void learn(Id site, double power, double tasks);
}
