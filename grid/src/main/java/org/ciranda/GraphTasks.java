package org.ciranda;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tasks that {@code spawnAll} and {@code reduce} add to a graph. A durable one stores them, so their fields must not change. */
final class GraphTasks {
    private GraphTasks() {}

    /** Gives a function that is either in the task, or so large that it has been shared. */
    interface Source<F> extends Serializable {
        F get();
    }

    record Inline<F>(F function) implements Source<F> {
        @Override
        public F get() {
            return function;
        }
    }

    record Shared<F>(Ref<F> function) implements Source<F> {
        @Override
        public F get() {
            return function.get();
        }
    }

    record Apply<I extends @Nullable Object, R extends @Nullable Object>(
            Source<TaskFunction<? super I, ? extends R>> function, I input) implements Task<R> {
        @Override
        public R call() throws Exception {
            return function.get().apply(input);
        }
    }

    /** Applies the function to a few inputs in turn, and combines what it gives. */
    record Fold<I extends @Nullable Object, R extends @Nullable Object>(
            Source<TaskFunction<? super I, ? extends R>> function, Source<Combiner<R>> combiner, List<I> inputs)
            implements Task<R> {
        @Override
        public R call() throws Exception {
            TaskFunction<? super I, ? extends R> each = function.get();
            R sum = each.apply(inputs.get(0));
            for (I input : inputs.subList(1, inputs.size())) {
                sum = combiner.get().combine(sum, each.apply(input));
            }
            return sum;
        }
    }

    /** The combiner may change its arguments, so it gets copies that no other task sees. */
    record Combine<R extends @Nullable Object>(Source<Combiner<R>> combiner, List<Ref<R>> parts) implements Task<R> {
        @Override
        public R call() throws Exception {
            R sum = parts.get(0).getCopy();
            for (Ref<R> part : parts.subList(1, parts.size())) {
                sum = combiner.get().combine(sum, part.getCopy());
            }
            return sum;
        }
    }
}
