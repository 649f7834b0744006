package dev.tenon.advice.analysis;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SourceMap;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.ParsedQuery;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SourceSpans;
import dev.tenon.sql.tree.SqlExpression;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The text of a query, with the mapping from its syntax nodes to bound expressions and plans. Nodes that come from a
 * view have no text.
 */
public record QueryText(ParsedQuery parsed, SourceMap sourceMap) {
    /** An equality in the text, with its operands in the order that the caller asked for. */
    public record Equality(SqlExpression.Comparison comparison, SqlExpression one, SqlExpression other) {}

    public boolean has(Object node) {
        return parsed.spans().of(node).isPresent();
    }

    public SourceSpans.Span span(Object node) {
        return parsed.spans().of(node).orElseThrow();
    }

    public String text(Object node) {
        SourceSpans.Span span = span(node);
        return parsed.text().substring(span.start(), span.end());
    }

    /** The expression's text, parenthesized if necessary to be an operand of AND. */
    public String conjunct(SqlExpression expression) {
        return expression instanceof SqlExpression.Disjunction
                        && !parsed.spans().isParenthesized(expression)
                ? "(" + text(expression) + ")"
                : text(expression);
    }

    /** The expression's text, parenthesized if necessary to be an operand of any operator. */
    public String operand(SqlExpression expression) {
        boolean atom = expression instanceof SqlExpression.ColumnReference
                || expression instanceof SqlExpression.FunctionCall
                || expression instanceof SqlExpression.IntervalLiteral
                || (expression instanceof SqlExpression.Constant
                        && !text(expression).startsWith("-"));
        return atom || parsed.spans().isParenthesized(expression) ? text(expression) : "(" + text(expression) + ")";
    }

    public <T extends SqlExpression> List<T> expressions(Class<T> kind) {
        return sourceMap.expressions().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(this::has)
                .toList();
    }

    /** The SELECTs that have a FROM clause. */
    public List<QueryBody.Select> selects() {
        return Lists.filter(sourceMap.selects(), this::has);
    }

    public Set<Column> columns(SqlExpression expression) {
        return sourceMap.valueOf(expression).map(Expressions::columnsOf).orElse(Set.of());
    }

    /** The column names in the expression's text, including those in subqueries, which its bound value omits. */
    public List<SqlExpression.ColumnReference> namesWithin(SqlExpression expression) {
        return Lists.filter(expressions(SqlExpression.ColumnReference.class), name -> isWithin(name, expression));
    }

    /** Whether the expression reads the table's columns directly, and not through a derived table. */
    public boolean readsDirectly(SqlExpression expression, TableReference reference) {
        Set<Column> read = columns(expression);
        return reference.item() != null
                && !read.isEmpty()
                && reference.columns().containsAll(read)
                && sourceMap.items().stream()
                        .allMatch(item -> !(item instanceof FromItem.Derived derived)
                                || Collections.disjoint(sourceMap.rowsOf(item).columns(), read)
                                || (has(derived.query()) && isWithin(expression, derived.query())));
    }

    private boolean isWithin(Object part, Object whole) {
        return span(part).start() >= span(whole).start()
                && span(part).end() <= span(whole).end();
    }

    /** The expressions in the text that bind to this value. */
    public List<SqlExpression> occurrencesOf(Expression value) {
        return Lists.filter(
                expressions(SqlExpression.class),
                expression ->
                        sourceMap.valueOf(expression).filter(value::equals).isPresent());
    }

    /** The first equality whose operands pass the two tests. */
    public Optional<Equality> findEquality(Predicate<SqlExpression> one, Predicate<SqlExpression> other) {
        return expressions(SqlExpression.Comparison.class).stream()
                .filter(compare -> compare.operator() == Comparison.Operator.EQUAL
                        || compare.operator() == Comparison.Operator.NOT_DISTINCT)
                .flatMap(compare -> Stream.of(
                        new Equality(compare, compare.left(), compare.right()),
                        new Equality(compare, compare.right(), compare.left())))
                .filter(equality -> has(equality.one())
                        && has(equality.other())
                        && one.test(equality.one())
                        && other.test(equality.other()))
                .findFirst();
    }

    public static List<SqlExpression> conjuncts(@Nullable SqlExpression condition) {
        if (condition instanceof SqlExpression.Conjunction all) {
            return all.operands().stream()
                    .flatMap(expression -> conjuncts(expression).stream())
                    .toList();
        }
        return Stream.ofNullable(condition).toList();
    }

    /** The FROM item and, if it is a join, all items nested in it. */
    public static List<FromItem> parts(@Nullable FromItem item) {
        return item instanceof FromItem.Join join
                ? Stream.of(parts(join.left()), parts(join.right()), List.of(item))
                        .flatMap(List::stream)
                        .toList()
                : Stream.ofNullable(item).toList();
    }
}
