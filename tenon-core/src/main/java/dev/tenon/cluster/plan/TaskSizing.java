package dev.tenon.cluster.plan;

/**
 * Chooses the number of tasks and of shuffle partitions for an amount of work, measured in rows.
 *
 * @param forcedTasks {@code cluster_tasks}, or 0 if it is not set
 */
record TaskSizing(ClusterSize cluster, int forcedTasks) {
    /** A few seconds of work, which bounds the cost of a retry. */
    static final double MAX_TASK_ROWS = 1 << 23;
    /** Fewer rows take no longer than starting a task. */
    private static final double MIN_TASK_ROWS = 1 << 16;

    private static final int MAX_TASKS = 1 << 17;
    /** With this many partitions for each task, the tasks can be balanced to within an eighth. */
    private static final int PARTITIONS_PER_TASK = 4;

    private static final int MAX_PARTITIONS = 1 << 13;

    /** Up to one task per slot; for more work, a multiple of the slots. */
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

    /** Enough partitions to keep every slot busy, even if the estimate is far too low. */
    int partitionCountFor(double rows) {
        return Math.min(
                MAX_PARTITIONS, PARTITIONS_PER_TASK * Math.max(tasksFor(rows), forcedTasks > 0 ? 1 : cluster.slots()));
    }

    /** The rows of one task, if the work is divided evenly. */
    double rowsPerTask(double rows) {
        return Math.max(1, rows / tasksFor(rows));
    }

    /** The number of tasks that this partition count was chosen for. */
    int tasksOf(int partitionCount) {
        return Math.max(1, partitionCount / PARTITIONS_PER_TASK);
    }
}
