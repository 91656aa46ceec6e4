package org.ciranda.task.node;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Reply;
import org.ciranda.task.JobId;
import org.ciranda.task.Piece;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.JobMessages.Collect;
import org.ciranda.task.log.JobMessages.News;
import org.ciranda.task.log.LogReader;
import org.ciranda.task.log.Page;

/** Serves those who read jobs' logs. A reader that has had everything waits here for more. */
final class Readers {
    /** Well within the reader's deadline. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private final Loop loop;
    private final Map<JobId, List<Waiter>> waiting = new HashMap<>();

    Readers(Loop loop) {
        this.loop = loop;
    }

    void collect(Collect collect, LogReader log, Supplier<String> note, Reply<News> reply) {
        Waiter waiter = new Waiter(collect, log, note, reply);
        if (collect.from() <= log.committed()) {
            waiter.answer();
        } else {
            waiting.computeIfAbsent(collect.job(), job -> new ArrayList<>()).add(waiter);
            waiter.timer = loop.schedule(LONGEST_WAIT, () -> wake(collect.job()));
        }
    }

    /** Gives no bytes if there is no piece at that position. */
    static void piece(LogReader log, long position, Reply<Piece> reply) {
        Piece none = new Piece(Bytes.EMPTY, Bytes.EMPTY);
        if (position < 1 || position > log.committed()) {
            reply.send(none);
        } else {
            log.read(
                    position,
                    page -> reply.send(
                            page.entries().get(0) instanceof Entry.Attached attached ? attached.piece() : none),
                    reply::refuse);
        }
    }

    void wake(JobId job) {
        List<Waiter> waiters = waiting.remove(job);
        if (waiters != null) {
            waiters.forEach(Waiter::answer);
        }
    }

    private static final class Waiter {
        final Collect collect;
        final LogReader log;
        final Supplier<String> note;
        final Reply<News> reply;
        Loop.Timer timer = Loop.Timer.NONE;

        Waiter(Collect collect, LogReader log, Supplier<String> note, Reply<News> reply) {
            this.collect = collect;
            this.log = log;
            this.note = note;
            this.reply = reply;
        }

        void answer() {
            timer.cancel();
            if (collect.from() > log.committed()) {
                reply.send(new News(new Page(List.of(), collect.from()), note.get()));
            } else {
                log.read(Math.max(1, collect.from()), this::send, reply::refuse);
            }
        }

        /** Attachments stay in a log that lasts, until they are asked for: those of an attempt that lost never are. */
        private boolean isWanted(Entry entry) {
            return collect.results() && entry.isOutput() && (log.forgets() || !(entry instanceof Entry.Attached));
        }

        private void send(Page page) {
            List<Entry> entries = page.entries().stream()
                    .map(entry -> isWanted(entry) ? entry : entry.brief())
                    .toList();
            reply.send(new News(new Page(entries, page.next()), ""));
        }
    }
}
