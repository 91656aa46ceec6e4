package org.ciranda.cli.run;

import org.ciranda.cli.run.Result.Ending;

/**
 * What became of a row.
 *
 * @param node the id of the one that ran it, or empty
 */
public record Ran(Row row, Ending ending, String node, double seconds) {
    public static Ran not(Row row) {
        return new Ran(row, Ending.failed("not run"), "", 0);
    }

    public Ran failed(String error) {
        return new Ran(row, new Ending(ending.exit(), error), node, seconds);
    }
}
