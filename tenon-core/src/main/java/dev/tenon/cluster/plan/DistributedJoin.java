package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.setting.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Distributes one join. It plans twice: by estimates, in order to know the lanes in which to write the build side;
 * and again when that has run and its runtime filters have thinned the earlier stages of the probe side. A build side in
 * lanes can still be broadcast, so the first plan rules nothing out.
 */
final class DistributedJoin {
    /** A probe side this many times smaller than the build side takes its place. */
    private static final int SWAP_RATIO = 2;

    private final Distributor plans;
    private final Stages stages;
    private final Pairings pairings;
    private final PhysicalJoin join;
    private final DistributionHints hints;
    private final JoinDistribution wanted;

    DistributedJoin(Distributor plans, PhysicalJoin written) {
        this.plans = plans;
        this.stages = plans.stages();
        this.pairings = new Pairings(stages, plans.settings().get(Setting.SKEW_HANDLING));
        this.join = plans.wishesOf(written).wantsMirror() ? Joins.mirrored(written) : written;
        this.hints = plans.wishesOf(join);
        this.wanted = hints.wanted();
    }

    OpenFragment fragment() {
        OpenFragment build = plans.flow(join.build());
        OpenFragment expected = plans.expected(join.probe());
        JoinOptions options =
                options(expected.rows(), build.rows(), KeyedWay.all(join, expected, build, plans.function()));
        JoinDistribution planned = options.choose(wanted);
        hints.answer(planned, options::obstacle);
        if (planned == JoinDistribution.NONE) {
            return withoutKeys(build, options.notes(planned, wanted));
        }
        KeyedWay way = wanted == JoinDistribution.BROADCAST && planned == wanted
                ? null
                : options.keyed(planned).orElse(null);
        if (way == null) {
            Output rows = stages.write(build, Routing.inPlace(), join.runtimeFilters());
            return pairings.broadcast(placed(options, planned), plans.flow(join.probe()), rows);
        } else if (planned != JoinDistribution.BROADCAST && !way.movesBuild() && !needsFiltersFirst(way, options)) {
            return intoBuildLanes(way, build, options);
        }
        Routing.NullKeys nulls = way.isNullAware()
                ? Routing.NullKeys.WITNESSED
                : nullKeys(join.kind().keepsUnmatchedRight());
        boolean salts = way.movesProbe() && way.movesBuild();
        Output rows = stages.write(
                build, way.routing(JoinKey::build, nulls, salts ? salting(way, true) : null), join.runtimeFilters());
        return replanned(way, plans.flow(join.probe()), rows, options);
    }

    /** A build side that stays where it is runs with the join, too late for its filters to thin what moves to it. */
    private boolean needsFiltersFirst(KeyedWay way, JoinOptions options) {
        return way.movesProbe()
                && !join.runtimeFilters().isEmpty()
                && SWAP_RATIO * options.buildRows() < options.probeRows();
    }

    private OpenFragment intoBuildLanes(KeyedWay planned, OpenFragment build, JoinOptions options) {
        OpenFragment probe = plans.flow(join.probe());
        KeyedWay way = planned.forProbe(probe);
        OpenFragment inLanes = way.movesProbe()
                ? writeProbe(way, probe, null).byScheme(pairings.heavyLane(probe.rows() + build.weight()))
                : probe;
        return pairings.byLane(
                Joins.placed(join, way.distribution(), options.notes(options.choose(wanted), wanted)), inLanes, build);
    }

    private OpenFragment replanned(KeyedWay planned, OpenFragment probe, Output build, JoinOptions before) {
        KeyedWay way = build.hasHotKeys() ? planned.movingProbe() : planned.forProbe(probe);
        JoinOptions options = options(probe.rows(), build.rows(), List.of(way));
        JoinDistribution expected = before.choose(wanted);
        JoinDistribution chosen = expected == wanted ? way.distribution() : options.choose(JoinDistribution.NONE);
        PhysicalJoin placed = Joins.placed(
                join.withRuntimeFilters(List.of()),
                chosen,
                chosen == expected
                        ? before.notes(chosen, wanted)
                        : Lists.concat(
                                List.of("switched from " + expected.label()),
                                options.notes(chosen, JoinDistribution.NONE)));
        if (chosen == JoinDistribution.BROADCAST) {
            return pairings.broadcast(placed, probe, build);
        } else if (!way.movesProbe()) {
            return pairings.byLane(placed, probe, build.byScheme(Double.POSITIVE_INFINITY));
        }
        return bothWritten(placed, writeProbe(way, probe, salting(way, false)), build);
    }

