package dev.tenon.sql;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Comparison;
import dev.tenon.function.FrameClause;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.PredicateVisitor;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.SqlExpressionVisitor;
import dev.tenon.sql.tree.WindowSpecification;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Formats an expression in a canonical form. The text names a result column that has no alias, and matches GROUP BY and
 * ORDER BY expressions to select items.
 */
public final class ExpressionFormatter implements SqlExpressionVisitor<String>, PredicateVisitor<String> {
    private static final ExpressionFormatter INSTANCE = new ExpressionFormatter();

    private ExpressionFormatter() {}

    public static String of(SqlExpression expression) {
        return expression.accept(INSTANCE);
    }

    @Override
    public String visitNullLiteral(SqlExpression.NullLiteral literal) {
        return "NULL";
    }

    @Override
    public String visitBooleanLiteral(SqlExpression.BooleanLiteral literal) {
        return String.valueOf(literal.value());
    }

    @Override
    public String visitNumberLiteral(SqlExpression.NumberLiteral literal) {
        return literal.text();
    }

    @Override
    public String visitStringLiteral(SqlExpression.StringLiteral literal) {
        return quoted(literal.value());
    }

    @Override
    public String visitTypedLiteral(SqlExpression.TypedLiteral literal) {
        return "CAST(" + quoted(literal.text()) + " AS " + literal.type() + ")";
    }

    @Override
    public String visitIntervalLiteral(SqlExpression.IntervalLiteral literal) {
        return "INTERVAL " + of(literal.amount()) + " " + literal.unit().toUpperCase(Locale.ROOT);
    }

    @Override
    public String visitListLiteral(SqlExpression.ListLiteral literal) {
        return "[" + joined(literal.elements(), ", ") + "]";
    }

