package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar expression as parsed, before names and types are resolved. Negated forms such as {@code NOT IN} are a {@link
 * Negation} of the plain form.
 */
public sealed interface SqlExpression {
    /** The position that errors report: that of the operator if there is one, else the start of the expression. */
    Position position();

    <R> R accept(SqlExpressionVisitor<R> visitor);

    /** A literal or a parameter. */
    sealed interface Constant extends SqlExpression {}

    /** A comparison or other test, or a logical combination of them. */
    sealed interface Predicate extends SqlExpression {
        <R> R accept(PredicateVisitor<R> visitor);

        @Override
        default <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitPredicate(this);
        }
    }

    record NullLiteral(Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitNullLiteral(this);
        }
    }

    record BooleanLiteral(boolean value, Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitBooleanLiteral(this);
        }
    }

    /**
     * A numeric literal.
     *
     * @param text the digits, with any sign, decimal point and exponent
     * @param unit the next word if it is a time unit, as in {@code 1 month}, where it parses as an alias
     */
    record NumberLiteral(String text, @Nullable String unit, Position position) implements Constant {
        public NumberLiteral(String text, Position position) {
            this(text, null, position);
        }

        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitNumberLiteral(this);
        }
    }

    record StringLiteral(String value, Position position) implements Constant {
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
    record ColumnReference(List<Name> parts) implements SqlExpression {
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

    /** An arithmetic operator, {@code ||} or LIKE, under the name of the function that implements it. */
    record OperatorCall(String function, List<SqlExpression> operands, Position position) implements SqlExpression {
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

        /** Whether the call has no {@code *}, DISTINCT, ORDER BY, IGNORE NULLS, FILTER or OVER. */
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

    /** AND over two or more operands. */
    record Conjunction(List<SqlExpression> operands, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitConjunction(this);
        }
    }

    /** OR over two or more operands. */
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

    record Comparison(Operator operator, SqlExpression left, SqlExpression right, Position position)
            implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitComparison(this);
        }
    }

    /** {@code IS NULL}. */
    record NullTest(SqlExpression operand, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitNullTest(this);
        }
    }

    /** {@code IS TRUE} or {@code IS FALSE}. */
    record BooleanTest(SqlExpression operand, boolean truth, Position position) implements Predicate {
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

    /** {@code operand IN (a, b, ...)}. */
    record InList(SqlExpression operand, List<SqlExpression> candidates, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitInList(this);
        }
    }

    /**
     * A quantified comparison, {@code operand operator ANY (query)}. IN is {@code = ANY}, and ALL is the negation of
     * ANY with the negated operator.
     */
    record QuantifiedComparison(SqlExpression operand, Operator operator, Subquery subquery, Position position)
            implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitQuantifiedComparison(this);
        }
    }

    /** {@code operand operator ANY (list)}. ALL is its negation with the negated operator. */
    record ListComparison(SqlExpression operand, Operator operator, SqlExpression list, Position position)
            implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitListComparison(this);
        }
    }

    record Exists(Subquery subquery, Position position) implements Predicate {
        @Override
        public <R> R accept(PredicateVisitor<R> visitor) {
            return visitor.visitExists(this);
        }
    }

    /** A subquery used as an expression. {@code text} is the query as written. */
    record Subquery(Query query, String text, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitSubquery(this);
        }
    }

    /** {@code operand[index]}. */
    record Subscript(SqlExpression operand, SqlExpression index, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitSubscript(this);
        }
    }

    /** {@code operand[from:to:step]}. */
    record Slice(
            SqlExpression operand,
            @Nullable SqlExpression from,
            @Nullable SqlExpression to,
            @Nullable SqlExpression step,
            Position position)
            implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitSlice(this);
        }
    }

    /** {@code operand.field}, where the operand is more than a name. */
    record FieldAccess(SqlExpression operand, Name field) implements SqlExpression {
        @Override
        public Position position() {
            return field.position();
        }

        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitFieldAccess(this);
        }
    }

    /** {@code (x, i) -> body}, as the argument of a call. */
    record Lambda(List<Name> parameters, SqlExpression body, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitLambda(this);
        }
    }

    /** {@code name := value}, as the argument of a call. */
    record NamedArgument(Name name, SqlExpression value) implements SqlExpression {
        @Override
        public Position position() {
            return name.position();
        }

        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitNamedArgument(this);
        }
    }

    /** {@code ARRAY(query)}. */
    record ArraySubquery(Subquery subquery, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitArraySubquery(this);
        }
    }

    /** The ALL of {@code ORDER BY ALL}. */
    record AllColumns(Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitAllColumns(this);
        }
    }

    /** A row constructor: {@code (a, b)}. */
    record Row(List<SqlExpression> fields, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitRow(this);
        }
    }

    /**
     * CASE. With a {@code subject} it is a simple CASE, and each branch's test is a value to compare the subject with.
     */
    record Case(
            @Nullable SqlExpression subject,
            List<WhenClause> branches,
            @Nullable SqlExpression otherwise,
            Position position)
            implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitCase(this);
        }
    }

    record WhenClause(SqlExpression test, SqlExpression result) {}

    /** A typed literal such as {@code DATE '2024-01-31'}. */
    record TypedLiteral(Type type, String text, Position position) implements Constant {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitTypedLiteral(this);
        }
    }

    /** CAST, TRY_CAST or {@code ::}. */
    record Cast(SqlExpression operand, Type type, boolean orNull, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitCast(this);
        }
    }

    /** {@code INTERVAL amount unit}; the unit is singular and in lower case. */
    record IntervalLiteral(SqlExpression amount, String unit, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitIntervalLiteral(this);
        }
    }

    /** {@code [a, b]}. */
    record ListLiteral(List<SqlExpression> elements, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitListLiteral(this);
        }
    }

    /** <code>{key: value}</code>. */
    record StructLiteral(List<Argument> entries, Position position) implements SqlExpression {
        @Override
        public <R> R accept(SqlExpressionVisitor<R> visitor) {
            return visitor.visitStructLiteral(this);
        }
    }
}
