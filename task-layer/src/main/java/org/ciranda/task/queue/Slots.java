package org.ciranda.task.queue;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Pass;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Overlay;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Machine;
import org.ciranda.task.TaskMessages.Close;
import org.ciranda.task.TaskMessages.Drop;
import org.ciranda.task.TaskMessages.Handover;
import org.ciranda.task.TaskMessages.Introduction;
import org.ciranda.task.TaskMessages.Place;
import org.ciranda.task.TaskMessages.StealRequest;
import org.ciranda.task.TaskMessages.Yield;
import org.ciranda.task.Terms;
import org.ciranda.task.Workload;
import org.ciranda.task.courtesy.Courtesy;
import org.ciranda.task.courtesy.Shortage;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.Book;
import org.ciranda.task.store.Fetcher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's slots, and the jobs that have queues here. It decides whose task runs next. */
public final class Slots {
    /** What the queues need of their node. */
    public record Host(
            Messenger messenger,
            RandomGenerator random,
            Overlay overlay,
            Book book,
            Policies policies,
            Fetcher fetcher,
            Runner runner,
            Courtesy courtesy) {}

    private static final Logger LOG = LoggerFactory.getLogger(Slots.class);

    /** Within a site. Fewest running first, so that a small job does not wait behind a huge one. */
    private static final Comparator<JobQueue> TURN = Comparator.<JobQueue>comparingLong(
                    job -> -(long) job.terms().priority())
            .thenComparingLong(job -> job.terms().deadline())
            .thenComparingInt(job -> job.running().size())
            .thenComparingLong(JobQueue::lastServed);

    private final Host host;
    private final int count;
    private final Id own;
    private final Optional<List<String>> serves;
    private final SharingPolicy sharing;
    private final Map<JobId, JobQueue> jobs = new LinkedHashMap<>();
    private final Endings endings = new Endings();
    private final Pass dispatch;
    private long turns;
    private @Nullable Runnable left;
    private boolean leaving;

    public Slots(Host host, Machine machine, SharingPolicy sharing) {
        this.host = host;
        this.count = machine.slots();
        this.serves = machine.serves();
        this.own = host.messenger.self().site();
        this.sharing = sharing;
        Messenger messenger = host.messenger;
        this.dispatch = new Pass(messenger.loop(), this::dispatch);
        host.courtesy.onChange(dispatch::request);
        host.book
                .sites()
                .onChange(() -> jobs.values().stream()
                        .filter(job -> !serves(job.site()))
                        .toList()
                        .forEach(JobQueue::close));
        messenger.on(Place.class, this::place);
        messenger.on(Drop.class, (from, drop) -> keptBy(from, drop.job()).ifPresent(job -> job.drop(drop.attempts())));
        messenger.on(Close.class, (from, close) -> keptBy(from, close.job()).ifPresent(JobQueue::close));
        messenger.on(
                Yield.class,
                (from, order) ->
                        keptBy(from, order.job()).ifPresent(job -> job.yieldTo(order.thief(), false, order.count())));
        messenger.on(
                Handover.class,
                (from, handover) -> trusting(from, handover.job()).ifPresent(job -> job.add(handover.attempts())));
        messenger.serve(StealRequest.class, (from, steal, reply) -> {
            trusting(from, steal.job())
                    .filter(JobQueue::hasQueued)
                    .ifPresent(job -> job.yieldTo(from, steal.copy(), steal.count()));
            reply.send(new Done());
        });
    }

    public boolean isEmpty() {
        return jobs.isEmpty();
    }

    public Workload workload(int jobsKept) {
        int queued = jobs.values().stream().mapToInt(JobQueue::queued).sum();
        return new Workload(
                count,
                count - free(),
                queued,
                endings.counts(),
                jobsKept,
                host.overlay.neighbours().size());
    }

    /** Gives back what is queued, and calls back once nothing runs and the keepers have confirmed everything. */
    public void leave(Runnable done) {
        leaving = true;
        left = done;
        jobs.values().forEach(JobQueue::leave);
        dispatch.request();
    }

    /** Gives back what still runs, too. */
    public void evict() {
        jobs.values().forEach(JobQueue::evict);
    }

    public void close() {
        List.copyOf(jobs.values()).forEach(JobQueue::close);
    }

    Endings endings() {
        return endings;
    }

    int count() {
        return count;
    }

    boolean hasFree() {
        return free() > 0;
    }

    /** A site's tasks have had a slot for so long. */
    void gave(Id site, long micros) {
        if (!site.equals(own) && micros > 0) {
            sharing.gave(site, (double) micros / 1e6, host.book);
        }
    }

    void changed() {
        dispatch.request();
    }

