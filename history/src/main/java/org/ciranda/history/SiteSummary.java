package org.ciranda.history;

/**
 * What one site knew of another at the time {@code seen}. That time, {@code balance}, {@code received} and
 * {@code given} are microseconds.
 *
 * @param status own, trusted, guest, blacklisted or expelled
 * @param passed those of its {@code results} that were checked, and right
 * @param balance what it is owed
 */
public record SiteSummary(
        long seen,
        String name,
        String status,
        double credibility,
        long results,
        long passed,
        long balance,
        long received,
        long given) {}
