package dev.tenon.optimize.estimate;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.vector.NestedValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Estimates the nodes that are neither scans nor joins from their inputs. */
public final class Estimates {
    /** For a list whose length nothing tells. */
    private static final int ELEMENTS_PER_LIST = 4;

    /** Elements are not sampled. With so small a domain they join as foreign keys do: to one row each of any larger table. */
    private static final int ELEMENT_DOMAIN = 200;

    private Estimates() {}

    /** An estimate with a row count and no column statistics. */
    public static Estimate rows(double count) {
        return new Estimate(count, column -> Optional.empty());
    }

    /** A relation without statistics, in which every column is assumed to be unique and never NULL. */
    public static Estimate allDistinct(List<Column> columns, double rows) {
        ColumnEstimate unique = new ColumnEstimate(
                rows,
                rows,
                0,
                Double.NaN,
                Double.NaN,
                List.of(new ColumnEstimate.Origin(columns.get(0).id(), rows)));
        return new Estimate(rows, column -> columns.contains(column) ? Optional.of(unique) : Optional.empty());
    }

    public static Estimate filter(Estimate input, List<Expression> conditions) {
        return conditions.isEmpty() ? input : filter(input, conditions, Selectivity.of(conditions, input));
    }

    static Estimate filter(Estimate input, List<Expression> conditions, double share) {
        return input.derive(
                input.rows() * share,
                column -> input.find(column).map(known -> Selectivity.restrict(column, conditions, input, share)));
    }

    public static Estimate project(Estimate input, List<Assignment> assignments) {
        Map<Column, Expression> definitions = Nodes.definitions(assignments);
        return input.derive(
                input.rows(),
                column -> Optional.ofNullable(definitions.get(column)).map(input::of));
    }

    public static Estimate unnest(Estimate input, LogicalUnnest unnest) {
        double length =
                unnest.lists().stream().mapToInt(Estimates::length).max().orElseThrow();
        double rows = input.rows() * Math.max(length, unnest.outer() ? 1 : 0);
        ColumnEstimate elements = new ColumnEstimate(
                Math.max(1, rows), Math.min(Math.max(1, rows), ELEMENT_DOMAIN), 0, Double.NaN, Double.NaN, List.of());
        return input.derive(
                rows, column -> unnest.elements().contains(column) ? Optional.of(elements) : input.find(column));
    }

    private static int length(Expression list) {
        if (list instanceof Literal constant) {
            return constant.value() == null
                    ? 0
                    : NestedValues.members(list.type(), constant.value()).size();
        }
        return Expressions.functionOf(list).equals("list_value")
                ? list.children().size()
                : ELEMENTS_PER_LIST;
    }

    public static Estimate aggregate(Estimate input, List<Column> keys) {
        return input.derive(
                input.combinations(keys),
                column -> keys.contains(column) ? input.find(column).map(ColumnEstimate::grouped) : Optional.empty());
    }

    /** A ranking function has as many distinct values as a partition has rows. */
    public static Estimate window(Estimate input, List<Column> partition, List<WindowCall> calls) {
        List<Column> ranks = Lists.map(Lists.filter(calls, WindowCall.Ranking.class::isInstance), WindowCall::column);
        return input.derive(input.rows(), column -> {
            if (!ranks.contains(column)) {
                return input.find(column);
            }
            double length = input.rows() / input.combinations(partition);
            return Optional.of(
                    column.type().isInteger()
                            ? new ColumnEstimate(length, length, 0, 1, length, List.of())
                            : ColumnEstimate.of(length));
        });
    }

    public static Estimate limit(Estimate input, long offset, long count) {
        return input.resized(Math.min((double) count, Math.max(1, input.rows() - (double) offset)));
    }

    /** A node of which only the number of rows is known. The columns of its inputs keep their values. */
    public static Estimate over(List<Estimate> inputs, double rows) {
        return new Estimate(
                        rows,
                        column -> inputs.stream()
                                .flatMap(input -> input.find(column).stream())
                                .findFirst())
                .from(EstimateAdjustments.combined(inputs));
    }

    /** For inputs that already have the union's columns. Their values are assumed to overlap. */
    public static Estimate union(List<Estimate> inputs) {
        return new Estimate(
                        inputs.stream().mapToDouble(Estimate::rows).sum(),
                        column -> inputs.stream()
                                .flatMap(input -> input.find(column).stream())
                                .reduce((one, other) -> new ColumnEstimate(
                                        Math.min(
                                                one.distinct() + other.distinct(),
                                                Math.max(one.domain(), other.domain())),
                                        Math.max(one.domain(), other.domain()),
                                        (one.nullShare() + other.nullShare()) / 2,
                                        Math.min(one.min(), other.min()),
                                        Math.max(one.max(), other.max()),
                                        List.of(),
                                        List.of(),
                                        Lists.concat(one.samples(), other.samples()))))
                .from(EstimateAdjustments.combined(inputs));
    }
}