    private OpenFragment bothWritten(PhysicalJoin placed, Output probe, Output build) {
        boolean swaps = SWAP_RATIO * probe.rows() < build.rows()
                && join.probe().rows() >= join.build().rows()
                && Joins.hasMirror(join)
                && join.decision().sidesByCost()
                && plans.isRunning();
        if (!swaps) {
            return shuffled(placed, probe, build);
        }
        PhysicalJoin mirror = Joins.mirrored(placed);
        List<String> notes =
                Lists.concat(placed.placement().notes(), List.of("swapped its sides for their real sizes"));
        KeyedWay both = new KeyedWay(plans.function(), mirror.keys(), true, true);
        boolean broadcasts = wanted == JoinDistribution.NONE
                && new JoinOptions(
                                        mirror,
                                        build.rows(),
                                        probe.rows(),
                                        List.of(both),
                                        stages.sizing().cluster())
                                .choose(wanted)
                        == JoinDistribution.BROADCAST;
        return broadcasts
                ? pairings.broadcast(Joins.placed(mirror, JoinDistribution.BROADCAST, notes), build.inPlace(), probe)
                : shuffled(Joins.placed(mirror, placed.placement().distribution(), notes), build, probe);
    }

    private OpenFragment shuffled(PhysicalJoin placed, Output streamed, Output held) {
        double rows = streamed.rows() + held.rows();
        if (streamed.hasHotKeys() || held.hasHotKeys()) {
            return stages.sizing().tasksFor(rows) == 1
                    ? pairings.inOneTask(placed, streamed.gathered(), held.gathered())
                    : new SkewedJoin(pairings, replicated()).join(placed, streamed, held);
        }
        OpenFragment partners = held.byScheme(Double.POSITIVE_INFINITY);
        OpenFragment joined = pairings.byLane(placed, streamed.byScheme(pairings.heavyLane(rows)), partners);
        return held.byKeys().nulls() == Routing.NullKeys.WITNESSED
                ? joined.reading(
                        partners.plan(),
                        new InputSplit.Written(
                                InputSplit.Written.ALL, held.byKeys().spareLane()))
                : joined;
    }

    /** For a join that keeps rows of its build side and has nothing to hash. */
    private OpenFragment withoutKeys(OpenFragment build, List<String> notes) {
        Output rows = stages.write(build, Routing.inPlace(), join.runtimeFilters());
        OpenFragment probe = plans.flow(join.probe());
        PhysicalJoin plain = join.withRuntimeFilters(List.of());
        if (stages.sizing().tasksFor(Math.max(probe.weight(), Pairings.work(join, probe, rows.rows()))) == 1
                || !PhysicalPlans.isDeterministic(join)) {
            return pairings.inOneTask(
                    Joins.placed(plain, JoinDistribution.NONE, Lists.concat(notes, List.of("in one task"))),
                    stages.gather(probe),
                    rows.gathered());
        }
        Output held = stages.write(probe, Routing.inPlace());
        return replicated()
                .join(
                        Joins.placed(
                                plain,
                                JoinDistribution.BROADCAST,
                                Lists.concat(notes, List.of("a last step gives the build rows that the join owes"))),
                        held::inPlace,
                        rows.gathered());
    }

    private Output writeProbe(KeyedWay way, OpenFragment probe, Routing.@Nullable Salting salting) {
        return stages.write(
                probe, way.routing(JoinKey::probe, nullKeys(join.kind().keepsUnmatchedLeft()), salting));
    }

    private Routing.NullKeys nullKeys(boolean kept) {
        return plans.nullKeys(kept);
    }

    private Routing.@Nullable Salting salting(KeyedWay way, boolean ofBuildSide) {
        return hints.salting(
                way, ofBuildSide, stages.sizing().tasksOf(way.function().lanes()));
    }

    private PhysicalJoin placed(JoinOptions options, JoinDistribution chosen) {
        return Joins.placed(join.withRuntimeFilters(List.of()), chosen, options.notes(chosen, wanted));
    }

    private JoinOptions options(double probeRows, double buildRows, List<KeyedWay> ways) {
        return new JoinOptions(join, probeRows, buildRows, ways, stages.sizing().cluster());
    }

    private ReplicatedJoin replicated() {
        return new ReplicatedJoin(stages, pairings, plans.columns());
    }
}
