package dev.tenon.plan;

import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Splits aggregates into a partial step (the parts) and a final step (the merges), for grouping sets, unions and
 * distributed aggregation. Equal parts are computed once.
 *
 * <pre>
 * min(x)     =&gt;  min(m)               over m = min(x)
 * count(x)   =&gt;  coalesce(sum(n), 0)  over n = count(x)
 * avg(x)     =&gt;  merged_avg(s, n)     over s = sum(x), n = count(x)
 * </pre>
 */
public final class PartialAggregates {
    private final ColumnFactory factory;
    private final Map<Part, AggregateCall> parts = new LinkedHashMap<>();
    private final List<AggregateCall> merges = new ArrayList<>();
    private final List<Assignment> counts = new ArrayList<>();

    private record Part(AggregateFunction function, List<Expression> arguments, Expression filter) {}

    public PartialAggregates(List<AggregateCall> calls, ColumnFactory factory) {
        this.factory = factory;
        for (AggregateCall call : calls) {
            merges.add(split(call));
        }
    }

    /** A DISTINCT aggregate cannot be split, because the distinct values of two groups may overlap. */
    public static boolean canSplit(AggregateCall call) {
        return !call.distinct() || call.function().ignoresDuplicates();
    }

    /**
     * Whether the call returns or consumes serialized moments. It cannot be split again, because moments do not record
     * their number of columns.
     */
    public static boolean handlesMoments(AggregateCall call) {
        return call.function() == AggregateFunction.MOMENTS
                || (call.function().isStatistical()
                        && call.arguments().get(0).type().equals(Type.BLOB));
    }

    public List<AggregateCall> parts() {
        return List.copyOf(parts.values());
    }

    public List<Column> partColumns() {
        return parts.values().stream().map(AggregateCall::column).toList();
    }

    /** One for each call, in order. */
    public List<AggregateCall> merges() {
        return List.copyOf(merges);
    }

    /** The final projections of the counts: a sum of counts has a wider type than a count, and is NULL for no rows. */
    public List<Assignment> counts() {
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
        } else if (function.isHolistic()) {
            return call.over(
                    part(AggregateFunction.COLLECT, List.of(call.arguments().get(0)), call), Literal.TRUE);
        } else if (function == AggregateFunction.MERGED_AVG) {
            return merge(
                    call.column(),
                    function,
                    call.arguments().stream()
                            .map(argument -> part(AggregateFunction.SUM, List.of(argument), call))
                            .toArray(Expression[]::new));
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
        return part(function, call.arguments(), call);
    }

    private Column part(AggregateFunction function, List<Expression> arguments, AggregateCall call) {
        Expression filter = call.filter();
        String name = "partial_" + function.sqlName();
        Type type = function.resultType(arguments.stream().map(Expression::type).toList());
        return parts.computeIfAbsent(
                        new Part(function, arguments, filter),
                        unused -> new AggregateCall(factory.create(name, type), function, arguments, false, filter))
                .column();
    }

    private static AggregateCall merge(Column column, AggregateFunction function, Expression... parts) {
        return new AggregateCall(column, function, List.of(parts), false, Literal.TRUE);
    }
}
