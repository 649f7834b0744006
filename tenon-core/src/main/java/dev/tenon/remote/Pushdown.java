package dev.tenon.remote;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.And;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.InList;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.Or;
import dev.tenon.remote.RemoteColumn.Comparability;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates filters into a server's SQL. Each translation selects a superset of the filter's rows, at worst all rows. */
record Pushdown(RemoteDialect dialect, List<RemoteColumn> columns) {

    /** The conjunction of as many of the conditions as fit in one query. */
    Where of(List<Expression> conditions, Map<Column, Integer> fields) {
        Where sent = Where.ALWAYS;
        for (Expression condition : conditions) {
            Where longer = Where.all(List.of(sent, of(condition, fields)));
            sent = longer.fits() ? longer : sent;
        }
        return sent;
    }

    /** Translates {@code field IN (values)}, where NULL matches NULL. */
    Where in(int field, List<? extends @Nullable Object> values) {
        RemoteColumn column = columns.get(field);
        List<Object> sent = new ArrayList<>();
        boolean nulls = false;
        for (Object value : values) {
            nulls |= value == null;
            if (value != null && !column.codec().excludes(value, dialect)) {
                Optional<Object> parameter = column.codec().toParameter(value);
                if (parameter.isEmpty() || column.comparability() == Comparability.NONE) {
                    return Where.ALWAYS;
                }
                sent.add(parameter.get());
            }
        }
        String test = sent.size() == 1
                ? " = " + column.placeholder()
                : " IN (" + String.join(", ", Collections.nCopies(sent.size(), column.placeholder())) + ")";
        return Where.any(List.of(
                sent.isEmpty() ? Where.NEVER : new Where(column.name() + test, sent),
                nulls ? new Where(column.nullTest(), List.of()) : Where.NEVER));
    }

    /** Translates {@code <>}, {@code <}, {@code <=}, {@code >} and {@code >=}. */
    Where compare(int field, Comparison.Operator operator, Object value) {
        RemoteColumn column = columns.get(field);
        return column.comparability() != Comparability.ORDER
                ? Where.ALWAYS
                : column.codec()
                        .toParameter(value)
                        .map(sent -> new Where(column.name() + " " + operator.symbol() + " ?", List.of(sent)))
                        .orElse(Where.ALWAYS);
    }

    private Where of(Expression condition, Map<Column, Integer> fields) {
        if (condition instanceof And || condition instanceof Or) {
            List<Where> parts =
                    condition.children().stream().map(part -> of(part, fields)).toList();
            return condition instanceof And ? Where.all(parts) : Where.any(parts);
        } else if (condition instanceof Column flag) {
            return in(requireNonNull(fields.get(flag)), List.of(true));
        }
        boolean negated = condition instanceof Not;
        Expression test = negated ? condition.children().get(0) : condition;
        if (test.children().isEmpty() || !(test.children().get(0) instanceof Column column)) {
            return Where.ALWAYS;
        }
        int field = requireNonNull(fields.get(column));
        if (test instanceof IsNull && columns.get(field).codec() != Codec.OTHER) {
            return new Where(
                    negated
                            ? columns.get(field).name() + " IS NOT NULL"
                            : columns.get(field).nullTest(),
                    List.of());
        } else if (test instanceof InList list && !negated) {
            return in(
                    field,
                    list.constants().stream()
                            .map(Literal::value)
                            .filter(Objects::nonNull)
                            .toList());
        }
        return test instanceof Comparison comparison && comparison.right() instanceof Literal constant
                ? comparison(field, (negated ? comparison.negated() : comparison).operator(), constant.value())
                : Where.ALWAYS;
    }

    private Where comparison(int field, Comparison.Operator operator, @Nullable Object value) {
        if (value == null || operator == Comparison.Operator.DISTINCT) {
            return Where.ALWAYS;
        }
        return operator == Comparison.Operator.EQUAL || operator == Comparison.Operator.NOT_DISTINCT
                ? in(field, List.of(value))
                : compare(field, operator, value);
    }
}
