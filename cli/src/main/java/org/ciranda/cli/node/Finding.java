package org.ciranda.cli.node;

/**
 * One thing that the doctor has found.
 *
 * @param check home, invite, grid, reach, versions or database
 * @param status ok, warning or problem
 * @param advice what to do; empty if all is well
 */
record Finding(String check, String status, String found, String advice) {
    private static final String PROBLEM = "problem";

    static Finding ok(String check, String found) {
        return new Finding(check, "ok", found, "");
    }

    static Finding warning(String check, String found, String advice) {
        return new Finding(check, "warning", found, advice);
    }

    static Finding problem(String check, String found, String advice) {
        return new Finding(check, PROBLEM, found, advice);
    }

    boolean needsMending() {
        return status.equals(PROBLEM);
    }
}
