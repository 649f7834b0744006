package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import dev.tenon.expression.Comparison;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression as typed. Negated forms such as {@code NOT IN} are a {@link Negation} of the plain form. */
public sealed interface Term {
    /** Where an error about this term points: at its operator if it has one, else at its start. */
    Position position();

    /** A value that is written out, or given as a parameter. */
    sealed interface Constant extends Term {}

    /** A test, or a combination of tests. */
    sealed interface Predicate extends Term {}

    record NullValue(Position position) implements Constant {}

    record BooleanValue(boolean value, Position position) implements Constant {}

    /**
     * The digits, with any sign, point and exponent.
     *
     * @param unit the word after it if that is a unit of time, which is read as an alias
     */
    record NumberValue(String text, @Nullable String unit, Position position) implements Constant {
        public NumberValue(String text, Position position) {
            this(text, null, position);
        }
    }

    record StringValue(String value, Position position) implements Constant {}

    /** A {@code ?}; they are numbered from 0 in the order of the text. */
    record Parameter(int index, Position position) implements Constant {}

    /** {@code column}, {@code table.column} or {@code schema.table.column}. A field of a nested object adds further parts. */
    record ColumnName(List<Name> parts) implements Term {
        public Name column() {
            return parts.get(parts.size() - 1);
        }

        public List<Name> qualifier() {
            return parts.subList(0, parts.size() - 1);
        }

        @Override
        public Position position() {
            return parts.get(0).position();
        }
    }

    /** Arithmetic, {@code ||} or LIKE, under the name of the function that computes it. */
    record Operation(String function, List<Term> operands, Position position) implements Term {}

    /** A call of a scalar, aggregate or window function. {@code star} is the argument of {@code count(*)}. */
    record FunctionCall(
            Name name,
            List<Term> arguments,
            List<SortItem> order,
            boolean star,
            boolean distinct,
            boolean ignoreNulls,
            @Nullable Term filter,
            @Nullable WindowSpecification window)
            implements Term {
        public FunctionCall(String name, List<Term> arguments, Position position) {
            this(new Name(name, false, position), arguments, List.of(), false, false, false, null, null);
        }

        /** Whether it has only its arguments. */
        public boolean isPlain() {
            return order.isEmpty() && !star && !distinct && !ignoreNulls && filter == null && window == null;
        }

        @Override
        public Position position() {
            return name.position();
        }
    }

    record Conjunction(List<Term> terms, Position position) implements Predicate {}

    record Disjunction(List<Term> terms, Position position) implements Predicate {}

    record Negation(Term operand, Position position) implements Predicate {}

    record Compare(Comparison.Operator operator, Term left, Term right, Position position) implements Predicate {}

    record NullTest(Term operand, Position position) implements Predicate {}

    /** {@code IS TRUE} or {@code IS FALSE}. */
    record TruthTest(Term operand, boolean truth, Position position) implements Predicate {}

    record Between(Term operand, Term low, Term high, Position position) implements Predicate {}

    record InValues(Term operand, List<Term> candidates, Position position) implements Predicate {}

    /** {@code operand operator ANY (query)}. IN is {@code = ANY}, and ALL is the negation of the opposite ANY. */
    record AnyRow(Term operand, Comparison.Operator operator, Subquery subquery, Position position)
            implements Predicate {}

    record Exists(Subquery subquery, Position position) implements Predicate {}

    /** A query in the place of a value; {@code text} is the query as typed. */
    record Subquery(Query query, String text, Position position) implements Term {}

    /** {@code (a, b)}. */
    record Row(List<Term> fields, Position position) implements Term {}

    /** With a {@code subject}, each branch's test is a value to compare it with. */
    record Conditional(
            @Nullable Term subject,
            List<Branch> branches,
            @Nullable Term otherwise,
            Position position) implements Term {}

    record Branch(Term test, Term result) {}

    /** {@code DATE '2024-01-31'} and the like. */
    record TypedValue(Type type, String text, Position position) implements Constant {}

    /** CAST, TRY_CAST or {@code ::}. */
    record Conversion(Term operand, Type type, boolean orNull, Position position) implements Term {}

    /** {@code INTERVAL amount unit}; the unit is singular and in lower case. */
    record IntervalValue(Term amount, String unit, Position position) implements Term {}

    /** {@code [a, b]}, which only options take. */
    record ListValue(List<Term> elements, Position position) implements Term {}

    /** <code>{key: value}</code>, which only options take. */
    record StructValue(List<Argument> entries, Position position) implements Term {}
}
