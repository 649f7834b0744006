package dev.tenon.testing;

import java.util.List;
import java.util.stream.Stream;

/** Settings that must not change any result, each as {@code name=value}. */
public record Variant(List<String> assignments) {
    public static final Variant DEFAULT = new Variant(List.of());

    /**
     * Pairs the values of the settings in a few rows, in place of their full product. To cover a new setting, add its
     * values to several rows.
     */
    private static final String TABLE = """
            threads=1 batch_size=3    join_algorithm='hash'              runtime_filter_mode='off'
            threads=4 batch_size=3    join_algorithm='auto'              disable_join_reorder=true predicate_transfer='always' runtime_filter_type='in'
            threads=4 batch_size=3    join_algorithm='auto'              enable_optimizer=false join_buffer_size='1KB'
            threads=1 batch_size=2048 join_algorithm='hash'              join_buffer_size='1KB' predicate_transfer='always'
            threads=4 batch_size=3    join_algorithm='grace_hash'        predicate_transfer='always' runtime_filter_type='bloom'
            threads=1 batch_size=2048 join_algorithm='grace_hash'        join_buffer_size='1KB' disable_join_reorder=true
            threads=4 batch_size=3    join_algorithm='sort_merge'        runtime_filter_mode='off'
            threads=2 batch_size=2048 join_algorithm='sort_merge'        join_buffer_size='1KB' enable_optimizer=false
            threads=4 batch_size=3    join_algorithm='nested_loop'
            threads=1 batch_size=2048 join_algorithm='nested_loop'       join_buffer_size='1KB' disable_join_reorder=true
            threads=4 batch_size=2048 join_algorithm='block_nested_loop' runtime_filter_mode='off'
            threads=2 batch_size=3    join_algorithm='block_nested_loop' join_buffer_size='1KB'
            threads=4 batch_size=3    join_algorithm='index_nested_loop' rescan_batch_size=2 join_buffer_size='1KB'
            threads=4 batch_size=3    join_algorithm='multiway'          predicate_transfer='always'
            threads=2 batch_size=3    join_algorithm='multiway'          join_buffer_size='1KB'
            """;

    /** The default settings, then the rows of the table. */
    public static final List<Variant> ALL = Stream.concat(
                    Stream.of(DEFAULT), TABLE.lines().map(row -> new Variant(List.of(row.split(" +")))))
            .toList();

    /** For each {@code join_distribution}, with the other settings of a cluster paired as in {@link #TABLE}. */
    private static final String CLUSTER_TABLE = """
        join_distribution='auto' cluster_tasks=2 predicate_transfer='always'
        join_distribution='broadcast' runtime_filter_type='bloom'
        join_distribution='shuffle'        cluster_tasks=3
        join_distribution='auto'           cluster_tasks=4 join_algorithm='multiway'
        join_distribution='bucket_shuffle' cluster_tasks=2 join_algorithm='sort_merge' skew_handling=false
        join_distribution='colocate'       cluster_tasks=2 enable_optimizer=false join_buffer_size='1KB'
        """;

    /** The first has no distribution forced. */
    public static List<Variant> onCluster(String url) {
        return CLUSTER_TABLE
                .lines()
                .map(row -> new Variant(List.of(row.split(" +"))).with("cluster='" + url + "'"))
                .toList();
    }

    public Variant with(String... more) {
        return new Variant(Stream.concat(assignments.stream(), Stream.of(more)).toList());
    }

    public List<String> statements() {
        return assignments.stream().map(assignment -> "SET " + assignment).toList();
    }

    @Override
    public String toString() {
        return assignments.isEmpty() ? "default settings" : String.join(" ", assignments);
    }
}
