package dev.tenon.profile;

/** What operators count. */
public enum Counter {
    OUTPUT_ROWS("rows", Unit.COUNT),
    /** Summed over threads. */
    TIME("time", Unit.NANOSECONDS),
    ROWS_READ("rows read", Unit.COUNT),
    SPLITS_SKIPPED("splits skipped", Unit.COUNT),
    RUNTIME_FILTER_REJECTED("rejected by runtime filters", Unit.COUNT),
    PEAK_MEMORY("peak memory", Unit.BYTES);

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
}
