package org.ciranda.internal.policies.verification;

import org.ciranda.comm.Id;

/** All that the policies which weigh credibility differ in. The rest is {@link CredibilityVerifier}. */
interface CheatingEstimate {
    /** The share of the nodes that is taken to cheat: f. */
    double cheaterShare();

    /** The chance that a site's next task is a spot-check, after so many: q. */
    double spotCheckRate(long tasks);

    default double weight(long passed) {
        return CredibilityFormulas.weight(cheaterShare(), passed);
    }

    default boolean employs(Id site) {
        return true;
    }

    /** The site has passed a spot-check, or won a vote. */
    default void passed(Id site) {}
}
