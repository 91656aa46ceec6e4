package org.ciranda.internal.policies.verification;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Ordering;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.VerificationPolicy.Court;

/** The nodes that {@link Restricted} uses: the c that are credible alone, and d on trial. A site's nodes enter together. */
final class Circle implements Suspicion {
    private final Court court;
    private final int d;
    private final double floor;
    private final Set<Id> proven = new HashSet<>();
    private final Set<Id> onTrial = new HashSet<>();
    private List<? extends NodeView> drawnFrom = List.of();
    private int c;

    Circle(Court court, int d, double floor) {
        this.court = court;
        this.d = d;
        this.floor = floor;
    }

    @Override
    public double cheaters() {
        refresh();
        return (double) d / (c + d);
    }

    @Override
    public double spotCheckRate(long tasks) {
        return Math.max(floor, Odds.spotCheckRate(cheaters(), court.epsilon(), tasks));
    }

    @Override
    public double weight(long passed) {
        return passed == 0 ? 1 : Odds.weight(cheaters(), passed);
    }

    @Override
    public boolean employs(Id site) {
        refresh();
        return proven.contains(site) || onTrial.contains(site);
    }

    @Override
    public void passed(Id site) {
        if (!proven.contains(site)) {
            draw();
        }
    }

    @SuppressWarnings("ReferenceEquality") // The list is replaced whenever it changes.
    private void refresh() {
        if (drawnFrom != court.guests()) {
            draw();
        }
    }

    /** The best record first, since each site that enters lowers f, and with it the bar for the next. */
    private void draw() {
        drawnFrom = court.guests();
        Multiset<Id> nodes = LinkedHashMultiset.create();
        drawnFrom.forEach(node -> nodes.add(node.info().peer().site()));
        Map<Id, Long> passed =
                Maps.toMap(nodes.elementSet(), site -> court.standing(site).passed());
        proven.clear();
        onTrial.clear();
        c = court.trusted().size();
        int unknown = 0;
        for (Map.Entry<Id, Long> site :
                Ordering.from(Map.Entry.<Id, Long>comparingByValue()).reverse().sortedCopy(passed.entrySet())) {
            if (Odds.suffice(List.of(weight(site.getValue())), court.epsilon())) {
                proven.add(site.getKey());
                c += nodes.count(site.getKey());
            } else if (unknown < d) {
                onTrial.add(site.getKey());
                unknown += nodes.count(site.getKey());
            }
        }
    }
}
