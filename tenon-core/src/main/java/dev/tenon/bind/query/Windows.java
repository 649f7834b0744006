package dev.tenon.bind.query;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.WindowFrame;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.WindowSpecification;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The named windows and window functions of one SELECT. Functions with like partitions and order share a node. */
final class Windows {
    private final ColumnFactory factory;
    private final Map<String, WindowSpecification> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<Column, Windowed> functions = new LinkedHashMap<>();

    private record Order(Expression value, boolean descending, boolean nullsFirst) {}

    private record Layout(List<Expression> partition, List<Order> order) {}

    private record Windowed(Computation computation, Layout layout, WindowFrame frame) {}

    Windows(ColumnFactory factory) {
        this.factory = factory;
    }

    void define(List<QueryBody.NamedWindow> windows) {
        BindErrors.requireDistinct(
                windows.stream().map(QueryBody.NamedWindow::name).toList(), "Window");
        windows.forEach(window -> named.put(window.name().text(), withBase(window.specification())));
    }

    Column add(Computation computation, WindowSpecification written, ExpressionBinder terms, String name) {
        WindowSpecification window = withBase(written);
        List<Order> order = window.order().stream()
                .map(item -> new Order(terms.bindShared(item.term(), null), item.descending(), item.nullsFirst()))
                .toList();
        Layout layout = new Layout(
                window.partition().stream()
                        .map(key -> terms.bindShared(key, null))
                        .toList(),
                order);
        WindowFrame frame = FrameBinder.bind(
                window.frame(), order.stream().map(Order::value).toList(), terms.resolver());
        if (computation instanceof Computation.Aggregation over
                && over.distinct()
                && !over.function().ignoresRepeats()
                && !frame.isPrefix()) {
            throw TenonException.unsupported(
                    "DISTINCT over a frame that has EXCLUDE or does not start with UNBOUNDED PRECEDING");
        }
        Windowed function =
                new Windowed(computation, layout, computation.usesFrame() ? frame : WindowFrame.WHOLE_PARTITION);
        Column column = functions.keySet().stream()
                .filter(known -> function.equals(functions.get(known)))
                .findFirst()
                .orElseGet(() -> factory.create(name, computation.type()));
        functions.put(column, function);
        return column;
    }

    private WindowSpecification withBase(WindowSpecification window) {
        Name name = window.base();
        if (name == null) {
            return window;
        }
        WindowSpecification base = named.get(name.text());
        if (base == null) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "There is no window \"" + name.text() + "\"" + NearNames.suggestion(name.text(), named.keySet()),
                    name.position());
        }
        if (!window.partition().isEmpty()
                || (!window.order().isEmpty() && !base.order().isEmpty())
                || (window.frame() != null && base.frame() != null)) {
            throw BindErrors.invalid(
                    "A window can only add an ORDER BY or a frame that \"" + name.text() + "\" lacks", name.position());
        }
        return new WindowSpecification(
                null,
                base.partition(),
                window.order().isEmpty() ? base.order() : window.order(),
                window.frame() == null ? base.frame() : window.frame());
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
