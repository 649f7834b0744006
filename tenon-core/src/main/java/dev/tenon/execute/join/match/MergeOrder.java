package dev.tenon.execute.join.match;

import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sort order of both sides of a sort-merge, ASOF or range join: the equality keys, then the column of the first
 * inequality, if any. Its direction makes the ASOF match of a probe row the last build row before it.
 */
public record MergeOrder(PhysicalJoin join, SortKeys probe, SortKeys build) {
    public static MergeOrder of(PhysicalJoin join) {
        return new MergeOrder(
                join,
                keys(join, JoinKey::probe, JoinInequality::probe, join.probe().columns()),
                keys(join, JoinKey::build, JoinInequality::build, join.build().columns()));
    }

    /** Flags the probe rows that have a NULL in a key for which NULL matches nothing. */
    public boolean @Nullable [] unmatchable(Batch rows, Scratch scratch) {
        List<JoinKey> keys = join.keys();
        boolean[] nulls = null;
        for (int key = 0; key < probe.positions().length; key++) {
            if (key >= keys.size() || keys.get(key).nulls() != JoinKey.NullRule.MATCHES_NULL) {
                nulls = Nulls.either(nulls, rows.column(probe.positions()[key]).nulls(), rows.size(), scratch);
            }
        }
        return nulls;
    }

    private static SortKeys keys(
            PhysicalJoin join,
            Function<JoinKey, Column> ofKey,
            Function<JoinInequality, Column> ofInequality,
            List<Column> layout) {
        Stream<SortKey> equal = join.keys().stream().map(key -> new SortKey(ofKey.apply(key), false, false));
        Stream<SortKey> nearest = join.search().inequalities().stream()
                .limit(1)
                .map(inequality -> new SortKey(ofInequality.apply(inequality), inequality.wantsGreaterBuild(), false));
        return SortKeys.of(Stream.concat(equal, nearest).toList(), layout);
    }
}
