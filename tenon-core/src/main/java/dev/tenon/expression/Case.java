package dev.tenon.expression;

import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A searched CASE. A condition or result is evaluated only on the rows that reach it. */
public record Case(List<When> branches, Expression otherwise) implements Expression {
    public record When(Expression condition, Expression result) implements Serializable {}

    /** The value where the condition is true, and NULL elsewhere. */
    public static Expression orNull(Expression condition, Expression value) {
        return condition.equals(Literal.TRUE)
                ? value
                : new Case(List.of(new When(condition, value)), Literal.nullOf(value.type()));
    }

    @Override
    public Type type() {
        return otherwise.type();
    }

    @Override
    public List<Expression> children() {
        Stream<Expression> parts = branches.stream().flatMap(when -> Stream.of(when.condition(), when.result()));
        return Stream.concat(parts, Stream.of(otherwise)).toList();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        List<When> rebuilt = IntStream.range(0, branches.size())
                .mapToObj(branch -> new When(children.get(2 * branch), children.get(2 * branch + 1)))
                .toList();
        return new Case(rebuilt, children.get(children.size() - 1));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitCase(this);
    }
}
