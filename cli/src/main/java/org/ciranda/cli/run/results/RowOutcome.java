package org.ciranda.cli.run.results;

import org.ciranda.cli.run.Result.Ending;
import org.ciranda.cli.run.Row;

/**
 * What became of a row.
 *
 * @param node the id of the one that ran it, or empty
 */
public record RowOutcome(Row row, Ending ending, String node, double seconds) {
    public static RowOutcome notRun(Row row) {
        return new RowOutcome(row, Ending.failed("not run"), "", 0);
    }

    public RowOutcome failed(String error) {
        return new RowOutcome(row, new Ending(ending.exit(), error), node, seconds);
    }
}
