package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.internal.node.InviteData;
import org.ciranda.internal.policies.sharing.FavorsSharingPolicy;
import org.ciranda.task.policy.Ledger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real sites that compete for the one slot of another, the lab. */
@Timeout(120)
class SharingTest {
    /** The default policy, under another name, and saying how many sites it last had to choose among. */
    private static final class WatchedFavors extends FavorsSharingPolicy {
        volatile int competing;

        @Override
        public String name() {
            return "watched";
        }

        @Override
        public Id choose(Id own, List<Id> waiting, Ledger ledger) {
            competing = waiting.size();
            return super.choose(own, waiting, ledger);
        }
    }

    @TempDir
    Path folder;

    private Lab lab;

    @BeforeEach
    void open() throws IOException {
        lab = new Lab(folder.resolve("lab"));
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void theSiteThatGaveMostIsServedFirstAndAFreeRiderLastWhateverItsKeys() throws Exception {
        WatchedFavors favors = new WatchedFavors();
        Grid host = lab.node(node -> node.slots(1).label("lab").policy(favors).sharing("watched"));
        Grid small = lab.guest("small").node(node -> node.slots(1).label("small"));
        Grid big = lab.guest("big").node(node -> node.slots(1).label("big"));
        InviteData riders = lab.admit("rider");
        Grid rider = lab.beside("rider", riders).node(0);
        Lab.meet(host, small, big, rider);
        borrow(host, "small", Duration.ZERO);
        borrow(host, "big", Lab.site(host, "small").balance().multipliedBy(2));
        assertThat(signAtTheLab(rider, "rider").await())
                .as("a slot that is left")
                .containsExactly("lab");
        Lab.until(() -> !Lab.site(host, "rider").given().isZero());
        Grid disguised = lab.beside("disguised", riders).node(0);
        Lab.meet(host, disguised);

        Flag busy = Flag.in(folder, "busy");
        Flag done = Flag.in(folder, "done");
        Job<String> owners = occupy(host, busy, done);
        busy.await();
        List<Job<String>> jobs =
                List.of(signAtTheLab(disguised, "rider"), signAtTheLab(small, "small"), signAtTheLab(big, "big"));
        Lab.until(() -> favors.competing == 3);
        done.raise();
        owners.await();
        jobs.forEach(Job::await);

        assertThat(Files.readAllLines(folder.resolve("served"))).containsExactly("rider", "big", "small", "rider");
        assertThat(Lab.site(host, "rider").balance()).isZero();
    }

    @Test
    void theOwnerPreemptsAGuestWhoseTasksFinishElsewhere() throws Exception {
        Grid host = lab.node(node -> node.slots(1).label("lab"));
        Grid guest = lab.guest("guest").node(1);
        Lab.meet(host, guest);
        Flag borrowed = Flag.in(folder, "borrowed");
        Flag reclaimed = Flag.in(folder, "reclaimed");
        Flag done = Flag.in(folder, "done");

        Job<String> theirs = guest.job("theirs").code(getClass()).map(List.of(1, 2, 3, 4), n -> {
            if (Lab.here().equals("lab")) {
                borrowed.raise();
                done.await();
            }
            reclaimed.await();
            return Lab.here();
        });
        borrowed.await();
        Job<String> owners = occupy(host, reclaimed, done);

        assertThat(theirs.await()).containsExactly("guest", "guest", "guest", "guest");
        done.raise();
        assertThat(owners.await()).containsExactly("lab");
    }

    /** Has a site work for the lab until it is owed more than that. */
    private void borrow(Grid host, String site, Duration debt) {
        while (Lab.site(host, site).balance().compareTo(debt) <= 0) {
            onlyAt(host, site)
                    .map(List.of(300), millis -> {
                        Thread.sleep(millis);
                        return millis;
                    })
                    .await();
        }
    }

    private Job<String> occupy(Grid host, Flag started, Flag done) {
        return onlyAt(host, "lab").map(List.of(1), n -> {
            started.raise();
            done.await();
            return Lab.here();
        });
    }

    private Job<String> signAtTheLab(Grid guest, String signature) {
        String list = folder.resolve("served").toString();
        return onlyAt(guest, "lab").map(List.of(signature), name -> {
            Files.writeString(Path.of(list), name + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Thread.sleep(2); // A ledger is shown in whole milliseconds.
            return Lab.here();
        });
    }

    /** Unchecked, since no trusted node has the label. */
    private JobBuilder onlyAt(Grid from, String label) {
        return from.job(label).code(getClass()).requireLabel(label).verification("first");
    }
}
