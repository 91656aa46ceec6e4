package org.ciranda.internal.client;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Futures that complete when a condition on some object's state comes true. Used under that object's lock. */
final class ConditionWaiters {
    private record Waiter(BooleanSupplier condition, CompletableFuture<Void> future) {}

    private final List<Waiter> waiters = new ArrayList<>(0);

    CompletableFuture<Void> when(BooleanSupplier condition) {
        if (condition.getAsBoolean()) {
            return CompletableFuture.completedFuture(null);
        }
        Waiter waiter = new Waiter(condition, new CompletableFuture<>());
        waiters.add(waiter);
        return waiter.future;
    }

    /** To be called after each change of the state. */
    void recheck() {
        if (!waiters.isEmpty()) {
            List<Waiter> due = waiters.stream()
                    .filter(waiter -> waiter.condition.getAsBoolean())
                    .toList();
            waiters.removeAll(due);
            due.forEach(waiter -> waiter.future.complete(null));
        }
    }
}
