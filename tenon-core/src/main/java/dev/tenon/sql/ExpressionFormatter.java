package dev.tenon.sql;

import dev.tenon.expression.Comparison;
import dev.tenon.function.Frames;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.WindowSpecification;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** A term written out in one fixed way: the heading of a result column that has no alias. */
public final class ExpressionFormatter {
    private ExpressionFormatter() {}

    public static String of(SqlExpression term) {
        if (term instanceof SqlExpression.ColumnName name) {
            return Name.dotted(name.parts());
        } else if (term instanceof SqlExpression.Constant constant) {
            return constant(constant);
        } else if (term instanceof SqlExpression.Predicate predicate) {
            return predicate(predicate);
        } else if (term instanceof SqlExpression.Operation operation) {
            return operation(operation.function().toUpperCase(Locale.ROOT), operation.operands());
        } else if (term instanceof SqlExpression.FunctionCall call) {
            return call(call);
        } else if (term instanceof SqlExpression.Conversion cast) {
            return (cast.orNull() ? "TRY_CAST(" : "CAST(") + of(cast.operand()) + " AS " + cast.type() + ")";
        } else if (term instanceof SqlExpression.Conditional conditional) {
            return conditional(conditional);
        } else if (term instanceof SqlExpression.IntervalValue interval) {
            return "INTERVAL " + of(interval.amount()) + " " + interval.unit().toUpperCase(Locale.ROOT);
        } else if (term instanceof SqlExpression.Subquery subquery) {
            return "(" + subquery.text() + ")";
        } else if (term instanceof SqlExpression.Row row) {
            return "(" + joined(row.fields(), ", ") + ")";
        }
        return term instanceof SqlExpression.ListValue list ? "[" + joined(list.elements(), ", ") + "]" : "{...}";
    }

    private static String constant(SqlExpression.Constant term) {
        if (term instanceof SqlExpression.NumberValue number) {
            return number.text();
        } else if (term instanceof SqlExpression.StringValue string) {
            return quoted(string.value());
        } else if (term instanceof SqlExpression.BooleanValue truth) {
            return String.valueOf(truth.value());
        } else if (term instanceof SqlExpression.TypedValue typed) {
            return "CAST(" + quoted(typed.text()) + " AS " + typed.type() + ")";
        }
        return term instanceof SqlExpression.Parameter parameter ? "$" + (parameter.index() + 1) : "NULL";
    }

    private static String predicate(SqlExpression.Predicate term) {
        if (term instanceof SqlExpression.Compare compare) {
            return operation(symbol(compare.operator()), List.of(compare.left(), compare.right()));
        } else if (term instanceof SqlExpression.Conjunction and) {
            return "(" + joined(and.terms(), " AND ") + ")";
        } else if (term instanceof SqlExpression.Disjunction or) {
            return "(" + joined(or.terms(), " OR ") + ")";
        } else if (term instanceof SqlExpression.Negation not) {
            return not.operand() instanceof SqlExpression.NullTest test
                    ? "(" + of(test.operand()) + " IS NOT NULL)"
                    : "(NOT " + of(not.operand()) + ")";
        } else if (term instanceof SqlExpression.NullTest test) {
            return "(" + of(test.operand()) + " IS NULL)";
        } else if (term instanceof SqlExpression.TruthTest test) {
            return "(" + of(test.operand()) + (test.truth() ? " IS TRUE)" : " IS FALSE)");
        } else if (term instanceof SqlExpression.Between between) {
            return "(" + of(between.operand()) + " BETWEEN " + of(between.low()) + " AND " + of(between.high()) + ")";
        } else if (term instanceof SqlExpression.InValues in) {
            return "(" + of(in.operand()) + " IN (" + joined(in.candidates(), ", ") + "))";
        } else if (term instanceof SqlExpression.AnyRow any) {
            return "(" + of(any.operand()) + " " + symbol(any.operator()) + " ANY" + of(any.subquery()) + ")";
        }
        return "EXISTS" + of(((SqlExpression.Exists) term).subquery());
    }

    private static String symbol(Comparison.Operator operator) {
        return operator == Comparison.Operator.NOT_EQUAL ? "!=" : operator.symbol();
    }

    private static String operation(String symbol, List<SqlExpression> operands) {
        if (operands.size() == 1) {
            return symbol + "(" + of(operands.get(0)) + ")";
        }
        String escape = operands.size() > 2 ? " ESCAPE " + of(operands.get(2)) : "";
        return "(" + of(operands.get(0)) + " " + symbol + " " + of(operands.get(1)) + escape + ")";
    }

    private static String call(SqlExpression.FunctionCall call) {
        StringBuilder text = new StringBuilder(call.name().lowerCase());
        text.append(call.star() ? "_star(" : "(").append(call.distinct() ? "DISTINCT " : "");
        text.append(joined(call.arguments(), ", "))
                .append(call.order().isEmpty() ? "" : " " + order(call.order()))
                .append(call.ignoreNulls() ? " IGNORE NULLS)" : ")");
        Optional.ofNullable(call.filter()).ifPresent(filter -> text.append(" FILTER (WHERE " + of(filter) + ")"));
        Optional.ofNullable(call.window()).ifPresent(window -> text.append(" OVER (" + window(window) + ")"));
        return text.toString();
    }

    private static String window(WindowSpecification window) {
        List<String> parts = new ArrayList<>();
        Optional.ofNullable(window.base()).ifPresent(base -> parts.add(base.text()));
        if (!window.partition().isEmpty()) {
            parts.add("PARTITION BY " + joined(window.partition(), ", "));
        }
        if (!window.order().isEmpty()) {
            parts.add(order(window.order()));
        }
        Optional.ofNullable(window.frame())
                .map(frame -> Frames.text(frame.unit(), bound(frame.start()), bound(frame.end()), frame.exclusion()))
                .ifPresent(parts::add);
        return String.join(" ", parts);
    }

    private static String order(List<SortItem> items) {
        return items.stream()
                .map(item -> of(item.term())
                        + (item.descending() ? " DESC" : "")
                        + (item.nullsFirst() ? " NULLS FIRST" : ""))
                .collect(Collectors.joining(", ", "ORDER BY ", ""));
    }

    private static String bound(WindowSpecification.Bound bound) {
        SqlExpression offset = bound.offset();
        return Frames.bound(bound.edge(), offset == null ? "" : of(offset));
    }

    private static String conditional(SqlExpression.Conditional term) {
        StringBuilder text = new StringBuilder("CASE");
        Optional.ofNullable(term.subject())
                .ifPresent(subject -> text.append(' ').append(of(subject)));
        for (SqlExpression.Branch branch : term.branches()) {
            text.append(" WHEN ").append(of(branch.test())).append(" THEN ").append(of(branch.result()));
        }
        Optional.ofNullable(term.otherwise())
                .ifPresent(otherwise -> text.append(" ELSE ").append(of(otherwise)));
        return text.append(" END").toString();
    }

    private static String joined(List<SqlExpression> terms, String separator) {
        List<String> texts = new ArrayList<>();
        for (SqlExpression term : terms) {
            texts.add(of(term));
        }
        return String.join(separator, texts);
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
