package dev.tenon.bind;

import dev.tenon.bind.Computation.Aggregation;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Splits aggregates in two: parts that are computed for small groups, and calls that merge those into larger ones. */
final class PartialAggregates {
    private final ColumnFactory factory;
    private final Map<Aggregation, Column> parts = new LinkedHashMap<>();
    private final List<AggregateCall> merges = new ArrayList<>();
    private final List<Assignment> counts = new ArrayList<>();

    PartialAggregates(List<AggregateCall> calls, ColumnFactory factory) {
        this.factory = factory;
        for (AggregateCall call : calls) {
            merges.add(split(call));
        }
    }

    /** The distinct values of two groups may overlap, so their aggregates do not add up. */
    static boolean canSplit(AggregateCall call) {
        return !call.distinct() || call.function().ignoresRepeats();
    }

    List<AggregateCall> parts() {
        return parts.entrySet().stream()
                .map(part -> part.getKey().into(part.getValue(), UnaryOperator.identity()))
                .toList();
    }

    List<AggregateCall> merges() {
        return List.copyOf(merges);
    }

    /** The results that the merges do not give as they are: a sum of counts is of another type, and NULL for no rows. */
    List<Assignment> counts() {
        return List.copyOf(counts);
    }

    private AggregateCall split(AggregateCall call) {
        AggregateFunction function = call.function();
        if (call.isCount()) {
            Column total = factory.create(call.column().name(), Type.HUGEINT);
            counts.add(new Assignment(
                    call.column(),
                    new Coalesce(
                            List.of(TypedExpressions.cast(total, Type.BIGINT, false), new Literal(Type.BIGINT, 0L)))));
            return merge(total, AggregateFunction.SUM, part(function, call));
        } else if (function == AggregateFunction.AVG) {
            return merge(
                    call.column(),
                    AggregateFunction.MERGED_AVG,
                    part(AggregateFunction.SUM, call),
                    part(AggregateFunction.COUNT, call));
        }
        return merge(
                call.column(), function, part(function.isStatistical() ? AggregateFunction.MOMENTS : function, call));
    }

    private Column part(AggregateFunction function, AggregateCall call) {
        return parts.computeIfAbsent(
                new Aggregation(function, call.arguments(), false, call.filter()),
                part -> factory.create("partial_" + function.sqlName(), part.type()));
    }

    private static AggregateCall merge(Column column, AggregateFunction function, Expression... parts) {
        return new AggregateCall(column, function, List.of(parts), false, Literal.TRUE);
    }
}
