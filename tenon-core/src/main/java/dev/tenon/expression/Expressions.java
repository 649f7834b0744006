package dev.tenon.expression;

import dev.tenon.function.ResolvedFunction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Traverses, splits and combines expression trees. */
public final class Expressions {
    private Expressions() {}

    /** The columns read, in order of first use. */
    public static Set<Column> columnsOf(Expression expression) {
        Set<Column> columns = new LinkedHashSet<>();
        collectColumns(expression, columns);
        return columns;
    }

    public static Set<Column> columnsOf(Collection<? extends Expression> expressions) {
        Set<Column> columns = new LinkedHashSet<>();
        for (Expression expression : expressions) {
            collectColumns(expression, columns);
        }
        return columns;
    }

    /** Whether the expression or any of its subexpressions passes the test. */
    public static boolean anyNode(Expression expression, Predicate<Expression> test) {
        if (test.test(expression)) {
            return true;
        }
        for (Expression child : expression.children()) {
            if (anyNode(child, test)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the expression reads a {@linkplain Column#provisional provisional} column. */
    public static boolean isProvisional(Expression expression) {
        return anyNode(expression, node -> node instanceof Column column && column.provisional());
    }

    public static boolean dependsOnRowOrder(Expression expression) {
        return anyNode(
                expression, node -> node instanceof Call call && call.function().dependsOnRowOrder());
    }

    public static boolean isDeterministic(Expression expression) {
        return !anyNode(
                expression,
                node -> node instanceof Call call && !call.function().isDeterministic());
    }

    /** Whether the expression can raise an error for some row. Such an expression must not be moved below a filter. */
    public static boolean canFail(Expression expression) {
        return anyNode(expression, node -> NodeProperties.of(node).canFail());
    }

    /** Whether the expression is one value for all rows, known or not. */
    public static boolean isConstant(Expression expression) {
        return expression instanceof Literal || expression instanceof Parameter;
    }

    public static boolean hasParameter(Expression expression) {
        return anyNode(expression, Parameter.class::isInstance);
    }

    /** Whether a NULL in any direct child makes the expression NULL. */
    public static boolean propagatesNull(Expression expression) {
        return NodeProperties.of(expression).propagatesNull();
    }

    /** The name of the built-in function that the expression calls; empty if it is no such call. */
    public static String functionOf(Expression expression) {
        return expression instanceof Call call && call.function() instanceof ResolvedFunction function
                ? function.name()
                : "";
    }

    /** Rewrites every node bottom-up. */
    public static Expression rewrite(Expression expression, UnaryOperator<Expression> rule) {
        List<Expression> children = new ArrayList<>(expression.children());
        children.replaceAll(child -> rewrite(child, rule));
        return rule.apply(children.isEmpty() ? expression : expression.withChildren(List.copyOf(children)));
    }

    /** Replaces columns by expressions. */
    public static Expression substitute(Expression expression, Map<Column, ? extends Expression> replacements) {
        return rewrite(expression, node -> {
            Expression replacement = node instanceof Column column ? replacements.get(column) : null;
            return replacement == null ? node : replacement;
        });
    }

    /** The operands of nested ANDs, in order. Empty for TRUE. */
    public static List<Expression> conjuncts(Expression condition) {
        return operands(And.class, Literal.TRUE, List.of(condition));
    }

    /** The operands of nested ORs, in order. Empty for FALSE. */
    public static List<Expression> disjuncts(Expression condition) {
        return operands(Or.class, Literal.FALSE, List.of(condition));
    }

    public static Expression and(Collection<? extends Expression> conditions) {
        List<Expression> operands = operands(And.class, Literal.TRUE, conditions);
        return operands.size() > 1 ? new And(operands) : operands.isEmpty() ? Literal.TRUE : operands.get(0);
    }

    public static Expression or(Collection<? extends Expression> conditions) {
        List<Expression> operands = operands(Or.class, Literal.FALSE, conditions);
        return operands.size() > 1 ? new Or(operands) : operands.isEmpty() ? Literal.FALSE : operands.get(0);
    }

    /** The conditions, with nested ones of this connective flattened and its neutral element left out. */
    private static List<Expression> operands(
            Class<? extends Expression> connective, Literal neutral, Collection<? extends Expression> conditions) {
        List<Expression> operands = new ArrayList<>(conditions.size());
        for (Expression condition : conditions) {
            if (connective.isInstance(condition)) {
                operands.addAll(operands(connective, neutral, condition.children()));
            } else if (!condition.equals(neutral)) {
                operands.add(condition);
            }
        }
        return List.copyOf(operands);
    }

    private static void collectColumns(Expression expression, Set<Column> columns) {
        if (expression instanceof Column column) {
            columns.add(column);
            return;
        }
        for (Expression child : expression.children()) {
            collectColumns(child, columns);
        }
    }
}
