package dev.tenon.differential;

import dev.tenon.optimize.tree.Rule;
import dev.tenon.testing.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** How large the tables of one seed are, and so which queries and settings stay fast on them. */
enum Size {
    /** Any query goes, cross products included. */
    TINY(
            10,
            5,
            "1|2|3|7|2048",
            "'auto'|'auto'|'hash'|'grace_hash'|'sort_merge'|'nested_loop'|'block_nested_loop'",
            20,
            15),
    /** Several batches and row groups. Every join and correlation is selective. */
    THOUSANDS(5_000, 3, "61|1000|2048|2048", "'auto'|'auto'|'hash'|'grace_hash'|'sort_merge'", 20, 5),
    /** Several morsels per thread, and hash tables past the sizes where they are built in parallel. */
    LARGE(200_000, 3, "1000|2048|2048", "'auto'|'grace_hash'|'sort_merge'", 0, 0);

    final int maxRows;
    final int maxRelations;

    /** How many joins are bands, overlaps or ORs, for some of which DuckDB needs a nested loop. */
    final int percentKeyless;

    private final String batchSizes;
    private final String algorithms;
    private final int percentUnoptimized;

    Size(
            int maxRows,
            int maxRelations,
            String batchSizes,
            String algorithms,
            int percentUnoptimized,
            int percentKeyless) {
        this.percentKeyless = percentKeyless;
        this.maxRows = maxRows;
        this.maxRelations = maxRelations;
        this.batchSizes = batchSizes;
        this.algorithms = algorithms;
        this.percentUnoptimized = percentUnoptimized;
    }

    /** By the seed itself rather than by chance, so that a short run has all sizes. */
    static Size of(long seed) {
        return seed % 50 == 49 ? LARGE : seed % 5 == 4 ? THOUSANDS : TINY;
    }

    /** The rules without which a join could become a product that is too large. */
    Set<Rule> neededRules() {
        return this == TINY
                ? Set.of()
                : Set.of(Rule.PREDICATE_PUSHDOWN, Rule.SIMPLIFY_EXPRESSIONS, Rule.EXTRACT_COMMON_CONDITIONS);
    }

    Variant settings(Dice dice) {
        return settings(dice, algorithms);
    }

    /** For tables with indexes and buckets. */
    Variant settingsOverLayouts(Dice dice) {
        List<String> assignments =
                new ArrayList<>(settings(dice, "'auto'|'auto'|'auto'|'sort_merge'" + "|'index_nested_loop'".repeat(5))
                        .assignments());
        assignments.add("rescan_batch_size=" + dice.oneOf(this == TINY ? "1|2|8192" : "500|8192"));
        // The smallest buffer would have every few rows looked up by themselves.
        assignments.removeIf(assignment -> this != TINY && assignment.startsWith("join_buffer_size"));
        return new Variant(assignments);
    }

    private Variant settings(Dice dice, String algorithmChoices) {
        return new Variant(List.of(
                "threads=" + dice.oneOf("1|2|4"),
                "batch_size=" + dice.oneOf(batchSizes),
                "join_algorithm=" + dice.oneOf(algorithmChoices),
                "join_buffer_size=" + (dice.percent(35) ? this == LARGE ? "'256KB'" : "'1KB'" : "'1GB'"),
                "runtime_filter_mode=" + dice.oneOf("'global'|'global'|'global'|'off'"),
                "predicate_transfer=" + dice.oneOf("'auto'|'always'"),
                "runtime_filter_type=" + dice.oneOf("'auto'|'auto'|'in'|'bloom,min_max'|'in_or_bloom'"),
                "disable_join_reorder=" + dice.percent(25),
                "enable_optimizer=" + !dice.percent(percentUnoptimized)));
    }
}
