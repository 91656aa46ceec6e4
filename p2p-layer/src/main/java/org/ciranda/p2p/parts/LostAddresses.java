package org.ciranda.p2p.parts;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.ResettableTimer;

/** Remembers where lost nodes were and calls there now and then, so that rings which a partition has split can merge. */
public final class LostAddresses {
    private static final int REMEMBERED = 32;
    private static final Duration SOONEST = Duration.ofSeconds(1);
    private static final Duration LATEST = Duration.ofSeconds(20);

    private final String own;
    private final Consumer<String> call;
    private final ResettableTimer timer;
    private final Set<String> lost = new LinkedHashSet<>();
    private Duration pause = SOONEST;

    public LostAddresses(Messenger messenger, Consumer<String> call) {
        this.own = messenger.self().address();
        this.call = call;
        this.timer = new ResettableTimer(messenger.loop(), this::callAll);
    }

    public void remember(String address) {
        if (!address.equals(own) && lost.add(address)) {
            if (lost.size() > REMEMBERED) {
                lost.remove(lost.iterator().next());
            }
            pause = SOONEST;
            timer.within(pause);
        }
    }

    public void forget(String address) {
        lost.remove(address);
    }

    public void close() {
        timer.close();
    }

    private void callAll() {
        lost.forEach(call);
        if (!lost.isEmpty()) {
            pause = Comparators.min(pause.multipliedBy(3).dividedBy(2), LATEST);
            timer.after(pause);
        }
    }
}
