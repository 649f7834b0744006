package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.physical.PhysicalJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One way to co-partition the sides of a join: the function, the keys, and which sides must be shuffled for it.
 *
 * @param keys one join key for each argument of the function
 */
record JoinPartitioning(PartitionFunction function, List<JoinKey> keys, boolean movesProbe, boolean movesBuild) {
    /** The candidates, given how the sides are partitioned now. Among those of equal cost, the first is preferred. */
    static List<JoinPartitioning> all(
            PhysicalJoin join, OpenFragment probe, OpenFragment build, PartitionFunction shuffle) {
        List<JoinPartitioning> candidates = new ArrayList<>();
        OutputPartitioning ofProbe = probe.partitioning();
        OutputPartitioning ofBuild = build.partitioning();
        if (ofProbe != null && ofBuild != null && ofProbe.function().equals(ofBuild.function())) {
            candidates.add(new JoinPartitioning(
                    ofProbe.function(),
                    ofProbe.columns().keysPairing(usable(usable(join.keys(), probe), build), ofBuild.columns()),
                    false,
                    false));
        }
        if (ofProbe != null) {
            candidates.add(new JoinPartitioning(
                    ofProbe.function(),
                    ofProbe.columns().keysOn(usable(join.keys(), probe), JoinKey::probe),
                    false,
                    true));
        }
        if (ofBuild != null) {
            candidates.add(new JoinPartitioning(
                    ofBuild.function(),
                    ofBuild.columns().keysOn(usable(join.keys(), build), JoinKey::build),
                    true,
                    false));
        }
        candidates.add(new JoinPartitioning(shuffle, hashable(join), true, true));
        return Lists.filter(candidates, candidate -> !candidate.keys().isEmpty());
    }

    JoinDistribution distribution() {
        if (!function.isBuckets() || (movesProbe && movesBuild)) {
            return JoinDistribution.SHUFFLE;
        }
        return movesProbe || movesBuild ? JoinDistribution.BUCKET_SHUFFLE : JoinDistribution.COLOCATE;
    }

    /**
     * Decides anew whether the probe side moves, since its earlier stages may have partitioned it differently than
     * estimated.
     */
    JoinPartitioning forProbe(OpenFragment probe) {
        OutputPartitioning partitioning = probe.partitioning();
        boolean alreadyPartitioned = partitioning != null
                && partitioning.function().equals(function)
                && partitioning.columns().are(Lists.map(keys, JoinKey::probe))
                && usable(keys, probe).equals(keys)
                && !isNullAware();
        return new JoinPartitioning(function, keys, !alreadyPartitioned, movesBuild);
    }

    JoinPartitioning movingProbe() {
        return new JoinPartitioning(function, keys, true, movesBuild);
    }

    boolean isNullAware() {
        return keys.get(0).nulls() == JoinKey.NullRule.UNKNOWN;
    }

    Routing.ByKeys routing(Function<JoinKey, Column> side, Routing.NullKeys nulls, Routing.@Nullable Salting salting) {
        List<Integer> nullRejecting = IntStream.range(0, keys.size())
                .filter(position -> keys.get(position).nulls() != JoinKey.NullRule.MATCHES_NULL)
                .boxed()
                .toList();
        return new Routing.ByKeys(function, Lists.map(keys, side), nullRejecting, nulls, salting);
    }

    /**
     * The keys on which a side's partitioning can be reused. If its NULL-key rows were kept local, NULL must match
     * nothing.
     */
    private static List<JoinKey> usable(List<JoinKey> keys, OpenFragment side) {
        return side.hasUnpartitionedGroups()
                ? Lists.filter(keys, key -> key.nulls() == JoinKey.NullRule.NO_MATCH)
                : keys;
    }

    /**
     * The keys to hash on. A NULL in a null-aware key has matches in every partition, so that key qualifies only if it
     * is the whole condition; see {@link Routing.NullKeys#REPLICATE_NULLS_AND_ANY}.
     */
    private static List<JoinKey> hashable(PhysicalJoin join) {
        Mark mark = join.mark();
        boolean plainIn = join.keys().size() == 1
                && join.residual().equals(Literal.TRUE)
                && mark != null
                && mark.test().equals(Literal.TRUE);
        return Lists.filter(join.keys(), key -> plainIn || key.nulls() != JoinKey.NullRule.UNKNOWN);
    }
}
