package org.ciranda.sim;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.event.JobState;
import org.ciranda.internal.client.JobReport;
import org.ciranda.internal.client.Submission;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A simulated job, as one user sees it. It fails at once if that user is handed a second outcome for a task. */
public final class SimJob implements Submission.Listener {
    /** What the user was handed for a task. */
    public record Handed(LogEntry.TaskOutcome outcome, Bytes value) {}

    private static final int FEED = 4096;

    private final SimGrid grid;
    private final SimPeer peer;
    private final JobSpec job;
    private final List<SimTask> tasks;
    private final Map<Long, Handed> handed = new HashMap<>();
    private final long[] handedAt;
    private final List<String> notices = new ArrayList<>();
    private final long began;
    private @Nullable Submission submission;
    private @Nullable JobStatus end;
    private @Nullable Id keeper;
    private String waiting = "";
    private boolean uploaded;
    private boolean paused;
    private long ended;

    SimJob(SimGrid grid, SimPeer peer, JobSpec job, List<SimTask> tasks) {
        this.grid = grid;
        this.peer = peer;
        this.job = job;
        this.tasks = tasks;
        this.handedAt = new long[tasks.size()];
        this.began = grid.simulation().now();
    }

    public JobSpec spec() {
        return job;
    }

    public List<SimTask> tasks() {
        return tasks;
    }

    public Map<Long, Handed> handed() {
        return handed;
    }

    /** Whether the keeper has confirmed the last input. */
    public boolean isUploaded() {
        return uploaded;
    }

    public boolean isOver() {
        return end != null;
    }

    public JobStatus end() {
        return requireNonNull(end, "The job has not ended");
    }

    /** Why it makes no progress, as the user was told. */
    public String waiting() {
        return waiting;
    }

    public List<String> notices() {
        return notices;
    }

    /** The tasks that were handed anything but their right result. */
    public long wrong() {
        return handed.entrySet().stream()
                .filter(each -> !each.getValue()
                        .value
                        .equals(tasks.get(each.getKey().intValue()).expected()))
                .count();
    }

    /** The last keeper that the user has heard of. */
    public SimNode keeper() {
        return grid.nodes().stream()
                .filter(node -> node.id().equals(keeper))
                .findFirst()
                .orElseThrow();
    }

    /** From its submission until the user heard of its end. */
    public Duration makespan() {
        return Duration.ofNanos(ended - began);
    }

    /** From the job's submission until the user was handed a task's outcome. */
    public Duration response(int task) {
        return Duration.ofNanos(handedAt[task] - began);
    }

    /** All that machines did for it, wasted or not, in time on a machine of speed 1. */
    public Duration work() {
        return grid.usage().work(job.id());
    }

    /** The part of that which one site's machines did. */
    public Duration workAt(String site) {
        return grid.usage().work(job.id(), site);
    }

    /** How often a task really started. */
    public int starts(long task) {
        return grid.usage().starts(job.id()).count(task);
    }

    public int starts() {
        return grid.usage().starts(job.id()).size();
    }

    /** The tasks whose outcome came from a thief. */
    public long stolen() {
        return handed.values().stream().filter(each -> each.outcome.stolen()).count();
    }

    /** The tasks whose outcome came from a node. */
    public long ranOn(SimNode node) {
        return handed.values().stream()
                .filter(each -> each.outcome.node().equals(Optional.of(node.id())))
                .count();
    }

    /** Runs the simulation until the job has ended, which it must within a day. */
    public SimJob await() {
        checkState(
                grid.simulation().runUntil(this::isOver, Duration.ofDays(1)),
                "Job %s has %s of %s outcomes: %s",
                job.id(),
                handed.size(),
                tasks.size(),
                waiting);
        return this;
    }

    /** Checks that the job has finished, and that every task has the right result. */
    public SimJob verify() {
        checkState(end().state() == JobState.FINISHED, "The job ended as %s", end());
        checkState(handed.size() == tasks.size(), "%s of %s tasks have an outcome", handed.size(), tasks.size());
        handed.forEach((index, outcome) -> checkState(
                outcome.value.equals(tasks.get(index.intValue()).expected()),
                "Task %s is wrong: %s",
                index,
                outcome.outcome));
        return this;
    }

    /** Stops or resumes reading results. */
    public void pause(boolean value) {
        paused = value;
        peer.loop().execute(this::readOn);
    }

    public void cancel() {
        peer.loop().execute(() -> submission().cancel(JobState.CANCELLED, "its submitter cancelled it", () -> {}));
    }

    /** Says that the user has had all the results. */
    public void collected() {
        peer.loop().execute(() -> submission().collected());
    }

    /** What the site says of the job, to a peer that asks. */
    public Optional<JobReport> find(SimPeer asker) {
        return grid.ask(
                asker,
                answer -> asker.client()
                        .find(
                                Optional.of(job.id()),
                                reports -> answer.accept(reports.stream().findFirst()),
                                reason -> answer.accept(Optional.empty())));
    }

    /** The same job, as another user sees it who reads it from the start. */
    public SimJob attach(SimPeer other) {
        JobReport report = find(other).orElseThrow(() -> new IllegalStateException("No node knows job " + job.id()));
        SimJob attached = new SimJob(grid, other, job, tasks);
        other.loop().execute(() -> {
            attached.submission = other.client().attach(report, true, attached);
            attached.readOn();
        });
        return attached;
    }

    @Override
    public void entries(List<LogEntry> entries) {
        for (LogEntry entry : entries) {
            if (entry instanceof LogEntry.KeeperStarted started) {
                keeper = started.node();
            } else if (entry instanceof LogEntry.TaskUpdates updates) {
                for (int i = 0; i < updates.outcomes().size(); i++) {
                    LogEntry.TaskOutcome outcome = updates.outcomes().get(i);
                    Handed earlier = handed.put(
                            outcome.task(), new Handed(outcome, updates.values().get(i)));
                    checkState(earlier == null, "Task %s of job %s has a second outcome", outcome.task(), job.id());
                    handedAt[(int) outcome.task()] = grid.simulation().now();
                }
            } else if (entry instanceof LogEntry.Notice notice) {
                notices.add(notice.text());
            } else if (entry instanceof LogEntry.JobEnded last) {
                ended(last.status());
            }
        }
        readOn();
    }

    @Override
    public void waiting(String reason) {
        waiting = reason;
    }

    @Override
    public void failed(String reason) {
        ended(JobStatus.of(job, JobState.FAILED, 0, false, 0, 0, reason));
    }

    void submit(boolean estimates) {
        submission = peer.client().submit(job, this);
        readOn();
        feed(0, estimates);
    }

    private void feed(int from, boolean estimates) {
        List<Bytes> inputs = new ArrayList<>();
        List<Double> costs = new ArrayList<>();
        long weight = 0;
        for (int i = from; i < tasks.size() && inputs.size() < FEED && weight < Limits.BATCH_BYTES; i++) {
            Bytes input = Bytes.wrap(Wire.encode(tasks.get(i)));
            inputs.add(input);
            weight += Limits.weigh(input);
            if (estimates) {
                costs.add((double) Math.max(1, tasks.get(i).micros()));
            }
        }
        int next = from + inputs.size();
        submission().feed(inputs, costs, next == tasks.size(), () -> {
            uploaded = next == tasks.size();
            if (!uploaded && end == null) {
                feed(next, estimates);
            }
        });
    }

    private void readOn() {
        if (!paused) {
            submission().readOn();
        }
    }

    private void ended(JobStatus status) {
        end = status;
        ended = grid.simulation().now();
    }

    private Submission submission() {
        return requireNonNull(submission);
    }
}
