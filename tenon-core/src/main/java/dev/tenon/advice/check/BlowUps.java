package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.Origin;
import dev.tenon.advice.analysis.Probes;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.TableRead;
import dev.tenon.advice.analysis.WrittenQuery;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.explain.DefinitionText;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Joins whose keys repeat on both sides, so that they give many times the rows that they take. */
record BlowUps(QueryAnalysis analysis) {
    private static final int FACTOR = 3;
    private static final int KEYS_SHOWN = 3;

    List<Finding> find() {
        return Checks.each(analysis.joins(), this::check);
    }

    static boolean multiplies(MeasuredJoin join) {
        return join.rows() >= QueryAnalysis.MANY_ROWS
                && join.rows() >= FACTOR * join.larger().rows();
    }

    private Optional<Finding> check(MeasuredJoin join) {
        PhysicalJoin planned = join.planned();
        PhysicalPlan probe = asWritten(join.probe());
        PhysicalPlan build = asWritten(join.build());
        boolean regrouped =
                !probe.equals(join.probe().plan()) || !build.equals(join.build().plan());
        if (planned.keys().isEmpty()
                || !planned.kind().outputsLeft()
                || !planned.kind().outputsRight()
                || planned.algorithm() == JoinAlgorithm.ASOF
                || !(multiplies(join)
                        || (regrouped && planned.residual().equals(Literal.TRUE))
                        || analysis.run().stopped())
                || isUndoneLater(join)) {
            return Optional.empty();
        }
        double pairs = analysis.probes()
                .overlap(probe, build, planned.keys(), UnaryOperator.identity())
                .pairs();
        long probeRows = analysis.probes().count(probe);
        long buildRows = analysis.probes().count(build);
        if (!analysis.matters((long) pairs) || pairs < FACTOR * Math.max(probeRows, buildRows)) {
            return Optional.empty();
        }
        List<Probes.KeyRows> worst = analysis.probes().mostPaired(probe, build, planned.keys(), KEYS_SHOWN);
        String evidence = Finding.say(
                "%s makes %s pairs of %s and %s rows, because %s repeats on both sides: %s.",
                join,
                pairs,
                probeRows,
                buildRows,
                String.join(", ", Lists.map(join.probe().keys(), analysis.lineage()::describe)),
                String.join(
                        "; ",
                        Lists.map(
                                worst,
                                key -> Finding.say(
                                        "%s has %s x %s rows",
                                        Skew.values(analysis, join.probe(), key), key.rows(), key.otherRows()))));
        List<TracedKey> keys =
                Lists.filter(TracedKey.all(analysis), key -> key.join().equals(join));
        double share = analysis.run().share(Lists.concat(join.ran(), consumers(join)));
        double others = pairs - (double) worst.get(0).rows() * worst.get(0).otherRows();
        if (others < pairs / 2
                && others < FACTOR * Math.max(probeRows, buildRows)
                && planned.keys().size() == 1
                && keys.size() == 1) {
            return Optional.of(oneKey(keys.get(0), worst.get(0).values().get(0), share, evidence));
        }
        Optional<Fix> longer = keys.size() == planned.keys().size() ? longerKey(keys) : Optional.empty();
        return Optional.of(new Finding(
                Finding.Kind.MANY_TO_MANY,
                share,
                evidence
                        + (longer.isPresent()
                                ? " A column that both tables have makes the key unique; the fix adds it, which changes the result."
                                : " If one row for each key is meant, the fix keeps one, which changes the result."),
                longer.or(() -> keys.size() == planned.keys().size() ? oneRowEach(keys) : Optional.empty())
                        .orElse(null)));
    }

    /** The optimizer may have grouped a side early, which hides its repeats but not their effect on sums. */
    private PhysicalPlan asWritten(MeasuredJoin.Side side) {
        PhysicalPlan node = side.plan();
        while (node instanceof PhysicalProject project) {
            node = project.input();
        }
        List<LogicalPlan> written =
                LogicalPlans.nodes(analysis.trial().query().bound().plan());
        return node instanceof PhysicalAggregate early
                        && !early.aggregates().isEmpty()
                        && early.input().columns().containsAll(side.keys())
                        && written.stream()
                                .allMatch(some -> Collections.disjoint(
                                        some.columns(), Lists.map(early.aggregates(), AggregateCall::column)))
                ? early.input()
                : side.plan();
    }

