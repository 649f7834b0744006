package dev.tenon.optimize.join.cost;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.PagedSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.DiscreteValues;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Turns a scan into an index scan, where its filters restrict a prefix of an index to constants and that is cheaper.
 *
 * <pre>
 * Scan t [id IN (3, 7)]   =&gt;   Scan t [id IN (3, 7)], looking up 3 and 7 in the index on id
 * </pre>
 */
public final class IndexScans {
    /** With more combinations of constants than this, the table is scanned. */
    private static final int MAX_KEYS = 1 << 14;

    private IndexScans() {}

    public static PhysicalScan choose(PhysicalScan scan, ColumnFactory columns) {
        // An attached database picks its own index for the filters that it is sent.
        if (scan.filters().isEmpty()
                || !(scan.source() instanceof PagedSource table)
                || table.indexes().isEmpty()) {
            return scan;
        }
        Map<Expression, List<Expression>> pinned = new HashMap<>();
        List<IndexPath.Key> keys = new ArrayList<>();
        scan.fields()
                .forEach((column, field) -> DiscreteValues.of(column, scan.filters())
                        .ifPresent(values -> {
                            pinned.put(column, values);
                            keys.add(new IndexPath.Key(field, column, NullRule.MATCHES_NULL));
                        }));
        Function<Expression, List<Expression>> choices =
                value -> Expressions.isConstant(value) ? List.of(value) : requireNonNull(pinned.get(value));
        ToDoubleFunction<IndexPath> count = path -> path.values().stream()
                .mapToDouble(value -> choices.apply(value).size())
                .reduce(1, (one, other) -> one * other);
        PageCosts costs = new PageCosts(scan);
        ToDoubleFunction<IndexPath> cost = path -> costs.ofLookups(path, count.applyAsDouble(path), MAX_KEYS);
        return IndexPath.all(scan, keys, constantBounds(scan), Estimates.rows(1)).stream()
                .filter(path ->
                        count.applyAsDouble(path) <= MAX_KEYS && cost.applyAsDouble(path) < costs.ofScan(scan.rows()))
                .min(Comparator.comparingDouble(cost))
                .map(path -> scan.withLookup(lookup(path, choices, columns)))
                .orElse(scan);
    }

    static List<IndexPath.Bound> constantBounds(PhysicalScan scan) {
        List<IndexPath.Bound> bounds = new ArrayList<>();
        for (Expression filter : scan.filters()) {
            if (filter instanceof Comparison bound
                    && bound.operator().isInequality()
                    && bound.left() instanceof Column column
                    && Expressions.isConstant(bound.right())) {
                bounds.add(new IndexPath.Bound(
                        requireNonNull(scan.fields().get(column)),
                        bound.operator().isUpperBound(),
                        bound.right()));
            }
        }
        return bounds;
    }

    private static IndexProbe.OfConstants lookup(
            IndexPath path, Function<Expression, List<Expression>> choices, ColumnFactory factory) {
        Map<Expression, Column> columns = new LinkedHashMap<>();
        path.values().forEach(value -> columns.computeIfAbsent(value, unused -> factory.create("key", value.type())));
        List<List<Expression>> rows = List.of(List.of());
        for (Expression value : columns.keySet()) {
            rows = rows.stream()
                    .flatMap(row ->
                            choices.apply(value).stream().map(choice -> Lists.<Expression>concat(row, List.of(choice))))
                    .toList();
        }
        return new IndexProbe.OfConstants(
                path.probe(value -> requireNonNull(columns.get(value)), false, Long.MAX_VALUE),
                new PhysicalValues(List.copyOf(columns.values()), rows, rows.size()));
    }
}
