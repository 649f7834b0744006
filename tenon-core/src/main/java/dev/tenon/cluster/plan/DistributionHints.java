package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.task.HotKeys;
import dev.tenon.cluster.task.KeyHasher;
import dev.tenon.cluster.task.Routing;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Projector;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.Environment;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The distribution and skew hints of one join, with the settings that apply. It logs whether each hint was used. */
record DistributionHints(PhysicalJoin join, Settings settings, Environment environment, HintLog log) {
    /** A key is hot at half of a task's share of the rows, but sampling cannot detect a share below this. */
    private static final double MIN_HOT_SHARE = 1.0 / 256;

    /** The requested distribution: a hint's, or else the setting's. NONE leaves the choice to cost. */
    JoinDistribution wanted() {
        return distributionHints()
                .findFirst()
                .map(Placement.DistributionHint::distribution)
                .orElse(JoinDistribution.forcedBy(settings));
    }

    /**
     * Whether to swap the sides so as to broadcast the probe side, because the hint names it or only it can be
     * broadcast.
     */
    boolean wantsMirror() {
        boolean namesProbeSide = distributionHints()
                .findFirst()
                .map(hint -> !hint.namesBuildSide())
                .orElse(join.kind().defersRightRows());
        return wanted() == JoinDistribution.BROADCAST
                && namesProbeSide
                && JoinVariants.hasMirror(join)
                && !join.kind().mirrored().orElseThrow().defersRightRows();
    }

    /** Logs each hint as used or unused. {@code obstacles} gives the reason that a distribution is impossible. */
    void logOutcome(JoinDistribution chosen, Function<JoinDistribution, String> obstacles) {
        for (Placement.DistributionHint hint : distributionHints().toList()) {
            boolean otherSide = hint.distribution() == JoinDistribution.BROADCAST && !hint.namesBuildSide();
            if (hint.distribution() == chosen && !otherSide) {
                log.used(hint.written());
            } else {
                String obstacle = otherSide ? "the join keeps rows of that side" : obstacles.apply(hint.distribution());
                log.unused(
                        hint.written(),
                        obstacle.isEmpty() ? "an earlier hint asks for another distribution" : obstacle);
            }
        }
        join.placement().hints().stream()
                .filter(hint -> hint.skew() != null)
                .forEach(hint -> log.unused(hint.written(), "that side is not shuffled, or cannot be spread"));
    }

    /** The skew handling for one side of a shuffle, or null for none. */
    Routing.@Nullable Salting salting(JoinPartitioning partitioning, boolean ofBuildSide, int tasks) {
        List<Placement.DistributionHint> hints = Lists.filter(
                join.placement().hints(), hint -> hint.skew() != null && hint.namesBuildSide() == ofBuildSide);
        boolean possible = !partitioning.function().isBuckets()
                && !partitioning.isNullAware()
                && PhysicalPlans.isDeterministic(join)
                && (!ofBuildSide || JoinVariants.hasMirror(join));
        if (!possible || (hints.isEmpty() && !settings.get(Setting.SKEW_HANDLING))) {
            return null;
        }
        List<Column> keys = Lists.map(partitioning.keys(), ofBuildSide ? JoinKey::build : JoinKey::probe);
        return new Routing.Salting(
                Math.max(MIN_HOT_SHARE, 0.5 / tasks),
                HotKeys.of(hints.stream().flatMap(hint -> hintedKeyHashes(hint, keys).stream())));
    }

    private Stream<Placement.DistributionHint> distributionHints() {
        return join.placement().hints().stream().filter(hint -> hint.skew() == null);
    }

    /** The hashes of the keys that a hint lists. */
    private List<Long> hintedKeyHashes(Placement.DistributionHint hint, List<Column> keys) {
        Placement.Skew skew = requireNonNull(hint.skew());
        List<String> columns = Lists.map(skew.columns(), name -> name.toLowerCase(Locale.ROOT));
        List<Integer> positions =
                Lists.map(keys, key -> columns.indexOf(key.name().toLowerCase(Locale.ROOT)));
        if (!skew.keys().isEmpty() && positions.contains(-1)) {
            log.unused(hint.written(), "the join's keys are " + String.join(", ", Lists.map(keys, Column::name)));
            return List.of();
        }
        try {
            List<Long> hashes =
                    Lists.map(skew.keys(), values -> hash(Lists.map(positions, values::get), Layouts.types(keys)));
            log.used(hint.written());
            return hashes;
        } catch (TenonException notAKey) {
            log.unused(hint.written(), notAKey.getMessage());
            return List.of();
        }
    }

    private long hash(List<String> values, List<Type> types) {
        List<Expression> casts = IntStream.range(0, types.size())
                .mapToObj(
                        key -> TypedExpressions.cast(new Literal(Type.VARCHAR, values.get(key)), types.get(key), false))
                .toList();
        Batch key = new Projector(casts, List.of(), environment).project(Batch.of(1, List.of()), Scratch.HEAP);
        return new KeyHasher(types, List.of()).hashes(key, Scratch.HEAP)[0];
    }
}
