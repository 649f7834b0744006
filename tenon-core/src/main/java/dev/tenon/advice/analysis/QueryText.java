package dev.tenon.advice.analysis;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Lists;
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

/** The text of a query, with what its parts mean. Parts that come from a view have no text here. */
public record QueryText(ParsedQuery parsed, SourceMap sourceMap) {
    /** A comparison as typed, with its operands in the order that was asked for. */
    public record Equality(SqlExpression.Compare comparison, SqlExpression one, SqlExpression other) {}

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

    /** Its text, such that AND can stand beside it. */
    public String conjunct(SqlExpression expression) {
        return expression instanceof SqlExpression.Disjunction
                        && !parsed.spans().isEnclosed(expression)
                ? "(" + text(expression) + ")"
                : text(expression);
    }

    /** Its text, such that any operator can stand beside it. */
    public String operand(SqlExpression expression) {
        boolean atom = expression instanceof SqlExpression.ColumnName
                || expression instanceof SqlExpression.FunctionCall
                || expression instanceof SqlExpression.IntervalValue
                || (expression instanceof SqlExpression.Constant
                        && !text(expression).startsWith("-"));
        return atom || parsed.spans().isEnclosed(expression) ? text(expression) : "(" + text(expression) + ")";
    }

    public <T extends SqlExpression> List<T> expressions(Class<T> kind) {
        return sourceMap.terms().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(this::has)
                .toList();
    }

    /** Those that have a FROM. */
    public List<QueryBody.Select> selects() {
        return Lists.filter(sourceMap.selects(), this::has);
    }

    public Set<Column> columns(SqlExpression expression) {
        return sourceMap.valueOf(expression).map(Expressions::columnsOf).orElse(Set.of());
    }

    /** With those of its subqueries, which its value does not show. */
    public List<SqlExpression.ColumnName> namesWithin(SqlExpression expression) {
        return Lists.filter(expressions(SqlExpression.ColumnName.class), name -> isWithin(name, expression));
    }

    /** Whether a term reads a table by that table's own name, and not through a subquery that passes its columns on. */
    public boolean readsDirectly(SqlExpression expression, TableReference source) {
        Set<Column> read = columns(expression);
        return source.item() != null
                && !read.isEmpty()
                && source.columns().containsAll(read)
                && sourceMap.items().stream()
                        .allMatch(item -> !(item instanceof FromItem.Derived derived)
                                || Collections.disjoint(sourceMap.rowsOf(item).columns(), read)
                                || (has(derived.query()) && isWithin(expression, derived.query())));
    }

    private boolean isWithin(Object part, Object whole) {
        return span(part).start() >= span(whole).start()
                && span(part).end() <= span(whole).end();
    }

    /** The places where the value is typed out. */
    public List<SqlExpression> occurrencesOf(Expression value) {
        return Lists.filter(
                expressions(SqlExpression.class),
                expression ->
                        sourceMap.valueOf(expression).filter(value::equals).isPresent());
    }

    /** The first equality whose operands pass the two tests. */
    public Optional<Equality> findEquality(Predicate<SqlExpression> one, Predicate<SqlExpression> other) {
        return expressions(SqlExpression.Compare.class).stream()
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
            return all.terms().stream()
                    .flatMap(expression -> conjuncts(expression).stream())
                    .toList();
        }
        return Stream.ofNullable(condition).toList();
    }

    /** The item and, if it is a join, all that it joins. */
    public static List<FromItem> parts(@Nullable FromItem item) {
        return item instanceof FromItem.Join join
                ? Stream.of(parts(join.left()), parts(join.right()), List.of(item))
                        .flatMap(List::stream)
                        .toList()
                : Stream.ofNullable(item).toList();
    }
}
