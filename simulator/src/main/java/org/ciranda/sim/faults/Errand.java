package org.ciranda.sim.faults;

import static com.google.common.base.Preconditions.checkState;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.internal.protocol.JobSettings;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimJobBuilder;
import org.ciranda.sim.SimLoop;
import org.ciranda.sim.SimNode;
import org.ciranda.sim.SimPeer;
import org.ciranda.sim.SimTask;

/** One job of a scenario: what is drawn for it, and what its user must get. */
final class Errand {
    /** More than any scenario has faults, so that no sound task may fail. */
    private static final int ENDLESS_RETRIES = 1_000;

    private final SimGrid grid;
    private final SimPeer user;
    private final SimLoop life;
    private final SimJob job;
    private boolean cancelled;

    Errand(SimGrid grid, Draw draw, String name, List<String> policies) {
        this.grid = grid;
        List<SimNode> own = grid.ring().stream()
                .filter(node -> node.site().equals(SimGrid.HOME))
                .toList();
        boolean fromClient = draw.chance(0.55) || own.isEmpty();
        user = fromClient ? grid.client(name, Chaos.invite(grid)) : draw.oneOf(own);
        life = user.loop();
        int retries = draw.oneOf(List.of(0, JobSettings.DEFAULT_RETRIES, ENDLESS_RETRIES, ENDLESS_RETRIES));
        SimJobBuilder builder = grid.job(drawTasks(draw, retries))
                .allocation(draw.oneOf(policies))
                .repeatable(draw.chance(0.6))
                .retries(retries)
                .priority(draw.random().nextInt(2))
                .code(draw.chance(0.4) && !user.disk().isFull() ? 10_000 : 0);
        if (draw.chance(0.3)) {
            builder.withEstimates();
        }
        job = (draw.chance(0.2) ? builder.detached() : builder).submit(user);
        if (draw.chance(0.08)) {
            grid.simulation().after(draw.millis(1, 20_000), () -> {
                if (hasUser()) {
                    cancelled = true;
                    job.cancel();
                }
            });
        }
    }

    JobSpec spec() {
        return job.spec();
    }

    SimPeer user() {
        return user;
    }

    /** Whether nobody waits for it any more. */
    boolean isSettled() {
        return !hasUser() || job.isOver();
    }

    /** Checks what its user was handed and, for a durable job, that another user is handed the same. */
    void check(Chaos chaos) {
        checkOutcomes(job, chaos);
        if (job.isOver()) {
            checkEnd(job, chaos);
        }
        if (!job.spec().durable() || (job.handed().isEmpty() && !job.isUploaded())) {
            return;
        }
        SimJob later = job.attach(grid.client("auditor of " + job.spec().id()));
        require(grid.simulation().runUntil(later::isOver, Duration.ofMinutes(1)), "its log cannot be read to the end");
        checkOutcomes(later, chaos);
        checkEnd(later, chaos);
        job.handed()
                .forEach((task, handed) ->
                        require(handed.equals(later.handed().get(task)), "task " + task + " has changed its outcome"));
    }

    @Override
    public String toString() {
        JobSettings settings = job.spec().settings();
        return "%s job %s from %s (%d tasks, %s, %srepeatable, %d retries; %d outcomes%s)"
                .formatted(
                        job.spec().durable() ? "durable" : "transient",
                        job.spec().id(),
                        user.name(),
                        job.tasks().size(),
                        settings.allocation(),
                        settings.repeatable() ? "" : "not ",
                        settings.retries(),
                        job.handed().size(),
                        job.waiting().isEmpty() ? "" : "; " + job.waiting());
    }

    private static List<SimTask> drawTasks(Draw draw, int retries) {
        long longest = draw.scaled(100, 20_000_000);
        int count = (int) draw.scaled(1, Math.min(400, Math.max(10, 200_000_000 / longest)));
        boolean troubled = retries < ENDLESS_RETRIES && draw.chance(0.3);
        List<SimTask> tasks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            SimTask task = new SimTask(draw.random().nextLong(), draw.micros(longest / 20, longest));
            if (troubled && draw.chance(0.1)) {
                task = task.of(draw.oneOf(List.of(SimTask.Kind.THROWS, SimTask.Kind.POISON)));
            }
            tasks.add(draw.chance(0.1) ? task.checkpointing(Duration.ofMillis(700)) : task);
        }
        return tasks;
    }

    private boolean hasUser() {
        return user.isAlive() && user.loop() == life;
    }

    private void checkOutcomes(SimJob view, Chaos chaos) {
        view.handed().forEach((index, handed) -> {
            SimTask task = view.tasks().get(index.intValue());
            String error = handed.outcome().error();
            boolean right = error.isEmpty()
                    ? task.kind() == SimTask.Kind.SOUND
                            && handed.value().equals(task.expected())
                            && view.starts(index) > 0
                    : isExcused(task, view.starts(index), error, chaos);
            require(
                    right,
                    "task %d, which started %d times, has the wrong outcome %s"
                            .formatted(index, view.starts(index), handed.outcome()));
        });
        for (long task = 0; task < view.tasks().size() && view.spec().settings().atMostOnce(); task++) {
            require(view.starts(task) <= 1, "task " + task + " started twice");
        }
    }

    private boolean isExcused(SimTask task, int starts, String error, Chaos chaos) {
        JobSettings settings = job.spec().settings();
        if (error.equals("the task threw")) {
            return task.kind() == SimTask.Kind.THROWS;
        } else if (error.endsWith("its worker process died")) {
            return task.kind() == SimTask.Kind.POISON;
        } else if (error.endsWith("No space left on device")) {
            return chaos.hasFilledADisk();
        } else if (error.startsWith("outcome unknown")) {
            return settings.atMostOnce() && chaos.hasStruck();
        }
        // A try is also spent on a node that could not get the code, and so started nothing.
        return error.startsWith("gave up")
                && chaos.hasStruck()
                && (starts > settings.retries() || chaos.hasFilledADisk());
    }

    private void checkEnd(SimJob view, Chaos chaos) {
        JobStatus end = view.end();
        boolean right = switch (end.state()) {
            case FINISHED ->
                view.handed().size() == view.tasks().size()
                        && end.done() + end.failed() == view.tasks().size();
            case CANCELLED -> cancelled;
            case FAILED ->
                chaos.hasStruck()
                        && !job.isUploaded()
                        && (end.note().startsWith("no node would take it")
                                || end.note().startsWith("its site has no node")
                                || end.note().contains("went away"));
            case RUNNING -> false;
        };
        require(right, "it ended as " + end);
    }

    private void require(boolean condition, String otherwise) {
        checkState(condition, "%s: %s", this, otherwise);
    }
}
