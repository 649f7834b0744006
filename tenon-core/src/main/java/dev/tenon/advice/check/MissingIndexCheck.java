package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.analysis.TableReference;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.InList;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Finds large tables that are scanned for a few keys, where an index or a sort key would avoid the scan. */
record MissingIndexCheck(QueryAnalysis analysis) {
    /**
     * A lookup costs as much as scanning a few thousand rows, so an index pays if at most one row in this many is
     * wanted.
     */
    private static final int ROWS_PER_LOOKUP = 4000;

    /** A sort key prunes whole ranges, so it pays only if the wanted keys span at most one row in this many. */
    private static final int ROWS_PER_SPANNED_ROW = 10;

    private static final long LARGE_TABLE = 100_000;

    List<Finding> find() {
        return Lists.concat(Checks.each(analysis.joins(), this::check), Checks.each(analysis.scans(), this::check));
    }

    static boolean hasIndexOn(TableDefinition table, List<Integer> fields) {
        return Stream.concat(
                        table.indexes().stream().map(Index::fields),
                        Stream.of(table.layout().sortKey()))
                .anyMatch(key -> !key.isEmpty() && fields.contains(key.get(0)));
    }

    private Optional<Finding> check(MeasuredJoin join) {
        JoinKind kind = join.planned().kind();
        return Stream.of(join.probe(), join.build())
                .filter(side -> !(side.equals(join.probe()) ? kind.keepsUnmatchedLeft() : kind.keepsUnmatchedRight()))
                .flatMap(side -> side.scan().filter(this::dominates).flatMap(scan -> check(join, side, scan)).stream())
                .findFirst();
    }

    private Optional<Finding> check(MeasuredJoin join, MeasuredJoin.Side side, PhysicalScan scan) {
        MeasuredJoin.Side other = join.opposite(side);
        List<ScannedColumn> keys = side.keys().stream()
                .flatMap(key -> analysis.lineage().bareOriginOf(key).stream())
                .toList();
        TableReference reference = analysis.lineage().tableOf(scan);
        List<Integer> fields =
                keys.stream().map(ScannedColumn::field).distinct().toList();
        long read = analysis.counter(scan, Counter.ROWS_READ);
        if (keys.isEmpty()
                || keys.size() < side.keys().size()
                || other.rows() == 0
                || other.rows() * ROWS_PER_SPANNED_ROW > read
                || hasIndexOn(reference.definition(), fields)) {
            return Optional.empty();
        }
        FixBuilder builder = new FixBuilder(analysis);
        double timeShare = analysis.run().timeShare(analysis.executedScans(scan));
        String evidence =
                Finding.sentence("%s reads %s rows of %s to match %s", join, read, reference.alias(), other.rows());
        if (other.rows() * Math.max(1, rowsPerKey(reference, fields)) * ROWS_PER_LOOKUP <= read) {
            builder.rebuild(reference).index(fields);
            return Optional.of(new Finding(
                    Finding.Kind.MISSING_INDEX,
                    timeShare,
                    evidence + ", since no index starts with " + keys.get(0) + ".",
                    builder.build()));
        } else if (reference.definition().indexes().stream().anyMatch(Index::isClustered)
                || scan.source().splits().size() < 3) {
            return Optional.empty();
        }
        long spanned = spanned(keys.get(0), other.plan(), other.keys().get(0));
        builder.rebuild(reference).sortBy(fields);
        return spanned * ROWS_PER_SPANNED_ROW > read
                        || 2 * read < reference.source().rowCount()
                ? Optional.empty()
                : Optional.of(new Finding(
                        Finding.Kind.OUTSIDE_SORT_KEY,
                        timeShare,
                        evidence
                                + Finding.sentence(
                                        ". Their keys span %s rows, which lie all over the table, since it is not sorted by %s.",
                                        spanned, keys.get(0)),
                        builder.build()));
    }

    private Optional<Finding> check(PhysicalScan scan) {
        TableReference reference = analysis.lineage().tableOf(scan);
        long read = analysis.counter(scan, Counter.ROWS_READ);
        for (Expression filter :
                dominates(scan) && reference.catalogTable() != null ? scan.filters() : List.<Expression>of()) {
            int keys = filter instanceof InList in
                    ? in.constants().size()
                    : filter instanceof Comparison test
                                    && test.operator() == Comparison.Operator.EQUAL
                                    && test.right() instanceof Literal
                            ? 1
                            : 0;
            Integer field = keys > 0 && filter.children().get(0) instanceof Column column
                    ? scan.fields().get(column)
                    : null;
            if (field != null
                    && keys * rowsPerKey(reference, List.of(field)) * ROWS_PER_LOOKUP <= read
                    && 2 * read > reference.source().rowCount()
                    && !hasIndexOn(reference.definition(), List.of(field))) {
                FixBuilder builder = new FixBuilder(analysis);
                builder.rebuild(reference).index(List.of(field));
                return Optional.of(new Finding(
                        Finding.Kind.MISSING_INDEX,
                        analysis.run().timeShare(analysis.executedScans(scan)),
                        Finding.sentence(
                                "%s rows of %s are read to find the %s with %s.",
                                read,
                                reference.alias(),
                                analysis.counter(scan, Counter.OUTPUT_ROWS),
                                analysis.lineage().describe(filter)),
                        builder.build()));
            }
        }
        return Optional.empty();
    }

    /** Whether the scan is large, a major part of what the query reads, and of a table that a fix can rebuild. */
    private boolean dominates(PhysicalScan scan) {
        long read = analysis.counter(scan, Counter.ROWS_READ);
        long elsewhere = analysis.scans().stream()
                .filter(other -> !other.equals(scan)
                        && other.source().name().equals(scan.source().name()))
                .mapToLong(other -> analysis.counter(other, Counter.OUTPUT_ROWS))
                .sum();
        return read >= LARGE_TABLE
                && 5 * read >= analysis.rowsRead()
                && 2 * elsewhere < read
                && analysis.lineage().tableOf(scan).canBeRebuilt();
    }

    private static double rowsPerKey(TableReference reference, List<Integer> fields) {
        return reference.unprunedSource().rowCount()
                / fields.stream()
                        .mapToDouble(field -> Math.max(
                                1,
                                reference
                                        .unprunedSource()
                                        .sample()
                                        .statistics(field)
                                        .distinct()))
                        .max()
                        .orElse(1);
    }

    /** Counts the rows between the minimum and the maximum key of the other side. */
    private long spanned(ScannedColumn origin, PhysicalPlan other, Column key) {
        BiFunction<Comparison.Operator, AggregateFunction, Expression> bound =
                (operator, extreme) -> TypedExpressions.compare(
                        operator,
                        origin.column(),
                        new Literal(key.type(), analysis.diagnostics().aggregate(other, extreme, key)));
        return analysis.diagnostics()
                .count(
                        origin.fullScan(),
                        Expressions.and(List.of(
                                bound.apply(Comparison.Operator.GREATER_OR_EQUAL, AggregateFunction.MIN),
                                bound.apply(Comparison.Operator.LESS_OR_EQUAL, AggregateFunction.MAX))));
    }
}
