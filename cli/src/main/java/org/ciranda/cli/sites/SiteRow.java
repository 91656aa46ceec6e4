package org.ciranda.cli.sites;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.ciranda.Site;
import org.ciranda.cli.output.ShortForms;
import org.ciranda.cli.output.Terminal;
import org.ciranda.tables.TextTable;

/** A site as the commands print it. The ledger's three figures are seconds. */
public record SiteRow(
        String site,
        String id,
        String status,
        double credibility,
        long results,
        long checked,
        double received,
        double given,
        double owed,
        double power) {
    static SiteRow of(Site site) {
        return new SiteRow(
                site.name(),
                site.id(),
                status(site),
                site.credibility(),
                site.results(),
                site.passed(),
                seconds(site.received()),
                seconds(site.given()),
                seconds(site.balance()),
                site.power());
    }

    public static String status(Site site) {
        return site.status().name().toLowerCase(Locale.ROOT);
    }

    static void print(List<SiteRow> rows) {
        TextTable table = new TextTable(
                "site", "status", "credibility", "results", "checked", "received (s)", "given (s)", "owed (s)");
        for (SiteRow row : rows) {
            // Rounded down, so that only certainty reads 1.
            BigDecimal credibility = BigDecimal.valueOf((long) (row.credibility * 1000), 3);
            table.add(
                    row.site,
                    row.status,
                    credibility,
                    row.results,
                    row.checked,
                    ShortForms.twoDecimals(row.received),
                    ShortForms.twoDecimals(row.given),
                    ShortForms.twoDecimals(row.owed));
        }
        Terminal.print(table);
    }

    private static double seconds(Duration length) {
        return length.toMillis() / 1e3;
    }
}
