package dev.tenon.profile;

/** The statistics of an operator in a profile. A join's outer side is its probe side, and its inner side its build side. */
public enum Counter {
    OUTPUT_ROWS("rows", Unit.COUNT),
    /** Summed over threads. */
    TIME("time", Unit.NANOSECONDS),
    /** Input rows: of a scan, before its filters; of a join, from both inputs, and again for each rescan of one. */
    ROWS_READ("rows read", Unit.COUNT),
    PARTITIONS_SKIPPED("partitions skipped", Unit.COUNT),
    BUCKETS_SKIPPED("buckets skipped", Unit.COUNT),
    SPLITS_SKIPPED("splits skipped", Unit.COUNT),
    /** Those of the rows read that a file's page index ruled out, so that nothing of them was decoded. */
    ROWS_IN_SKIPPED_PAGES("rows in skipped pages", Unit.COUNT),
    RUNTIME_FILTER_REJECTED("rejected by runtime filters", Unit.COUNT),
    OUTER_SCANS("outer scans", Unit.COUNT),
    INNER_SCANS("inner scans", Unit.COUNT),
    /** The batches of outer rows whose keys an index join looked up. */
    RESCANS("rescans", Unit.COUNT),
    /** Index searches: one for each distinct key of a batch and each sorted file that may contain it. */
    INDEX_PROBES("index probes", Unit.COUNT),
    /** The rows that a secondary index found and that were then read from the table. */
    TABLE_FETCHES("table fetches", Unit.COUNT),
    /** The pages that lookups read, of both the index and the table. */
    PAGES_READ("pages read", Unit.COUNT),
    /** How many outer rows a block nested loop holds at a time. */
    BUFFER_ROWS("buffer rows", Unit.COUNT),
    /** The pairs of rows that a join's algorithm examined. */
    COMPARISONS("key comparisons", Unit.COUNT),
    /** Zero if the input was already in order. */
    ROWS_SORTED("rows sorted", Unit.COUNT),
    /** The attempts that left a limit too few rows. */
    RESTARTS("restarts", Unit.COUNT),
    /** The deepest level of recursive partitioning in a hash join. */
    PARTITION_LEVELS("partition levels", Unit.COUNT),
    ROWS_SPILLED("rows spilled", Unit.COUNT),
    BYTES_SPILLED("spilled", Unit.BYTES),
    PEAK_MEMORY("peak memory", Unit.BYTES),
    /** The rows that a partial aggregation passed on ungrouped, after finding that it does not reduce them. */
    ROWS_PASSED_THROUGH("rows passed through", Unit.COUNT),
    /** The rows that tasks fetched from other nodes. A broadcast row counts once per node, and a row read locally not at all. */
    ROWS_MOVED("rows moved", Unit.COUNT),
    BYTES_MOVED("moved", Unit.BYTES),
    HOT_KEYS("hot keys", Unit.COUNT),
    /** A task's rows are those that it reads from tables and exchanges. */
    LARGEST_TASK_ROWS("largest task rows", Unit.COUNT),
    MEDIAN_TASK_ROWS("median task rows", Unit.COUNT),
    LONGEST_TASK("longest task", Unit.NANOSECONDS),
    MEDIAN_TASK("median task", Unit.NANOSECONDS);

    public enum Unit {
        COUNT,
        NANOSECONDS,
        BYTES
    }

    private final String label;
    private final Unit unit;

    Counter(String label, Unit unit) {
        this.label = label;
        this.unit = unit;
    }

    public String label() {
        return label;
    }

    public Unit unit() {
        return unit;
    }

    /** Whether the value for several tasks is their sum, as opposed to their maximum. */
    boolean isAdditive() {
        return switch (this) {
            case PARTITIONS_SKIPPED, BUCKETS_SKIPPED, BUFFER_ROWS, PARTITION_LEVELS, PEAK_MEMORY -> false;
            default -> true;
        };
    }
}
