package dev.tenon.advice.analysis;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.Meanings;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.ParsedQuery;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.Spans;
import dev.tenon.sql.tree.Term;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of a query, with what its parts mean. Parts that come from a view have no text here. */
public record WrittenQuery(ParsedQuery parsed, Meanings meanings) {
    /** A comparison as typed, with its operands in the order that was asked for. */
    public record Equation(Term.Compare whole, Term one, Term other) {}

    public boolean has(Object node) {
        return parsed.spans().of(node).isPresent();
    }

    public Spans.Span span(Object node) {
        return parsed.spans().of(node).orElseThrow();
    }

    public String text(Object node) {
        Spans.Span span = span(node);
        return parsed.text().substring(span.start(), span.end());
    }

    /** Its text, such that AND can stand beside it. */
    public String conjunct(Term term) {
        return term instanceof Term.Disjunction && !parsed.spans().isEnclosed(term)
                ? "(" + text(term) + ")"
                : text(term);
    }

    /** Its text, such that any operator can stand beside it. */
    public String operand(Term term) {
        boolean atom = term instanceof Term.ColumnName
                || term instanceof Term.FunctionCall
                || term instanceof Term.IntervalValue
                || (term instanceof Term.Constant && !text(term).startsWith("-"));
        return atom || parsed.spans().isEnclosed(term) ? text(term) : "(" + text(term) + ")";
    }

    public <T extends Term> List<T> terms(Class<T> kind) {
        return meanings.terms().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(this::has)
                .toList();
    }

    /** Those that have a FROM. */
    public List<QueryBody.Select> selects() {
        return Lists.filter(meanings.selects(), this::has);
    }

    public Set<Column> columns(Term term) {
        return meanings.valueOf(term).map(Expressions::columnsOf).orElse(Set.of());
    }

    /** With those of its subqueries, which its value does not show. */
    public List<Term.ColumnName> namesWithin(Term term) {
        return Lists.filter(terms(Term.ColumnName.class), name -> isWithin(name, term));
    }

    /** Whether a term reads a table by that table's own name, and not through a subquery that passes its columns on. */
    public boolean readsDirectly(Term term, TableRead source) {
        Set<Column> read = columns(term);
        return source.item() != null
                && !read.isEmpty()
                && source.columns().containsAll(read)
                && meanings.items().stream()
                        .allMatch(item -> !(item instanceof FromItem.Derived derived)
                                || Collections.disjoint(meanings.rowsOf(item).columns(), read)
                                || (has(derived.query()) && isWithin(term, derived.query())));
    }

    private boolean isWithin(Object part, Object whole) {
        return span(part).start() >= span(whole).start()
                && span(part).end() <= span(whole).end();
    }

    /** The places where the value is typed out. */
    public List<Term> termsFor(Expression value) {
        return Lists.filter(
                terms(Term.class),
                term -> meanings.valueOf(term).filter(value::equals).isPresent());
    }

    /** The first equality whose operands pass the two tests. */
    public Optional<Equation> equation(Predicate<Term> one, Predicate<Term> other) {
        return terms(Term.Compare.class).stream()
                .filter(compare -> compare.operator() == Comparison.Operator.EQUAL
                        || compare.operator() == Comparison.Operator.NOT_DISTINCT)
                .flatMap(compare -> Stream.of(
                        new Equation(compare, compare.left(), compare.right()),
                        new Equation(compare, compare.right(), compare.left())))
                .filter(equation -> has(equation.one())
                        && has(equation.other())
                        && one.test(equation.one())
                        && other.test(equation.other()))
                .findFirst();
    }

    public static List<Term> conjuncts(@Nullable Term condition) {
        if (condition instanceof Term.Conjunction all) {
            return all.terms().stream()
                    .flatMap(term -> conjuncts(term).stream())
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
