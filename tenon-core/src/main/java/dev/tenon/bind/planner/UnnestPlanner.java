package dev.tenon.bind.planner;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalUnnest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Plans the calls of {@code unnest} in one select list. Each is replaced by a placeholder column while it is bound. Calls at the same
 * depth run side by side, and the shorter lists are padded with NULLs.
 */
public final class UnnestPlanner {
    private final ColumnFactory factory;
    private final Map<Column, Expression> lists = new LinkedHashMap<>();
    private final Set<Column> attached = new HashSet<>();

    public UnnestPlanner(ColumnFactory factory) {
        this.factory = factory;
    }

    /** The placeholder for the elements of a list. */
    public Column add(Expression list) {
        Column element = lists.keySet().stream()
                .filter(known -> list.equals(lists.get(known)))
                .findFirst()
                .orElseGet(() -> factory.create("unnest", list.type().element()));
        lists.put(element, list);
        return element;
    }

    public boolean isEmpty() {
        return lists.isEmpty();
    }

    public boolean contains(Column column) {
        return lists.containsKey(column);
    }

    public boolean isAttached(Column column) {
        return attached.contains(column);
    }

    public Expression listOf(Column element) {
        return requireNonNull(lists.get(element));
    }

    /**
     * Extends the plan to define each placeholder that the expressions read and that is not yet attached.
     *
     * @param columnsRead gives the columns that an expression reads, also through placeholders
     */
    public LogicalPlan attach(
            LogicalPlan input,
            List<Expression> expressions,
            Function<Expression, Set<Column>> columnsRead,
            UnaryOperator<Expression> rewrite,
            SubqueryPlanner subqueries) {
        List<Column> pending = new ArrayList<>(lists.keySet());
        pending.removeIf(element -> isAttached(element)
                || expressions.stream()
                        .noneMatch(value -> columnsRead.apply(value).contains(element)));
        LogicalPlan plan = input;
        while (!pending.isEmpty()) {
            List<Column> level =
                    Lists.filter(pending, element -> Collections.disjoint(columnsRead.apply(listOf(element)), pending));
            List<Expression> values = Lists.map(level, element -> rewrite.apply(listOf(element)));
            plan = new LogicalUnnest(subqueries.attach(plan, values), values, level, null, false);
            attached.addAll(level);
            pending.removeAll(level);
        }
        return plan;
    }
}
