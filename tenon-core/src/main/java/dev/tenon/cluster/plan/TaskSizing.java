package dev.tenon.cluster.plan;

/**
 * Decides how many tasks and lanes some work gets. Work is weighed in rows.
 *
 * @param forcedTasks {@code cluster_tasks}, or 0
 */
record TaskSizing(ClusterSize cluster, int forcedTasks) {
    /** Some seconds of work, which is also what the loss of a task costs. */
    static final double MAX_TASK_ROWS = 1 << 23;
    /** Less than this takes no longer than starting a task does. */
    private static final double MIN_TASK_ROWS = 1 << 16;

    private static final int MAX_TASKS = 1 << 17;
    /** With this many to choose from, shares can be made equal to within an eighth. */
    private static final int PARTITIONS_PER_TASK = 4;

    private static final int MAX_PARTITIONS = 1 << 13;

    /** One for each slot if there is enough to do, and whole rounds of that if there is more. */
    int tasksFor(double rows) {
        if (forcedTasks > 0) {
            return forcedTasks;
        }
        double rounds = Math.ceil(rows / MAX_TASK_ROWS / cluster.slots());
        return (int) Math.min(
                MAX_TASKS,
                rounds > 1
                        ? rounds * cluster.slots()
                        : Math.min(cluster.slots(), Math.max(1, Math.floor(rows / MIN_TASK_ROWS))));
    }

    /** Enough to keep every slot busy even if the estimate is far too low. */
    int partitionCountFor(double rows) {
        return Math.min(
                MAX_PARTITIONS, PARTITIONS_PER_TASK * Math.max(tasksFor(rows), forcedTasks > 0 ? 1 : cluster.slots()));
    }

    /** The work of one task, if all have the same. */
    double rowsPerTask(double rows) {
        return Math.max(1, rows / tasksFor(rows));
    }

    /** How many tasks these lanes were meant for. */
    int tasksOf(int partitionCount) {
        return Math.max(1, partitionCount / PARTITIONS_PER_TASK);
    }
}
