package dev.tenon.expression;

import dev.tenon.error.TenonException;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Binary;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Constant folding: evaluates constant subexpressions at planning time, and simplifies AND, OR, CASE and COALESCE
 * around them.
 */
public final class ConstantFolder {
    private static final Batch ONE_ROW = Batch.of(1, List.of());

    /** The functions that can run long on short constants, or build long strings from them. */
    private static final Pattern COSTLY = Pattern.compile("regexp_.*|i?like|repeat|[lr]pad|range|generate_series");

    /** A constant that takes more to compute is left for execution, where it counts against {@code memory_limit}. */
    private static final long MAX_FOLDED_BYTES = Runtime.getRuntime().maxMemory() / 64;

    /** A plan's literals do not count against {@code memory_limit}, so folding adds only this much to one statement. */
    private static final long MAX_ADDED_BYTES = 2 * MAX_FOLDED_BYTES;

    /** A constant that takes no more than this beyond its operands is folded however much was added before. */
    private static final long ALWAYS_FOLDED_BYTES = 1 << 10;

    /** The most that a constant may take if its value is needed before execution. It is copied a few times afterwards. */
    private static final long MAX_EVALUATED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private ConstantFolder() {}

    /**
     * Returns an equivalent expression. A constant subexpression that fails stays unfolded, and so fails only if a row
     * reaches it.
     */
    public static Expression fold(Expression expression, Environment environment) {
        return forStatement(environment).apply(expression);
    }

    /** {@link #fold} for all the expressions of one statement, which share one limit on the strings that it builds. */
    public static UnaryOperator<Expression> forStatement(Environment environment) {
        NodeFolder folder = new NodeFolder(environment);
        return expression -> Expressions.rewrite(expression, node -> node.accept(folder));
    }

    /** The value of an expression that reads no column. */
    public static Literal evaluate(Expression expression, Environment environment) {
        return evaluate(expression, environment, MAX_EVALUATED_BYTES);
    }

    private static Literal evaluate(Expression expression, Environment environment, long maxBytes) {
        if (expression instanceof Literal literal) {
            return literal;
        }
        Vector value = new EvaluatorCompiler(List.of(), environment)
                .compile(expression)
                .evaluate(ONE_ROW, ScratchLimit.newScratch(maxBytes));
        return new Literal(expression.type(), Vectors.get(expression.type(), value, 0));
    }

    /**
     * Evaluates an expression that depends on no row, statement or time zone, and returns any other unchanged. This
     * cannot be cancelled, so costly calls are left for {@link #fold}.
     */
    static Expression foldIfContextFree(Expression expression) {
        boolean isDeferred = Expressions.anyNode(
                expression,
                node -> node instanceof Column
                        || node.type().contains(Type::hasTimeZone)
                        || (node instanceof Call call
                                && (call.arguments().isEmpty()
                                        || call.function() instanceof LambdaFunction
                                        || COSTLY.matcher(call.function().name())
                                                .matches())));
        return isDeferred ? expression : tryEvaluate(expression, Casts.UTC_ENVIRONMENT, MAX_FOLDED_BYTES);
    }

    /** Folds one node whose children are already folded. */
    private static final class NodeFolder implements Expression.Visitor<Expression> {
        private final Environment environment;
        private long addedBytes;

        NodeFolder(Environment environment) {
            this.environment = environment;
        }

        @Override
        public Expression visitColumn(Column column) {
            return column;
        }

        @Override
        public Expression visitLiteral(Literal literal) {
            return literal;
        }

        @Override
        public Expression visitParameter(Parameter parameter) {
            return parameter;
        }

        @Override
        public Expression visitCall(Call call) {
            return foldOperation(call);
        }

        @Override
        public Expression visitCast(Cast cast) {
            return foldOperation(cast);
        }

        @Override
        public Expression visitComparison(Comparison comparison) {
            Expression folded = foldOperation(comparison);
            return folded instanceof Comparison remaining ? CastUnwrapper.unwrap(remaining) : folded;
        }

