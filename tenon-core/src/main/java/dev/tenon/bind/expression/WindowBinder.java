package dev.tenon.bind.expression;

import dev.tenon.bind.planner.BoundCall;
import dev.tenon.bind.planner.WindowPlanner;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.plan.WindowFrame;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.WindowSpecification;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Binds the OVER clauses of one SELECT, which may refer to the named windows of its WINDOW clause. */
public final class WindowBinder {
    private final Map<String, WindowSpecification> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final WindowPlanner planner;

    WindowBinder(WindowPlanner planner) {
        this.planner = planner;
    }

    public void define(List<QueryBody.NamedWindow> windows) {
        BindErrors.requireDistinct(
                windows.stream().map(QueryBody.NamedWindow::name).toList(), "Window");
        windows.forEach(window -> named.put(window.name().text(), withBase(window.specification())));
    }

    /** Binds the window of a call, and returns the placeholder column of its result. */
    Column bind(BoundCall call, WindowSpecification syntax, ExpressionBinder expressions, String name) {
        WindowSpecification window = withBase(syntax);
        List<WindowPlanner.OrderKey> order = window.order().stream()
                .map(item -> new WindowPlanner.OrderKey(
                        expressions.bindShared(item.expression(), null), item.descending(), item.nullsFirst()))
                .toList();
        WindowPlanner.Specification specification = new WindowPlanner.Specification(
                window.partition().stream()
                        .map(key -> expressions.bindShared(key, null))
                        .toList(),
                order);
        WindowFrame frame = FrameBinder.bind(
                window.frame(),
                order.stream().map(WindowPlanner.OrderKey::value).toList(),
                expressions.resolver());
        if (call instanceof BoundCall.Aggregate over
                && over.distinct()
                && !over.function().ignoresDuplicates()
                && !frame.isPrefix()) {
            throw TenonException.unsupported(
                    "DISTINCT over a frame that has EXCLUDE or does not start with UNBOUNDED PRECEDING");
        }
        return planner.add(call, specification, frame, name);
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
}
