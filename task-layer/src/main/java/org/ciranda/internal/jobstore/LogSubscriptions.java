package org.ciranda.internal.jobstore;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Reply;
import org.ciranda.internal.protocol.ClientMessages.LogUpdate;
import org.ciranda.internal.protocol.ClientMessages.ReadLog;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.LogEntryPage;

/** Serves those who read jobs' logs. A reader that has had everything waits here for more. */
public final class LogSubscriptions {
    /** Well within the reader's deadline. */
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(1);

    private final Loop loop;
    private final Map<JobId, List<Waiter>> waiting = new HashMap<>();

    public LogSubscriptions(Loop loop) {
        this.loop = loop;
    }

    public void read(ReadLog request, LogReader log, Supplier<String> note, Reply<LogUpdate> reply) {
        log.check(
                Math.max(0, request.from() - 1),
                request.previousTerm(),
                same -> {
                    if (same) {
                        answerOrWait(new Waiter(request, log, note, reply));
                    } else {
                        reply.send(new LogUpdate(new LogEntryPage(List.of(), 1, 0), "", true));
                    }
                },
                reply::refuse);
    }

    public void wake(JobId job) {
        List<Waiter> waiters = waiting.remove(job);
        if (waiters != null) {
            waiters.forEach(Waiter::answer);
        }
    }

    private void answerOrWait(Waiter waiter) {
        ReadLog request = waiter.request;
        if (request.from() <= waiter.log.committed()) {
            waiter.answer();
        } else {
            waiting.computeIfAbsent(request.job(), job -> new ArrayList<>()).add(waiter);
            waiter.timer = loop.schedule(POLL_TIMEOUT, () -> wake(request.job()));
        }
    }

    private static final class Waiter {
        final ReadLog request;
        final LogReader log;
        final Supplier<String> note;
        final Reply<LogUpdate> reply;
        Loop.Timer timer = Loop.Timer.NONE;

        Waiter(ReadLog request, LogReader log, Supplier<String> note, Reply<LogUpdate> reply) {
            this.request = request;
            this.log = log;
            this.note = note;
            this.reply = reply;
        }

        void answer() {
            timer.cancel();
            if (request.from() > log.committed()) {
                reply.send(new LogUpdate(
                        new LogEntryPage(List.of(), request.from(), request.previousTerm()), note.get(), false));
            } else {
                log.read(Math.max(1, request.from()), this::send, reply::refuse);
            }
        }

        private void send(LogEntryPage page) {
            List<LogEntry> entries = page.entries().stream()
                    .map(entry -> request.results() && entry.isOutput() ? entry : entry.withoutValues())
                    .toList();
            reply.send(new LogUpdate(new LogEntryPage(entries, page.next(), page.lastTerm()), "", false));
        }
    }
}
