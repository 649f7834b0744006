package dev.tenon.bind.planner;

import dev.tenon.bind.scope.Projection;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.WindowFrame;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalWindow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Collects the window function calls of one SELECT, and plans them. Calls with the same PARTITION BY and ORDER BY share
 * a node.
 */
public final class WindowPlanner {
    private final ColumnFactory factory;

    private final Map<Column, WindowFunction> functions = new LinkedHashMap<>();

    public record OrderKey(Expression value, boolean descending, boolean nullsFirst) {
        public static OrderKey of(SortKey key) {
            return new OrderKey(key.column(), key.descending(), key.nullsFirst());
        }
    }

    public record Specification(List<Expression> partition, List<OrderKey> order) {}

    private record WindowFunction(BoundCall call, Specification specification, WindowFrame frame) {}

    public WindowPlanner(ColumnFactory factory) {
        this.factory = factory;
    }

    public Column add(BoundCall call, Specification specification, WindowFrame frame, String name) {
        WindowFunction function =
                new WindowFunction(call, specification, call.usesFrame() ? frame : WindowFrame.WHOLE_PARTITION);
        Column column = functions.keySet().stream()
                .filter(known -> function.equals(functions.get(known)))
                .findFirst()
                .orElseGet(() -> factory.create(name, call.type()));
        functions.put(column, function);
        return column;
    }

    public boolean contains(Column column) {
        return functions.containsKey(column);
    }

    public List<Expression> inputsOf(Column column) {
        WindowFunction function = Objects.requireNonNull(functions.get(column));
        return Stream.of(
                        function.call().inputs().stream(),
                        function.specification().partition().stream(),
                        function.specification().order().stream().map(OrderKey::value))
                .flatMap(Function.identity())
                .toList();
    }

    /**
     * Adds the window nodes for the calls whose columns are {@code needed}. {@code rewrite} adapts their inputs to an
     * aggregation below.
     */
    public LogicalPlan plan(
            LogicalPlan rows, Set<Column> needed, UnaryOperator<Expression> rewrite, SubqueryPlanner subqueries) {
        Map<Specification, Map<Column, WindowFunction>> bySpecification = new LinkedHashMap<>();
        functions.forEach((column, function) -> {
            if (needed.contains(column)) {
                bySpecification
                        .computeIfAbsent(function.specification(), specification -> new LinkedHashMap<>())
                        .put(column, function);
            }
        });
        // An argument is evaluated for each frame that contains its row, so volatile calls are hoisted out.
        UnaryOperator<Expression> input = value -> subqueries.hoistVolatile(rewrite.apply(value));
        LogicalPlan plan = rows;
        for (Map.Entry<Specification, Map<Column, WindowFunction>> group : bySpecification.entrySet()) {
            List<Expression> inputs = group.getValue().keySet().stream()
                    .flatMap(column -> inputsOf(column).stream())
                    .map(input)
                    .toList();
            plan = node(subqueries.attach(plan, inputs), group.getKey(), group.getValue(), input);
        }
        return plan;
    }

    private LogicalPlan node(
            LogicalPlan input,
            Specification specification,
            Map<Column, WindowFunction> members,
            UnaryOperator<Expression> rewrite) {
        Projection projection = Projection.extending(input, factory);
        List<Column> partition = specification.partition().stream()
                .map(value -> projection.columnOf(rewrite.apply(value)))
                .distinct()
                .toList();
        List<SortKey> order = specification.order().stream()
                .map(key -> new SortKey(
                        projection.columnOf(rewrite.apply(key.value())), key.descending(), key.nullsFirst()))
                .toList();
        List<WindowCall> calls = members.entrySet().stream()
                .map(member -> member.getValue()
                        .call()
                        .toWindowCall(member.getKey(), member.getValue().frame(), rewrite))
                .toList();
        return new LogicalWindow(projection.plan(), partition, order, calls);
    }
}