    /** Then it is a step of the optimizer's choosing, and the query as a whole is not many-to-many. */
    private boolean isUndoneLater(MeasuredJoin join) {
        return analysis.joins().stream()
                .anyMatch(later -> !later.equals(join)
                        && FACTOR * later.rows() < join.rows()
                        && PhysicalPlans.nodes(later.planned()).contains(join.planned()));
    }

    private List<PhysicalPlan> consumers(MeasuredJoin join) {
        return Lists.filter(
                PhysicalPlans.nodes(analysis.run().plan()),
                node -> !join.ran().contains(node)
                        && PhysicalPlans.nodes(node).contains(join.ran().get(0)));
    }

    private Finding oneKey(TracedKey key, @Nullable Object value, double share, String evidence) {
        WrittenQuery written = analysis.written();
        Optional<Fix> fix = key.equation(analysis, key.probe())
                .map(equation -> value == null
                        ? new Draft(analysis)
                                .replace(
                                        equation.whole(),
                                        written.text(equation.one()) + " = " + written.text(equation.other()))
                                .fix()
                        : new Draft(analysis)
                                .and(
                                        equation.whole(),
                                        written.text(equation.one()) + " <> "
                                                + ExpressionPrinter.comparand(new Literal(
                                                        key.key().probe().type(), value)))
                                .fix());
        return new Finding(
                value == null ? Finding.Kind.NULL_PAIRS : Finding.Kind.HOT_PAIRS,
                share,
                evidence
                        + " If the first stands for \"unknown\", it should match nothing; the fix sees to that, which changes the result.",
                fix.orElse(null));
    }

    private Optional<Fix> longerKey(List<TracedKey> keys) {
        TracedKey first = keys.get(0);
        List<Origin> probe = Lists.map(keys, key -> key.probe().origin());
        List<Origin> build = Lists.map(keys, key -> key.build().origin());
        TableRead left = probe.get(0).source();
        TableRead right = build.get(0).source();
        if (left.rows().name().equals(right.rows().name())) {
            return Optional.empty();
        }
        return first.equation(analysis, first.probe())
                .filter(equation -> analysis.written().readsDirectly(equation.one(), left)
                        && analysis.written().readsDirectly(equation.other(), right))
                .flatMap(equation -> LikelyKeys.between(left, right).stream()
                        .filter(pair -> completes(build, pair.rightField()) || completes(probe, pair.leftField()))
                        .findFirst()
                        .map(pair -> new Draft(analysis)
                                .and(equation.whole(), pair.sql())
                                .fix()));
    }

    /** Whether the key is unique with one more field, which alone is not: two columns named id are seldom meant to be equal. */
    private boolean completes(List<Origin> key, int field) {
        TableRead source = key.get(0).source();
        PhysicalPlan rows = source.scan(Lists.union(
                Lists.map(Lists.filter(key, origin -> origin.source().equals(source)), Origin::field), List.of(field)));
        long count = analysis.probes().count(rows);
        return analysis.probes().distinct(rows, rows.columns()) == count
                && analysis.probes().distinct(rows, List.of(source.columns().get(field))) < count;
    }

    private Optional<Fix> oneRowEach(List<TracedKey> keys) {
        TracedKey first = keys.get(0);
        boolean probeIsSmaller = first.probe().origin().source().rows().rowCount()
                < first.build().origin().source().rows().rowCount();
        List<Origin> origins = Lists.map(keys, key -> (probeIsSmaller ? key.probe() : key.build()).origin());
        TableRead source = origins.get(0).source();
        if (source.item() == null
                || !origins.stream().allMatch(origin -> origin.source().equals(source))) {
            return Optional.empty();
        }
        Draft draft = new Draft(analysis);
        String partition = String.join(", ", Lists.map(origins, origin -> DefinitionText.name(origin.name())));
        return Optional.of(draft.replaceSource(
                        source,
                        "(SELECT * FROM " + draft.from(source) + " QUALIFY row_number() OVER (PARTITION BY " + partition
                                + ") = 1)")
                .fix());
    }
}
