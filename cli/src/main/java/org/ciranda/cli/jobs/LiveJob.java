package org.ciranda.cli.jobs;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ciranda.Grid;
import org.ciranda.JobInfo;
import org.ciranda.Node;
import org.ciranda.TaskInfo;
import org.ciranda.event.Event.NodeReported;
import org.ciranda.event.JobState;
import org.ciranda.history.YieldSummary;

/** A job as the grid has it. */
record LiveJob(Grid grid, JobInfo info) implements JobSource {
    private static final int NAMES_CHARS = 100;

    static LiveJob of(Grid grid, String id) {
        return new LiveJob(grid, grid.status(id));
    }

    @Override
    public JobListing job() {
        return JobListing.of(info);
    }

    /** For a job none of whose tasks is running, although some node could run them. Empty unless slots are busy. */
    String describeTurn() {
        List<NodeReported> nodes = grid.activity();
        int busy = nodes.stream().mapToInt(NodeReported::busy).sum();
        // Very short tasks are seldom seen running, so the slots may be this job's own.
        if (busy == 0 || grid.status(info.id()).done() > info.done()) {
            return "";
        }
        List<String> others = grid.jobs().stream()
                .filter(job -> job.state() == JobState.RUNNING && !job.id().equals(info.id()))
                .map(JobInfo::name)
                .distinct()
                .toList();
        String turn = "for its turn: other jobs use %d of this site's %d slots"
                .formatted(busy, nodes.stream().mapToInt(NodeReported::slots).sum());
        return others.isEmpty()
                ? turn
                : turn + ". Also running: " + Ascii.truncate(String.join(", ", others), NAMES_CHARS, "...");
    }

    @Override
    public void tasks(Consumer<TaskInfo> each) {
        grid.tasks(info.id(), each);
    }

    @Override
    public void printed(boolean follow, BiConsumer<TaskInfo, String> each) {
        if (follow) {
            grid.follow(info.id(), each);
        } else {
            grid.printed(info.id(), each);
        }
    }

    @Override
    public void printed(TaskInfo task, boolean follow, Consumer<String> each) {
        if (follow) {
            grid.follow(info.id(), task.index(), each);
        } else {
            each.accept(grid.printed(info.id(), task.index()));
        }
    }

    @Override
    public List<YieldSummary> yields() {
        return grid.yields(info.id()).stream().map(YieldSummary::of).toList();
    }

    @Override
    public List<String> notices() {
        return grid.notices(info.id());
    }

    @Override
    public Map<String, String> nodeNames(Set<String> ids) {
        return grid.nodes().stream()
                .filter(node -> ids.contains(node.id()) && !node.name().isEmpty())
                .collect(toMap(Node::id, Node::name));
    }
}
