package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Appends to each row the window functions that share one partitioning and order. */
public record LogicalWindow(LogicalPlan input, List<Column> partition, List<SortKey> order, List<WindowCall> calls)
        implements LogicalPlan.Unary {
    /** Adds {@code number}, which counts each partition's rows from 1. */
    public static LogicalWindow numbering(
            LogicalPlan input, List<Column> partition, List<SortKey> order, Column number) {
        return new LogicalWindow(
                input,
                partition,
                order,
                List.of(new WindowCall.Ranking(number, RankingFunction.ROW_NUMBER, List.of())));
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(input.columns().stream(), calls.stream().map(WindowCall::column))
                .toList();
    }

    @Override
    public LogicalWindow withInput(LogicalPlan input) {
        return new LogicalWindow(input, partition, order, calls);
    }

    @Override
    public List<Expression> expressions() {
        List<Expression> all = new ArrayList<>(partition);
        order.forEach(key -> all.add(key.column()));
        calls.forEach(call -> all.addAll(call.expressions()));
        return all;
    }

    @Override
    public List<Column> definedColumns() {
        return calls.stream().map(WindowCall::column).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitWindow(this);
    }
}