        @Override
        public Expression visitAnd(And and) {
            return foldConnective(and, Literal.FALSE, Expressions.and(and.children()));
        }

        @Override
        public Expression visitOr(Or or) {
            return foldConnective(or, Literal.TRUE, Expressions.or(or.children()));
        }

        @Override
        public Expression visitNot(Not not) {
            return foldOperation(not);
        }

        @Override
        public Expression visitIsNull(IsNull isNull) {
            return foldOperation(isNull);
        }

        @Override
        public Expression visitInList(InList in) {
            return foldOperation(in);
        }

        @Override
        public Expression visitCase(Case choice) {
            return foldCase(choice);
        }

        @Override
        public Expression visitCoalesce(Coalesce coalesce) {
            return foldCoalesce(coalesce);
        }

        /** Folds a node that always evaluates all its children. */
        private Expression foldOperation(Expression node) {
            if (hasOnlyLiteralChildren(node)) {
                return evaluateWithinLimit(node);
            }
            return Expressions.propagatesNull(node) && node.children().stream().anyMatch(ConstantFolder::isNull)
                    ? Literal.nullOf(node.type())
                    : node;
        }

        private Expression evaluateWithinLimit(Expression node) {
            long operandBytes = node.children().stream()
                    .mapToLong(ConstantFolder::stringBytes)
                    .sum();
            long room = operandBytes + Math.max(ALWAYS_FOLDED_BYTES, MAX_ADDED_BYTES - addedBytes);
            Expression folded = tryEvaluate(node, environment, Math.min(MAX_FOLDED_BYTES, room));
            if (folded instanceof Literal) {
                addedBytes += stringBytes(folded) - operandBytes;
            }
            return folded;
        }

        /** {@code dominant} is the operand value that alone decides the result: FALSE for AND, TRUE for OR. */
        private Expression foldConnective(Expression node, Literal dominant, Expression flattened) {
            if (node.children().contains(dominant)) {
                return dominant;
            }
            return hasOnlyLiteralChildren(node) ? evaluate(flattened, environment) : flattened;
        }
    }

    private static Expression tryEvaluate(Expression constant, Environment environment, long maxBytes) {
        try {
            return Expressions.isDeterministic(constant) ? evaluate(constant, environment, maxBytes) : constant;
        } catch (TenonException failsOnlyIfReached) {
            return constant;
        }
    }

    private static Expression foldCase(Case choice) {
        List<Case.When> reachable = new ArrayList<>();
        Expression otherwise = choice.otherwise();
        for (Case.When when : choice.branches()) {
            if (when.condition().equals(Literal.TRUE)) {
                otherwise = when.result();
                break;
            }
            if (!(when.condition() instanceof Literal)) {
                reachable.add(when);
            }
        }
        return reachable.isEmpty() ? otherwise : new Case(List.copyOf(reachable), otherwise);
    }

    private static Expression foldCoalesce(Expression coalesce) {
        List<Expression> reachable = new ArrayList<>();
        for (Expression choice : coalesce.children()) {
            if (!isNull(choice)) {
                reachable.add(choice);
                if (choice instanceof Literal) {
                    break;
                }
            }
        }
        if (reachable.isEmpty()) {
            return Literal.nullOf(coalesce.type());
        }
        return reachable.size() == 1 ? reachable.get(0) : new Coalesce(List.copyOf(reachable));
    }

    /** About the size of a literal that is a string or bytes, and otherwise 0. */
    private static long stringBytes(Expression expression) {
        Object value = expression instanceof Literal literal ? literal.value() : null;
        return value instanceof String text
                ? text.length()
                : value instanceof Binary binary ? binary.bytes().length : 0;
    }

    private static boolean hasOnlyLiteralChildren(Expression node) {
        return node.children().stream().allMatch(Literal.class::isInstance);
    }

    private static boolean isNull(Expression expression) {
        return expression instanceof Literal literal && literal.value() == null;
    }
}
