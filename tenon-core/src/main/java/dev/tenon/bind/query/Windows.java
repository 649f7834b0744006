package dev.tenon.bind.query;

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

/** The named windows and window functions of one SELECT. Functions with like partitions and order share a node. */
final class Windows {
    private final ColumnFactory factory;

    private final Map<Column, Windowed> functions = new LinkedHashMap<>();

    record Order(Expression value, boolean descending, boolean nullsFirst) {}

    record Layout(List<Expression> partition, List<Order> order) {}

    private record Windowed(Computation computation, Layout layout, WindowFrame frame) {}

    Windows(ColumnFactory factory) {
        this.factory = factory;
    }

    Column add(Computation computation, Layout layout, WindowFrame frame, String name) {
        Windowed function =
                new Windowed(computation, layout, computation.usesFrame() ? frame : WindowFrame.WHOLE_PARTITION);
        Column column = functions.keySet().stream()
                .filter(known -> function.equals(functions.get(known)))
                .findFirst()
                .orElseGet(() -> factory.create(name, computation.type()));
        functions.put(column, function);
        return column;
    }

    boolean contains(Column column) {
        return functions.containsKey(column);
    }

    List<Expression> inputsOf(Column column) {
        Windowed function = Objects.requireNonNull(functions.get(column));
        return Stream.of(
                        function.computation().inputs().stream(),
                        function.layout().partition().stream(),
                        function.layout().order().stream().map(Order::value))
                .flatMap(Function.identity())
                .toList();
    }

    /** Adds to the plan those of the functions' columns that are {@code needed}. */
    LogicalPlan plan(
            LogicalPlan rows, Set<Column> needed, UnaryOperator<Expression> overGroups, DeferredColumns deferred) {
        Map<Layout, Map<Column, Windowed>> byLayout = new LinkedHashMap<>();
        functions.forEach((column, function) -> {
            if (needed.contains(column)) {
                byLayout.computeIfAbsent(function.layout(), layout -> new LinkedHashMap<>())
                        .put(column, function);
            }
        });
        // A row's argument is evaluated for each frame that holds it, so a volatile one is drawn beforehand.
        UnaryOperator<Expression> input = value -> deferred.drawn(overGroups.apply(value));
        LogicalPlan plan = rows;
        for (Map.Entry<Layout, Map<Column, Windowed>> group : byLayout.entrySet()) {
            List<Expression> inputs = group.getValue().keySet().stream()
                    .flatMap(column -> inputsOf(column).stream())
                    .map(input)
                    .toList();
            plan = node(deferred.attach(plan, inputs), group.getKey(), group.getValue(), input);
        }
        return plan;
    }

    private LogicalPlan node(
            LogicalPlan input, Layout layout, Map<Column, Windowed> members, UnaryOperator<Expression> overGroups) {
        Projection projection = Projection.extending(input, factory);
        List<Column> partition = layout.partition().stream()
                .map(value -> projection.columnOf(overGroups.apply(value)))
                .distinct()
                .toList();
        List<SortKey> order = layout.order().stream()
                .map(key -> new SortKey(
                        projection.columnOf(overGroups.apply(key.value())), key.descending(), key.nullsFirst()))
                .toList();
        List<WindowCall> calls = members.entrySet().stream()
                .map(member -> member.getValue()
                        .computation()
                        .toWindowCall(member.getKey(), member.getValue().frame(), overGroups))
                .toList();
        return new LogicalWindow(projection.plan(), partition, order, calls);
    }
}
