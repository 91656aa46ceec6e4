package org.ciranda.history;

import java.util.List;

/** Some of the {@code total} tasks that match a query. */
public record TaskPage(long total, List<TaskSummary> tasks) {}