    @Override
    public String visitStructLiteral(SqlExpression.StructLiteral literal) {
        return literal.entries().stream()
                .map(entry -> quoted(requireNonNull(entry.name()).text()) + ": " + of(entry.value()))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    @Override
    public String visitSubscript(SqlExpression.Subscript subscript) {
        return of(subscript.operand()) + "[" + of(subscript.index()) + "]";
    }

    @Override
    public String visitSlice(SqlExpression.Slice slice) {
        return Stream.of(slice.from(), slice.to(), slice.step())
                .limit(slice.step() == null ? 2 : 3)
                .map(part -> part == null ? "" : of(part))
                .collect(Collectors.joining(":", of(slice.operand()) + "[", "]"));
    }

    @Override
    public String visitFieldAccess(SqlExpression.FieldAccess access) {
        return of(access.operand()) + "." + access.field().text();
    }

    @Override
    public String visitLambda(SqlExpression.Lambda lambda) {
        return lambda.parameters().stream().map(Name::text).collect(Collectors.joining(", ", "lambda ", ": "))
                + of(lambda.body());
    }

    @Override
    public String visitNamedArgument(SqlExpression.NamedArgument argument) {
        return argument.name().text() + " := " + of(argument.value());
    }

    @Override
    public String visitArraySubquery(SqlExpression.ArraySubquery array) {
        return "ARRAY" + of(array.subquery());
    }

    @Override
    public String visitAllColumns(SqlExpression.AllColumns all) {
        return "ALL";
    }

    @Override
    public String visitListComparison(SqlExpression.ListComparison any) {
        return "(" + of(any.operand()) + " " + symbol(any.operator()) + " ANY(" + of(any.list()) + "))";
    }

    @Override
    public String visitParameter(SqlExpression.Parameter parameter) {
        return "$" + (parameter.index() + 1);
    }

    @Override
    public String visitColumnReference(SqlExpression.ColumnReference reference) {
        return Name.dotted(reference.parts());
    }

    @Override
    public String visitOperatorCall(SqlExpression.OperatorCall call) {
        return operation(call.function().toUpperCase(Locale.ROOT), call.operands());
    }

    @Override
    public String visitFunctionCall(SqlExpression.FunctionCall call) {
        StringBuilder text = new StringBuilder(call.name().lowerCase());
        text.append(call.star() ? "_star(" : "(").append(call.distinct() ? "DISTINCT " : "");
        text.append(joined(call.arguments(), ", "))
                .append(call.order().isEmpty() ? "" : " " + order(call.order()))
                .append(call.ignoreNulls() ? " IGNORE NULLS)" : ")");
        Optional.ofNullable(call.filter()).ifPresent(filter -> text.append(" FILTER (WHERE " + of(filter) + ")"));
        Optional.ofNullable(call.window()).ifPresent(window -> text.append(" OVER (" + window(window) + ")"));
        return text.toString();
    }

    @Override
    public String visitCast(SqlExpression.Cast cast) {
        return (cast.orNull() ? "TRY_CAST(" : "CAST(") + of(cast.operand()) + " AS " + cast.type() + ")";
    }

    @Override
    public String visitCase(SqlExpression.Case caseExpression) {
        StringBuilder text = new StringBuilder("CASE");
        Optional.ofNullable(caseExpression.subject())
                .ifPresent(subject -> text.append(' ').append(of(subject)));
        for (SqlExpression.WhenClause branch : caseExpression.branches()) {
            text.append(" WHEN ").append(of(branch.test())).append(" THEN ").append(of(branch.result()));
        }
        Optional.ofNullable(caseExpression.otherwise())
                .ifPresent(otherwise -> text.append(" ELSE ").append(of(otherwise)));
        return text.append(" END").toString();
    }

    @Override
    public String visitSubquery(SqlExpression.Subquery subquery) {
        return "(" + subquery.text() + ")";
    }

    @Override
    public String visitRow(SqlExpression.Row row) {
        return "(" + joined(row.fields(), ", ") + ")";
    }

    @Override
    public String visitPredicate(SqlExpression.Predicate predicate) {
        return predicate.accept((PredicateVisitor<String>) this);
    }

    @Override
    public String visitConjunction(SqlExpression.Conjunction and) {
        return "(" + joined(and.operands(), " AND ") + ")";
    }

    @Override
    public String visitDisjunction(SqlExpression.Disjunction or) {
        return "(" + joined(or.operands(), " OR ") + ")";
    }

    @Override
    public String visitNegation(SqlExpression.Negation not) {
        return not.operand() instanceof SqlExpression.NullTest test
                ? "(" + of(test.operand()) + " IS NOT NULL)"
                : "(NOT " + of(not.operand()) + ")";
    }

    @Override
    public String visitComparison(SqlExpression.Comparison comparison) {
        return operation(symbol(comparison.operator()), List.of(comparison.left(), comparison.right()));
    }

    @Override
    public String visitNullTest(SqlExpression.NullTest test) {
        return "(" + of(test.operand()) + " IS NULL)";
    }

    @Override
    public String visitBooleanTest(SqlExpression.BooleanTest test) {
        return "(" + of(test.operand()) + (test.truth() ? " IS TRUE)" : " IS FALSE)");
    }

    @Override
    public String visitBetween(SqlExpression.Between between) {
        return "(" + of(between.operand()) + " BETWEEN " + of(between.low()) + " AND " + of(between.high()) + ")";
    }

    @Override
    public String visitInList(SqlExpression.InList in) {
        return "(" + of(in.operand()) + " IN (" + joined(in.candidates(), ", ") + "))";
    }

    @Override
    public String visitQuantifiedComparison(SqlExpression.QuantifiedComparison any) {
        return "(" + of(any.operand()) + " " + symbol(any.operator()) + " ANY" + of(any.subquery()) + ")";
    }

    @Override
    public String visitExists(SqlExpression.Exists exists) {
        return "EXISTS" + of(exists.subquery());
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
                .map(frame ->
                        FrameClause.format(frame.unit(), bound(frame.start()), bound(frame.end()), frame.exclusion()))
                .ifPresent(parts::add);
        return String.join(" ", parts);
    }

    private static String order(List<SortItem> items) {
        return items.stream()
                .map(item -> of(item.expression())
                        + (item.descending() ? " DESC" : "")
                        + (item.nullsFirst() ? " NULLS FIRST" : ""))
                .collect(Collectors.joining(", ", "ORDER BY ", ""));
    }

    private static String bound(WindowSpecification.Bound bound) {
        SqlExpression offset = bound.offset();
        return FrameClause.formatBound(bound.edge(), offset == null ? "" : of(offset));
    }

    private static String joined(List<SqlExpression> expressions, String separator) {
        List<String> texts = new ArrayList<>();
        for (SqlExpression expression : expressions) {
            texts.add(of(expression));
        }
        return String.join(separator, texts);
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
