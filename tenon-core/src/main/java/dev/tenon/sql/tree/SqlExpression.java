package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression as typed. Negated forms such as {@code NOT IN} are a {@link Negation} of the plain form. */
public sealed interface SqlExpression {
    /** Where an error about this term points: at its operator if it has one, else at its start. */
    Position position();

    <R> R accept(SqlExpressionVisitor<R> visitor);

    /** A value that is written out, or given as a parameter. */
    sealed interface Constant extends SqlExpression {}

    /** A test, or a combination of tests. */
    sealed interface Predicate extends SqlExpression {
        <R> R accept(PredicateVisitor<R> visitor);

        @Override
        default <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitPredicate(this);
        }
    }

    record NullValue(Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitNullLiteral(this);
        }
    }

    record BooleanValue(boolean value, Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitBooleanLiteral(this);
        }
    }

    /**
     * The digits, with any sign, point and exponent.
     *
     * @param unit the word after it if that is a unit of time, which is read as an alias
     */
    record NumberValue(String text, @Nullable String unit, Position position) implements Constant {
        public NumberValue(String text, Position position) {
            this(text, null, position);
        }

        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitNumberLiteral(this);
        }
    }

    record StringValue(String value, Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitStringLiteral(this);
        }
    }

    /** A {@code ?}; they are numbered from 0 in the order of the text. */
    record Parameter(int index, Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitParameter(this);
        }
    }

    /** {@code column}, {@code table.column} or {@code schema.table.column}. A field of a nested object adds further parts. */
    record ColumnName(List<Name> parts) implements SqlExpression {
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

        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitColumnReference(this);
        }
    }

    /** Arithmetic, {@code ||} or LIKE, under the name of the function that computes it. */
    record Operation(String function, List<SqlExpression> operands, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitOperatorCall(this);
        }
    }

    /** A call of a scalar, aggregate or window function. {@code star} is the argument of {@code count(*)}. */
    record FunctionCall(
            Name name,
            List<SqlExpression> arguments,
            List<SortItem> order,
            boolean star,
            boolean distinct,
            boolean ignoreNulls,
            @Nullable SqlExpression filter,
            @Nullable WindowSpecification window)
            implements SqlExpression {
        public FunctionCall(String name, List<SqlExpression> arguments, Position position) {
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

        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitFunctionCall(this);
        }
    }

    record Conjunction(List<SqlExpression> terms, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitConjunction(this);
        }
    }

    record Disjunction(List<SqlExpression> operands, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitDisjunction(this);
        }
    }

    record Negation(SqlExpression operand, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitNegation(this);
        }
    }

    record Compare(Operator operator, SqlExpression left, SqlExpression right, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitComparison(this);
        }
    }

    record NullTest(SqlExpression operand, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitNullTest(this);
        }
    }

    /** {@code IS TRUE} or {@code IS FALSE}. */
    record TruthTest(SqlExpression operand, boolean truth, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitBooleanTest(this);
        }
    }

    record Between(SqlExpression operand, SqlExpression low, SqlExpression high, Position position)
            implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitBetween(this);
        }
    }

    record InValues(SqlExpression operand, List<SqlExpression> candidates, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitInList(this);
        }
    }

    /** {@code operand operator ANY (query)}. IN is {@code = ANY}, and ALL is the negation of the opposite ANY. */
    record AnyRow(SqlExpression operand, Operator operator, Subquery subquery, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitQuantifiedComparison(this);
        }
    }

    record Exists(Subquery subquery, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitExists(this);
        }
    }

    /** A query in the place of a value; {@code text} is the query as typed. */
    record Subquery(Query query, String text, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitSubquery(this);
        }
    }

    /** {@code (a, b)}. */
    record Row(List<SqlExpression> fields, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitRow(this);
        }
    }

    /** With a {@code subject}, each branch's test is a value to compare it with. */
    record Conditional(
            @Nullable SqlExpression subject,
            List<Branch> branches,
            @Nullable SqlExpression otherwise,
            Position position)
            implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitCase(this);
        }
    }

    record Branch(SqlExpression test, SqlExpression result) {}

    /** {@code DATE '2024-01-31'} and the like. */
    record TypedValue(Type type, String text, Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitTypedLiteral(this);
        }
    }

    /** CAST, TRY_CAST or {@code ::}. */
    record Conversion(SqlExpression operand, Type type, boolean orNull, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitCast(this);
        }
    }

    /** {@code INTERVAL amount unit}; the unit is singular and in lower case. */
    record IntervalValue(SqlExpression amount, String unit, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitIntervalLiteral(this);
        }
    }

    /** {@code [a, b]}, which only options take. */
    record ListValue(List<SqlExpression> elements, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitListLiteral(this);
        }
    }

    /** <code>{key: value}</code>, which only options take. */
    record StructValue(List<Argument> entries, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitStructLiteral(this);
        }
    }
}
