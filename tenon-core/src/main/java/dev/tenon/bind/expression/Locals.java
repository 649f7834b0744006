package dev.tenon.bind.expression;

import dev.tenon.expression.Expression;
import dev.tenon.sql.tree.SqlExpression;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of the lambdas and the macro whose body is being bound.
 *
 * @param values by their names in lower case; each is given the resolver of the place that uses it
 * @param modifiers those of the macro's call, for the aggregates in its body
 * @param depth the number of macros that are being expanded
 */
record Locals(
        Map<String, Function<NameResolver, Expression>> values,
        @Nullable Modifiers modifiers,
        int depth) {
    static final Locals NONE = new Locals(Map.of(), null, 0);

    /** A call with DISTINCT, ORDER BY, FILTER or OVER, and the resolver for their names. */
    record Modifiers(SqlExpression.FunctionCall call, NameResolver resolver, AtomicBoolean used) {}

    Locals with(Map<String, Function<NameResolver, Expression>> more) {
        Map<String, Function<NameResolver, Expression>> all = new HashMap<>(values);
        all.putAll(more);
        return new Locals(all, modifiers, depth);
    }
}