    void closed(JobId job) {
        jobs.remove(job);
        changed();
    }

    private void place(Peer from, Place place) {
        JobQueue job = jobs.get(place.job());
        if (job == null) {
            JobSpec spec = place.introduction().map(Introduction::job).orElse(null);
            if (spec == null
                    || !spec.id().equals(place.job())
                    || !spec.site().equals(from.site())
                    || !spec.id().belongsTo(from.site())
                    || !serves(from.site())) {
                return;
            }
            LOG.debug("Taking tasks of job {}, kept by {}", spec.id(), from);
            job = new JobQueue(host, this, spec, from);
            jobs.put(place.job(), job);
            if (leaving) {
                job.leave();
            }
        }
        job.placed(from, place);
    }

    private Optional<JobQueue> keptBy(Peer keeper, JobId id) {
        return Optional.ofNullable(jobs.get(id)).filter(job -> job.keeper().equals(keeper));
    }

    private Optional<JobQueue> trusting(Peer node, JobId id) {
        return Optional.ofNullable(jobs.get(id)).filter(job -> !node.isClient() && job.trusts(node.site()));
    }

    private boolean serves(Id site) {
        return site.equals(own)
                || (!host.book.sites().isExpelled(site) && host.book.sites().isAmong(site, serves));
    }

    private int free() {
        int free = count;
        for (JobQueue job : jobs.values()) {
            free -= job.busySlots();
        }
        return free;
    }

    private void dispatch() {
        freeMemory(host.courtesy.takeShortage());
        jobs.values().forEach(job -> job.manners().review());
        int free = free();
        for (JobQueue next; free > 0 && (next = choose()) != null; free--) {
            next.startNext(++turns);
        }
        for (JobQueue next;
                free == 0
                        && sharing.preempts()
                        && (next = choose()) != null
                        && next.site().equals(own)
                        && preempt(); ) {
            next.startNext(++turns);
        }
        if (free > 0) {
            jobs.values().forEach(JobQueue::idle);
        }
        reportActivity();
        if (left != null && jobs.values().stream().allMatch(JobQueue::isDrained)) {
            Runnable done = left;
            left = null;
            done.run();
        }
    }

    private void reportActivity() {
        Courtesy.Activity activity = jobs.isEmpty() ? Courtesy.Activity.NO_JOBS : Courtesy.Activity.NO_TASKS;
        double cpu = jobs.isEmpty() ? Terms.DEFAULT_CPU : 0;
        for (JobQueue job : jobs.values()) {
            activity = job.hasQueued() || !job.running().isEmpty() ? Courtesy.Activity.TASKS : activity;
            // Another site has no say in when this machine yields.
            cpu = Math.max(cpu, job.site().equals(own) ? job.terms().cpu() : Terms.DEFAULT_CPU);
        }
        host.courtesy.doing(activity, cpu);
    }

    /** Ends idle workers first, and then the attempt that has least to lose. Only the last one left is surely to blame. */
    private void freeMemory(Shortage shortage) {
        if (shortage == Shortage.NONE || host.runner.shrink()) {
            return;
        }
        boolean toBlame = shortage != Shortage.OWNER
                && jobs.values().stream().mapToInt(job -> job.running().size()).sum() == 1;
        jobs.values().stream()
                .filter(job -> job.manners().mustFree(shortage))
                .flatMap(job -> job.running().stream().filter(Slot::isSettled).map(slot -> Map.entry(slot, job)))
                .min(Map.Entry.comparingByKey(
                        Comparator.comparing((Slot slot) -> !slot.canMove()).thenComparing(Slot::moveCost)))
                .ifPresent(least -> least.getValue().manners().freeMemory(least.getKey(), toBlame));
    }

    /** Frees a slot of the site that we owe least. A task that runs at most once is spared, since it would be lost for good. */
    private boolean preempt() {
        Optional<JobQueue> victim = jobs.values().stream()
                .filter(job -> !job.site().equals(own)
                        && job.busySlots() > 0
                        && !job.terms().atMostOnce())
                .min(Comparator.comparingDouble(
                        job -> host.book.standing(job.site()).balance()));
        victim.ifPresent(JobQueue::preempt);
        return victim.isPresent();
    }

    private @Nullable JobQueue choose() {
        Map<Id, JobQueue> bySite = new LinkedHashMap<>();
        for (JobQueue job : jobs.values()) {
            if (job.canStart()) {
                bySite.merge(job.site(), job, (a, b) -> TURN.compare(a, b) <= 0 ? a : b);
            }
        }
        return bySite.isEmpty() ? null : bySite.get(sharing.choose(own, List.copyOf(bySite.keySet()), host.book));
    }
}
