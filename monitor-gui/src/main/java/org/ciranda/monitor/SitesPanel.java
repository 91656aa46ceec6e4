package org.ciranda.monitor;

import java.awt.BorderLayout;
import java.util.List;
import java.util.function.ToLongFunction;
import javax.swing.JLabel;
import org.ciranda.history.History;
import org.ciranda.history.JobSummary;
import org.ciranda.history.SiteSummary;

/** The grid's other sites, as the job's site last knew them: whom it believes, whom it has caught, and whom it owes. */
final class SitesPanel extends JobPanel {
    private final Table<SiteSummary> table = new Table<>(
            "Sites",
            List.of(
                    Column.text("Site", 130, SiteSummary::name),
                    new Column<>("Status", 100, Badge.class, SitesPanel::badge, String::valueOf),
                    new Column<>(
                            "Credibility",
                            170,
                            Double.class,
                            SiteSummary::credibility,
                            n -> Formats.percentAtMost((Double) n)),
                    Column.count("Results", 80, SiteSummary::results),
                    Column.count("Checked", 80, SiteSummary::passed),
                    Column.length("Received", SiteSummary::received),
                    Column.length("Given", SiteSummary::given),
                    Column.length("Owed", SiteSummary::balance)));
    private final Figures figures =
            new Figures("Other sites", "Blacklisted", "Favors received", "Favors given", "We owe");
    private final JLabel caption = Ui.named(Ui.muted(""), "Sites seen");
    private final Queries.Feed<String, List<SiteSummary>> feed;
    private long refreshes;

    SitesPanel(Queries queries) {
        super("Sites");
        feed = queries.feed(History::sites, this::showSites);
        table.sortByHeader();

        add(Ui.padded(figures, 0, 0, 20, 0), BorderLayout.NORTH);
        add(Ui.above(Ui.beside(Ui.heading("Trust and favors"), caption), Ui.scrolling(table)));
        add(
                Ui.padded(
                        Ui.muted(
                                "A free slot goes to the site that is owed most. To lift a blacklisting: ciranda pardon SITE"),
                        8,
                        0,
                        4,
                        0),
                BorderLayout.SOUTH);
    }

    @Override
    void show(JobSummary job, List<JobSummary> all) {
        feed.ask(job.site(), ++refreshes);
    }

    private void showSites(List<SiteSummary> seen) {
        List<SiteSummary> others =
                seen.stream().filter(site -> !site.status().equals("own")).toList();
        table.show(others);
        figures.show(
                Formats.count(others.size()),
                Formats.count(others.stream()
                        .filter(site -> site.status().equals("blacklisted"))
                        .count()),
                total(others, SiteSummary::received),
                total(others, SiteSummary::given),
                total(others, SiteSummary::balance));
        caption.setText(seen.stream()
                .findFirst()
                .map(own -> "As " + own.name() + " knew them on " + Formats.date(own.seen()))
                .orElse("Nothing is recorded until the monitor reaches a node of this job's site"));
    }

    private static String total(List<SiteSummary> sites, ToLongFunction<SiteSummary> micros) {
        return Formats.length(sites.stream().mapToLong(micros).sum());
    }

    private static Badge badge(SiteSummary site) {
        return new Badge(
                site.status(),
                switch (site.status()) {
                    case "trusted" -> Ink.DONE;
                    case "guest" -> Ink.RUNNING;
                    case "blacklisted" -> Ink.FAILED;
                    default -> Ink.MUTED;
                });
    }
}
