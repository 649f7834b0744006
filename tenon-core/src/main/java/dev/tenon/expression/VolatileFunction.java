package dev.tenon.expression;

import dev.tenon.function.Environment;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.type.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Identifies one occurrence of a volatile function, such as {@code random()}, in a statement. The id makes the call
 * unequal to every other, so no rewrite can merge two calls; an id that occurs twice in a plan shows that a rewrite
 * copied one.
 */
public record VolatileFunction(ScalarFunction function, int id) implements ScalarFunction {
    /** Gives a newly bound call its id, if its function is volatile. */
    public static Expression identify(Expression value, ColumnFactory ids) {
        return value instanceof Call call && !call.function().isDeterministic() && !isCall(call)
                ? new Call(new VolatileFunction(call.function(), ids.nextVolatileCall()), call.arguments())
                : value;
    }

    public static boolean isCall(Expression node) {
        return node instanceof Call call && call.function() instanceof VolatileFunction;
    }

    /** Rewrites each volatile call in an expression. */
    public static Expression rewriteCalls(Expression expression, Function<Call, Expression> rule) {
        return Expressions.rewrite(expression, node -> isCall(node) ? rule.apply((Call) node) : node);
    }

    /** Removes the ids of volatile calls, so that expressions can be compared structurally. */
    public static Expression withoutIds(Expression expression) {
        return rewriteCalls(
                expression, call -> new Call(((VolatileFunction) call.function()).function(), call.arguments()));
    }

    /** Whether any volatile call occurs more than once in the expressions. */
    public static boolean isRepeatedIn(Collection<Expression> expressions) {
        Set<ScalarFunction> seen = new HashSet<>();
        return expressions.stream()
                .anyMatch(expression ->
                        Expressions.anyNode(expression, node -> isCall(node) && !seen.add(((Call) node).function())));
    }

    @Override
    public String name() {
        return function.name();
    }

    @Override
    public Type resultType() {
        return function.resultType();
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }

    @Override
    public boolean dependsOnRowOrder() {
        return function.dependsOnRowOrder();
    }

    @Override
    public boolean canFail() {
        return function.canFail();
    }

    @Override
    public boolean propagatesNull() {
        return function.propagatesNull();
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        return function.newKernel(constants, environment);
    }
}
