package org.ciranda.internal.keeper;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tasks by index. They come in order and end nearly so, which pages of neighbours serve far better than a hash table. */
final class TaskTable {
    private static final int PAGE_BITS = 6;
    private static final int IN_PAGE = (1 << PAGE_BITS) - 1;

    private static final class Page {
        final long number;
        final @Nullable TaskRecord[] tasks = new TaskRecord[IN_PAGE + 1];
        int size;

        Page(long number) {
            this.number = number;
        }
    }

    private final Map<Long, Page> pages = new HashMap<>();
    private @Nullable Page recent;

    @Nullable
    TaskRecord get(long index) {
        Page page = page(index);
        return page == null ? null : page.tasks[(int) (index & IN_PAGE)];
    }

    /** Of a task that is not here. */
    void add(TaskRecord task) {
        Page page = page(task.index);
        if (page == null) {
            page = new Page(task.index >> PAGE_BITS);
            pages.put(page.number, page);
        }
        page.tasks[(int) (task.index & IN_PAGE)] = task;
        page.size++;
    }

    /** Of a task that is here. */
    void remove(TaskRecord task) {
        Page page = requireNonNull(page(task.index));
        page.tasks[(int) (task.index & IN_PAGE)] = null;
        if (--page.size == 0) {
            pages.remove(page.number);
            recent = null;
        }
    }

    private @Nullable Page page(long index) {
        if (recent == null || recent.number != index >> PAGE_BITS) {
            recent = pages.get(index >> PAGE_BITS);
        }
        return recent;
    }
}
