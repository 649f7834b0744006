package dev.tenon.bind.context;

import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.TypedExpressions;
import java.util.ArrayList;
import java.util.List;

/** Builds the comparisons of a statement, and records their operands before coercion for {@code InferredTypeCheck}. */
public final class ComparisonLog {
    private final List<Entry> entries = new ArrayList<>();

    /** A comparison of {@code value} with each of {@code others}. */
    public record Entry(Operator operator, Expression value, List<Expression> others) {}

    public Expression compare(Operator operator, Expression left, Expression right) {
        entries.add(new Entry(operator, left, List.of(right)));
        return TypedExpressions.compare(operator, left, right);
    }

    public Expression in(Expression value, List<Expression> candidates) {
        entries.add(new Entry(Operator.EQUAL, value, candidates));
        return TypedExpressions.in(value, candidates);
    }

    public List<Entry> entries() {
        return entries;
    }
}
