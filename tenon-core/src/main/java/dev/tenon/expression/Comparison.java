package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** Compares two values of one type. */
public record Comparison(Operator operator, Expression left, Expression right) implements Expression {
    public enum Operator {
        EQUAL("="),
        NOT_EQUAL("<>"),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">="),
        /** Equality that takes NULL as a value, and so is never unknown. */
        NOT_DISTINCT("IS NOT DISTINCT FROM"),
        DISTINCT("IS DISTINCT FROM");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        public String symbol() {
            return symbol;
        }

        /** Whether it is {@code <}, or one of the three like it. */
        public boolean isInequality() {
            return this != mirrored();
        }
        /** Whether the operator treats NULL as a value, and so never returns NULL. */
        public boolean isNullSafe() {
            return this == NOT_DISTINCT || this == DISTINCT;
        }

        /** Whether it keeps the left operand below the right. */
        public boolean isUpperBound() {
            return this == LESS || this == LESS_OR_EQUAL;
        }
        /** The operator that says the same with the operands swapped. */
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
