package org.ciranda.internal.keeper;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tasks by index. They come in order and end nearly so, which blocks of neighbours serve far better than a hash table. */
final class TasksByIndex {
    private static final int BLOCK_BITS = 6;
    private static final int IN_BLOCK = (1 << BLOCK_BITS) - 1;

    private static final class Block {
        final long number;
        final @Nullable TaskRecord[] tasks = new TaskRecord[IN_BLOCK + 1];
        int size;

        Block(long number) {
            this.number = number;
        }
    }

    private final Map<Long, Block> blocks = new HashMap<>();
    private @Nullable Block recent;

    @Nullable
    TaskRecord get(long index) {
        Block block = block(index);
        return block == null ? null : block.tasks[(int) (index & IN_BLOCK)];
    }

    /** Of a task that is not here. */
    void add(TaskRecord task) {
        Block block = block(task.index());
        if (block == null) {
            block = new Block(task.index() >> BLOCK_BITS);
            blocks.put(block.number, block);
        }
        block.tasks[(int) (task.index() & IN_BLOCK)] = task;
        block.size++;
    }

    /** Of a task that is here. */
    void remove(TaskRecord task) {
        Block block = requireNonNull(block(task.index()));
        block.tasks[(int) (task.index() & IN_BLOCK)] = null;
        if (--block.size == 0) {
            blocks.remove(block.number);
            recent = null;
        }
    }

    private @Nullable Block block(long index) {
        if (recent == null || recent.number != index >> BLOCK_BITS) {
            recent = blocks.get(index >> BLOCK_BITS);
        }
        return recent;
    }
}
