package org.ciranda.internal.keeper;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;
import org.ciranda.internal.keeper.data.TaskInputs;
import org.ciranda.internal.protocol.Envelope;

/** Lets each task whose input has been read go on, once the refs that it holds are ready. */
final class RefGate implements Consumer<TaskRecord> {
    private final TaskInputs inputs;
    private final TaskLifecycle lifecycle;
    private final DataPlacement placement;
    private final BiConsumer<Peer, Runnable> recruit;

    /** @param recruit makes sure that the job knows a node, and then runs an action as one of the keeper's events */
    RefGate(TaskInputs inputs, TaskLifecycle lifecycle, DataPlacement placement, BiConsumer<Peer, Runnable> recruit) {
        this.inputs = inputs;
        this.lifecycle = lifecycle;
        this.placement = placement;
        this.recruit = recruit;
    }

    @Override
    public void accept(TaskRecord task) {
        Bytes input = requireNonNull(task.input());
        if (!inputs.holdsRefs(input)) {
            lifecycle.inputRead(task);
        } else if (Envelope.of(input).constant()) {
            lifecycle.settle(task, input, "", false);
        } else {
            lifecycle.holdsRefs(task);
            inputs.await(task.index(), input, new TaskInputs.Waiter() {
                @Override
                public void ready() {
                    inputs.locate(task.index())
                            .ifPresentOrElse(
                                    locality -> recruit.accept(locality.node(), () -> {
                                        lifecycle.inputRead(task);
                                        placement.add(task);
                                    }),
                                    () -> lifecycle.inputRead(task));
                }

                @Override
                public void failed(String error, Bytes thrown, boolean fromGuest) {
                    lifecycle.settle(task, thrown, error, fromGuest);
                }
            });
        }
    }
}
