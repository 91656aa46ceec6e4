package org.ciranda.task.site;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Pass;
import org.ciranda.comm.Reply;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.Standing;
import org.ciranda.task.site.SiteMessages.ListSites;
import org.ciranda.task.site.SiteMessages.Relation;
import org.ciranda.task.site.SiteMessages.Relations;
import org.ciranda.task.site.SiteMessages.Rule;
import org.ciranda.task.store.Offload;
import org.ciranda.task.store.Storage;

/** What this node's site knows of the others: whom it trusts, whom it has caught, and whom it owes. */
public final class Book implements Ledger {
    private final Id own;
    private final Sites sites;
    private final Pages pages;
    private final Grapevine grapevine;
    private final List<Runnable> watchers = new ArrayList<>();
    private final Pass review;
    private List<Id> trusted = List.of();
    private Set<Id> barred = Set.of();

    public Book(Messenger messenger, RandomGenerator random, Sites sites, Storage storage, Offload offload) {
        this.own = messenger.self().site();
        this.sites = sites;
        this.pages = new Pages(messenger.self());
        this.review = new Pass(messenger.loop(), this::review);
        this.grapevine = new Grapevine(messenger, random, sites, pages, storage, offload, review::request);
        trusted = List.of(own);
        sites.onChange(review::request);
        messenger.serveSite(
                ListSites.class,
                (from, request, reply) -> reply.send(new Relations(sites.list().sites().stream()
                        .map(site -> new Relation(site, standing(site.id())))
                        .toList())));
        messenger.serveSite(Rule.class, (from, rule, reply) -> rule(rule, reply));
    }

    public Sites sites() {
        return sites;
    }

    public Grapevine grapevine() {
        return grapevine;
    }

    @Override
    public Standing standing(Id site) {
        return pages.pooled(site).standing();
    }

    /** Our own site first. */
    public List<Id> trusted() {
        return trusted;
    }

    /** The sites that are blacklisted or expelled. */
    public Set<Id> barred() {
        return barred;
    }

    /** Hears when either of those changes, until the returned action is run. */
    public Runnable watch(Runnable watcher) {
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }

    public void cleared(Id site, long results, long passed) {
        long since = pages.pooled(site).pardoned();
        write(site, account -> account.counting(since, results, passed));
    }

    public void blacklist(Id site) {
        long stamp = nextStamp(site);
        pages.write(site, account -> account.stamped(0, 0, stamp, 0));
        grapevine.announce(() -> {}, e -> {});
        review.request();
    }

    @Override
    public void credit(Id site, double seconds) {
        book(site, seconds, 0);
    }

    @Override
    public void debit(Id site, double seconds) {
        book(site, 0, seconds);
    }

    @Override
    public void learn(Id site, double power, double tasks) {
        write(site, account -> account.learning(power, tasks));
    }

    /** Nodes that repay the same favor at once overdraw it unawares, so we look before the entry as well as after. */
    private void book(Id site, double received, double given) {
        Account before = pages.pooled(site);
        double overdrawn = before.given() - before.received() + Math.max(0, given - received);
        write(site, account -> account.booking(received, given, overdrawn));
    }

    private void write(Id site, UnaryOperator<Account> change) {
        pages.write(site, change);
        grapevine.written();
    }

    private void rule(Rule rule, Reply<Done> reply) {
        Id site = sites.list().named(rule.site()).map(SiteList.Site::id).orElse(null);
        if (site == null || site.equals(own)) {
            reply.refuse(site == null ? "the grid has no site \"" + rule.site() + "\"" : "that is this site");
            return;
        }
        long stamp = nextStamp(site);
        pages.write(site, account -> switch (rule.ruling()) {
            case TRUST -> account.stamped(stamp, 0, 0, stamp);
            case DISTRUST -> account.stamped(0, stamp, 0, 0);
            case PARDON -> account.stamped(0, 0, 0, stamp);
        });
        review();
        grapevine.announce(() -> reply.send(new Done()), e -> reply.refuse("it cannot be stored: " + e.getMessage()));
    }

    private long nextStamp(Id site) {
        return pages.pooled(site).lastStamp() + 1;
    }

    private void review() {
        List<Id> nowTrusted = new ArrayList<>(List.of(own));
        Set<Id> nowBarred = new LinkedHashSet<>();
        for (SiteList.Site site : sites.list().sites()) {
            Standing standing = standing(site.id());
            if (!site.id().equals(own) && (site.expelled() || standing.blacklisted())) {
                nowBarred.add(site.id());
            } else if (standing.trusted()) {
                nowTrusted.add(site.id());
            }
        }
        if (!nowTrusted.equals(trusted) || !nowBarred.equals(barred)) {
            trusted = List.copyOf(nowTrusted);
            barred = nowBarred;
            List.copyOf(watchers).forEach(Runnable::run);
        }
    }
}
