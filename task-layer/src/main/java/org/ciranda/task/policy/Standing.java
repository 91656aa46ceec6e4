package org.ciranda.task.policy;

/**
 * What one site's nodes together know of another site. A guest can make node keys at will, so nothing is kept for nodes.
 *
 * @param results its results that have been cleared, since it was last pardoned
 * @param passed those of them that were checked, and right
 * @param balance seconds of favors that we owe it; never below 0, so that a new identity gains nothing
 * @param power its machines' speed relative to ours, averaged over {@code tasks} tasks; 1 if there were none
 */
public record Standing(
        boolean trusted,
        boolean blacklisted,
        long results,
        long passed,
        double balance,
        double received,
        double given,
        double power,
        double tasks) {}
