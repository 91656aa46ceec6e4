package org.ciranda.samples.airtraffic;

import org.ciranda.samples.BadInputException;

/** Says why a row of a flights file cannot be used. Such rows are common, so this exception has no stack trace. */
final class UnusableRowException extends Exception {
    private static final long serialVersionUID = 1;

    private final String reason;

    UnusableRowException(String reason) {
        this(reason, "");
    }

    UnusableRowException(String reason, String detail) {
        super(detail.isEmpty() ? reason : reason + ": " + detail, null, false, false);
        this.reason = reason;
    }

    static UnusableRowException departure(String cell) {
        return cell.isEmpty()
                ? new UnusableRowException("no departure time")
                : new UnusableRowException(
                        "unreadable departure time", BadInputException.quote(cell) + " is not like 2001-06-29 17:05");
    }

    /** What the row is counted under. */
    String reason() {
        return reason;
    }
}
