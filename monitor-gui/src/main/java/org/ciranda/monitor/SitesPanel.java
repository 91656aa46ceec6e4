package org.ciranda.monitor;

import java.awt.BorderLayout;
import java.util.List;
import java.util.function.ToLongFunction;
import javax.swing.JLabel;
import org.ciranda.history.History;
import org.ciranda.history.JobSummary;
import org.ciranda.history.SiteSummary;

/** The grid's other sites as the job's site last reported them: their trust, their credibility and the favors owed. */
final class SitesPanel extends JobPanel {
    private final RecordTable<SiteSummary> table = new RecordTable<>(
            "Sites",
            List.of(
                    RecordColumn.text("Site", 130, SiteSummary::name),
                    new RecordColumn<>("Status", 100, ColoredText.class, SitesPanel::badge, String::valueOf),
                    new RecordColumn<>(
                            "Credibility",
                            170,
                            Double.class,
                            SiteSummary::credibility,
                            n -> DisplayFormats.percentAtMost((Double) n)),
                    RecordColumn.count("Results", 80, SiteSummary::results),
                    RecordColumn.count("Checked", 80, SiteSummary::passed),
                    RecordColumn.duration("Received", SiteSummary::received),
                    RecordColumn.duration("Given", SiteSummary::given),
                    RecordColumn.duration("Owed", SiteSummary::balance)));
    private final KeyFiguresPanel figures =
            new KeyFiguresPanel("Other sites", "Blacklisted", "Favors received", "Favors given", "We owe");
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
        feed.request(job.site(), ++refreshes);
    }

    private void showSites(List<SiteSummary> seen) {
        List<SiteSummary> others =
                seen.stream().filter(site -> !site.status().equals("own")).toList();
        table.show(others);
        figures.show(
                DisplayFormats.count(others.size()),
                DisplayFormats.count(others.stream()
                        .filter(site -> site.status().equals("blacklisted"))
                        .count()),
                total(others, SiteSummary::received),
                total(others, SiteSummary::given),
                total(others, SiteSummary::balance));
        caption.setText(seen.stream()
                .findFirst()
                .map(own -> "As " + own.name() + " knew them on " + DisplayFormats.date(own.seen()))
                .orElse("Nothing is recorded until the monitor reaches a node of this job's site"));
    }

    private static String total(List<SiteSummary> sites, ToLongFunction<SiteSummary> micros) {
        return DisplayFormats.duration(sites.stream().mapToLong(micros).sum());
    }

    private static ColoredText badge(SiteSummary site) {
        return new ColoredText(
                site.status(),
                switch (site.status()) {
                    case "trusted" -> ThemeColor.DONE;
                    case "guest" -> ThemeColor.RUNNING;
                    case "blacklisted" -> ThemeColor.FAILED;
                    default -> ThemeColor.MUTED;
                });
    }
}
