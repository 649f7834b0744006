package dev.tenon.testing;

import java.util.List;
import java.util.stream.Stream;

/** Settings that must not change any result, each as {@code name=value}. */
public record Variant(List<String> assignments) {
    public static final Variant DEFAULT = new Variant(List.of());

    /**
     * Pairs the values of the settings in a few rows, in place of their full product. To cover a new setting, add its
     * values to several rows. The forced nested loop gets small batches rather than tiny ones, because it makes
     * equality joins of thousands of rows quadratic; joins without an equality reach it in the rows with batches of 3.
     */
    private static final String TABLE = """
            threads=1  batch_size=3     join_algorithm='hash'               runtime_filter_mode='off'
            threads=4  batch_size=3     join_algorithm='auto'               disable_join_reorder=true
            threads=4  batch_size=3     join_algorithm='auto'               enable_optimizer=false
            threads=1  batch_size=2048  join_algorithm='hash'               enable_optimizer=false
            threads=4  batch_size=2048  join_algorithm='block_nested_loop'  runtime_filter_mode='off'
            threads=1  batch_size=61    join_algorithm='block_nested_loop'  disable_join_reorder=true
            """;

    /** The default settings, then the rows of the table. */
    public static final List<Variant> ALL = Stream.concat(
                    Stream.of(DEFAULT), TABLE.lines().map(row -> new Variant(List.of(row.split(" +")))))
            .toList();

    /** A forced nested loop takes quadratic time. */
    public boolean suitsLargeJoins() {
        return assignments.stream().noneMatch(assignment -> assignment.contains("nested_loop"));
    }

    public List<String> statements() {
        return assignments.stream().map(assignment -> "SET " + assignment).toList();
    }

    @Override
    public String toString() {
        return assignments.isEmpty() ? "default settings" : String.join(" ", assignments);
    }
}
