package dev.tenon.advice.check;

import dev.tenon.advice.analysis.DiagnosticQueries;
import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.analysis.TableReference;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.explain.DefinitionText;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Literal;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.Lists;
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

/** Finds joins whose keys repeat on both sides, so that the output is many times larger than the inputs. */
record ManyToManyCheck(QueryAnalysis analysis) {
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
        PhysicalPlan probe = withoutEagerAggregation(join.probe());
        PhysicalPlan build = withoutEagerAggregation(join.build());
        boolean regrouped =
                !probe.equals(join.probe().plan()) || !build.equals(join.build().plan());
        if (planned.keys().isEmpty()
                || !planned.kind().outputsLeft()
                || !planned.kind().outputsRight()
                || planned.algorithm() == JoinAlgorithm.ASOF
                || !(multiplies(join)
                        || (regrouped && planned.residual().equals(Literal.TRUE))
                        || analysis.run().stopped())
                || isReducedLater(join)) {
            return Optional.empty();
        }
        double pairs = analysis.diagnostics()
                .overlap(probe, build, planned.keys(), UnaryOperator.identity())
                .pairs();
        long probeRows = analysis.diagnostics().count(probe);
        long buildRows = analysis.diagnostics().count(build);
        if (!analysis.isSignificant((long) pairs) || pairs < FACTOR * Math.max(probeRows, buildRows)) {
            return Optional.empty();
        }
        List<DiagnosticQueries.KeyFrequency> worst =
                analysis.diagnostics().mostPaired(probe, build, planned.keys(), KEYS_SHOWN);
        String evidence = Finding.sentence(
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
                                key -> Finding.sentence(
                                        "%s has %s x %s rows",
                                        SkewCheck.values(analysis, join.probe(), key), key.rows(), key.otherRows()))));
        List<TracedKey> keys =
                Lists.filter(TracedKey.all(analysis), key -> key.join().equals(join));
        double timeShare = analysis.run().timeShare(Lists.concat(join.executed(), consumers(join)));
        double others = pairs - (double) worst.get(0).rows() * worst.get(0).otherRows();
        if (others < pairs / 2
                && others < FACTOR * Math.max(probeRows, buildRows)
                && planned.keys().size() == 1
                && keys.size() == 1) {
            return Optional.of(hotKeyFinding(keys.get(0), worst.get(0).values().get(0), timeShare, evidence));
        }
        Optional<Fix> longer = keys.size() == planned.keys().size() ? extendKey(keys) : Optional.empty();
        return Optional.of(new Finding(
                Finding.Kind.MANY_TO_MANY,
                timeShare,
                evidence
                        + (longer.isPresent()
                                ? " A column that both tables have makes the key unique; the fix adds it, which changes the result."
                                : " If one row for each key is meant, the fix keeps one, which changes the result."),
                longer.or(() -> keys.size() == planned.keys().size() ? deduplicate(keys) : Optional.empty())
                        .orElse(null)));
    }

    /** The side without an eager aggregation, which would hide its duplicate keys but not their effect on sums. */
    private PhysicalPlan withoutEagerAggregation(MeasuredJoin.Side side) {
        PhysicalPlan node = side.plan();
        while (node instanceof PhysicalProject project) {
            node = project.input();
        }
        List<LogicalPlan> boundNodes =
                LogicalPlans.nodes(analysis.trial().query().bound().plan());
        return node instanceof PhysicalAggregate early
                        && !early.aggregates().isEmpty()
                        && early.input().columns().containsAll(side.keys())
                        && boundNodes.stream()
                                .allMatch(some -> Collections.disjoint(
                                        some.columns(), Lists.map(early.aggregates(), AggregateCall::column)))
                ? early.input()
                : side.plan();
    }

    /**
     * Whether a later join shrinks the output again. The blow-up then comes from the join order, not from the query.
     */
    private boolean isReducedLater(MeasuredJoin join) {
        return analysis.joins().stream()
                .anyMatch(later -> !later.equals(join)
                        && FACTOR * later.rows() < join.rows()
                        && PhysicalPlans.nodes(later.planned()).contains(join.planned()));
    }

    private List<PhysicalPlan> consumers(MeasuredJoin join) {
        return Lists.filter(
                PhysicalPlans.nodes(analysis.run().plan()),
                node -> !join.executed().contains(node)
                        && PhysicalPlans.nodes(node).contains(join.executed().get(0)));
    }

    private Finding hotKeyFinding(TracedKey key, @Nullable Object value, double timeShare, String evidence) {
        QueryText queryText = analysis.queryText();
        Optional<Fix> fix = key.findEquality(analysis, key.probe())
                .map(equality -> value == null
                        ? new FixBuilder(analysis)
                                .replace(
                                        equality.comparison(),
                                        queryText.text(equality.one()) + " = " + queryText.text(equality.other()))
                                .build()
                        : new FixBuilder(analysis)
                                .and(
                                        equality.comparison(),
                                        queryText.text(equality.one()) + " <> "
                                                + ExpressionPrinter.comparand(new Literal(
                                                        key.key().probe().type(), value)))
                                .build());
        return new Finding(
                value == null ? Finding.Kind.NULL_PAIRS : Finding.Kind.HOT_PAIRS,
                timeShare,
                evidence
                        + " If the first stands for \"unknown\", it should match nothing; the fix sees to that, which changes the result.",
                fix.orElse(null));
    }

    private Optional<Fix> extendKey(List<TracedKey> keys) {
        TracedKey first = keys.get(0);
        List<ScannedColumn> probe = Lists.map(keys, key -> key.probe().origin());
        List<ScannedColumn> build = Lists.map(keys, key -> key.build().origin());
        TableReference left = probe.get(0).table();
        TableReference right = build.get(0).table();
        if (left.source().name().equals(right.source().name())) {
            return Optional.empty();
        }
        return first.findEquality(analysis, first.probe())
                .filter(equality -> analysis.queryText().readsDirectly(equality.one(), left)
                        && analysis.queryText().readsDirectly(equality.other(), right))
                .flatMap(equality -> LikelyKeys.between(left, right).stream()
                        .filter(pair -> makesUnique(build, pair.rightField()) || makesUnique(probe, pair.leftField()))
                        .findFirst()
                        .map(pair -> new FixBuilder(analysis)
                                .and(equality.comparison(), pair.sql())
                                .build()));
    }

    /**
     * Whether adding the field makes the key unique. A field that is unique by itself does not count, since two columns
     * named id are seldom meant to be equal.
     */
    private boolean makesUnique(List<ScannedColumn> key, int field) {
        TableReference reference = key.get(0).table();
        PhysicalPlan rows = reference.scan(Lists.union(
                Lists.map(Lists.filter(key, origin -> origin.table().equals(reference)), ScannedColumn::field),
                List.of(field)));
        long count = analysis.diagnostics().count(rows);
        return analysis.diagnostics().distinct(rows, rows.columns()) == count
                && analysis.diagnostics()
                                .distinct(rows, List.of(reference.columns().get(field)))
                        < count;
    }

    private Optional<Fix> deduplicate(List<TracedKey> keys) {
        TracedKey first = keys.get(0);
        boolean probeIsSmaller = first.probe().origin().table().source().rowCount()
                < first.build().origin().table().source().rowCount();
        List<ScannedColumn> origins = Lists.map(keys, key -> (probeIsSmaller ? key.probe() : key.build()).origin());
        TableReference reference = origins.get(0).table();
        if (reference.item() == null
                || !origins.stream().allMatch(origin -> origin.table().equals(reference))) {
            return Optional.empty();
        }
        FixBuilder builder = new FixBuilder(analysis);
        String partition = String.join(", ", Lists.map(origins, origin -> DefinitionText.name(origin.name())));
        return Optional.of(builder.replaceTable(
                        reference,
                        "(SELECT * FROM " + builder.from(reference) + " QUALIFY row_number() OVER (PARTITION BY "
                                + partition + ") = 1)")
                .build());
    }
}
