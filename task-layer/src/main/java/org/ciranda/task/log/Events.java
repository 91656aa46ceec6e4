package org.ciranda.task.log;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.comm.Id;
import org.ciranda.event.Event;
import org.ciranda.task.Claim;
import org.ciranda.task.EventSink;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.JobStatus;

/** The events that a log's entries stand for. */
public final class Events {
    private final String job;
    private final Map<Id, String> names = new HashMap<>();
    private final List<Event> events = new ArrayList<>();

    private Events(JobId job) {
        this.job = job.toString();
    }

    public static void publish(JobId job, Entry entry, EventSink sink) {
        if (sink.isListening()) {
            Entry brief = entry.brief();
            sink.publish(brief.weight(), () -> new Events(job).of(brief));
        }
    }

    public static Event.Yielded of(String job, Entry.Yielded entry) {
        return new Event.Yielded(
                entry.time(),
                job,
                entry.claim().task(),
                entry.claim().attempt(),
                entry.node().toString(),
                entry.action(),
                entry.reason());
    }

    private List<Event> of(Entry entry) {
        if (entry instanceof Entry.Opened opened) {
            JobSpec spec = opened.job();
            events.add(new Event.JobStarted(
                    spec.created(), job, spec.name(), spec.terms().allocation(), spec.siteName()));
        } else if (entry instanceof Entry.Kept kept) {
            events.add(new Event.KeeperChanged(kept.time(), job, name(kept.node())));
        } else if (entry instanceof Entry.Inputs inputs) {
            events.add(new Event.TasksAdded(inputs.time(), job, inputs.first() + inputs.count(), inputs.last()));
        } else if (entry instanceof Entry.Progress progress) {
            progress.steps().forEach(step -> add(progress.time(), step));
            progress.verdicts().forEach(verdict -> add(progress.time(), verdict));
        } else if (entry instanceof Entry.Yielded yielded) {
            events.add(of(job, yielded));
        } else if (entry instanceof Entry.Ended ended) {
            JobStatus end = ended.status();
            events.add(new Event.JobEnded(
                    ended.time(), job, end.state(), end.tasks(), end.done(), end.failed(), end.note()));
        }
        return events;
    }

    private void add(long time, Entry.Step step) {
        Claim claim = step.claim();
        events.add(new Event.AttemptChanged(
                time,
                job,
                claim.task(),
                claim.attempt(),
                name(step.node()),
                step.state(),
                step.queued(),
                step.started(),
                step.ended(),
                claim.stolenFrom().map(this::name).orElse(null),
                claim.copy(),
                step.cause()));
    }

    private void add(long time, Entry.Verdict verdict) {
        events.add(new Event.TaskEnded(
                time,
                job,
                verdict.task(),
                verdict.node().map(this::name).orElse(null),
                verdict.took(),
                verdict.error().isEmpty() ? null : verdict.error()));
    }

    private String name(Id node) {
        return names.computeIfAbsent(node, Id::toString);
    }
}
