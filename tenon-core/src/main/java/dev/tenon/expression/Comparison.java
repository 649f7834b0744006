package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** A comparison of two operands of the same type. */
public record Comparison(Operator operator, Expression left, Expression right) implements Expression {
    public enum Operator {
        EQUAL("="),
        NOT_EQUAL("<>"),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">="),
        /** Null-safe equality: NULL equals NULL, and the result is never NULL. */
        NOT_DISTINCT("IS NOT DISTINCT FROM"),
        DISTINCT("IS DISTINCT FROM");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        public String symbol() {
            return symbol;
        }

        /** Whether the operator is one of {@code <}, {@code <=}, {@code >} and {@code >=}. */
        public boolean isInequality() {
            return this != mirrored();
        }
        /** Whether the operator treats NULL as a value, and so never returns NULL. */
        public boolean isNullSafe() {
            return this == NOT_DISTINCT || this == DISTINCT;
        }

        /** Whether the right operand is an upper bound of the left. */
        public boolean isUpperBound() {
            return this == LESS || this == LESS_OR_EQUAL;
        }
        /** The equivalent operator for swapped operands. */
        public Operator mirrored() {
            return switch (this) {
                case LESS -> GREATER;
                case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
                case GREATER -> LESS;
                case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
                case EQUAL, NOT_EQUAL, NOT_DISTINCT, DISTINCT -> this;
            };
        }

        public Operator negated() {
            return switch (this) {
                case EQUAL -> NOT_EQUAL;
                case NOT_EQUAL -> EQUAL;
                case LESS -> GREATER_OR_EQUAL;
                case LESS_OR_EQUAL -> GREATER;
                case GREATER -> LESS_OR_EQUAL;
                case GREATER_OR_EQUAL -> LESS;
                case NOT_DISTINCT -> DISTINCT;
                case DISTINCT -> NOT_DISTINCT;
            };
        }
    }

    /** The same condition with the operands swapped. */
    public Comparison mirrored() {
        return new Comparison(operator.mirrored(), /* left= */ right, /* right= */ left);
    }

    /** The condition that is TRUE where this one is FALSE. */
    public Comparison negated() {
        return new Comparison(operator.negated(), left, right);
    }

    @Override
    public Type type() {
        return Type.BOOLEAN;
    }

    @Override
    public List<Expression> children() {
        return List.of(left, right);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Comparison(operator, children.get(0), children.get(1));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitComparison(this);
    }
}
