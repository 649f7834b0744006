package dev.tenon.expression;

import dev.tenon.function.cast.Casts;

/**
 * The properties of one expression node that decide which rewrites are safe. They say nothing of the node's children.
 *
 * @param canFail whether the node raises an error for some values of its children
 * @param propagatesNull whether a NULL in any child makes the result NULL
 * @param shortCircuits whether children after the first are evaluated for only some of the rows
 */
record NodeProperties(boolean canFail, boolean propagatesNull, boolean shortCircuits) {
    private static final NodeProperties NONE = new NodeProperties(false, false, false);
    private static final NodeProperties NULL_PROPAGATING = new NodeProperties(false, true, false);
    private static final NodeProperties SHORT_CIRCUITING = new NodeProperties(false, false, true);

    private static final Expression.Visitor<NodeProperties> BY_KIND = new Expression.Visitor<>() {
        @Override
        public NodeProperties visitColumn(Column column) {
            return NONE;
        }

        @Override
        public NodeProperties visitLiteral(Literal literal) {
            return NONE;
        }

        @Override
        public NodeProperties visitParameter(Parameter parameter) {
            return NONE;
        }

        @Override
        public NodeProperties visitCall(Call call) {
            return new NodeProperties(call.function().canFail(), call.function().propagatesNull(), false);
        }

        @Override
        public NodeProperties visitCast(Cast cast) {
            return new NodeProperties(
                    !cast.orNull() && Casts.canFail(cast.input().type(), cast.type()), true, false);
        }

        @Override
        public NodeProperties visitComparison(Comparison comparison) {
            return comparison.operator().isNullSafe() ? NONE : NULL_PROPAGATING;
        }

        @Override
        public NodeProperties visitAnd(And and) {
            return SHORT_CIRCUITING;
        }

        @Override
        public NodeProperties visitOr(Or or) {
            return SHORT_CIRCUITING;
        }

        @Override
        public NodeProperties visitNot(Not not) {
            return NULL_PROPAGATING;
        }

        @Override
        public NodeProperties visitIsNull(IsNull isNull) {
            return NONE;
        }

        @Override
        public NodeProperties visitInList(InList in) {
            return NULL_PROPAGATING;
        }

        @Override
        public NodeProperties visitCase(Case choice) {
            return SHORT_CIRCUITING;
        }

        @Override
        public NodeProperties visitCoalesce(Coalesce coalesce) {
            return SHORT_CIRCUITING;
        }
    };

    static NodeProperties of(Expression node) {
        return node.accept(BY_KIND);
    }
}
