package dev.tenon.expression;

import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BOOLEAN;
import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Comparisons;
import dev.tenon.function.Environment;
import dev.tenon.function.InListKernels;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions into trees of evaluators for one input layout. Kernels are chosen here, once, and not per batch.
 */
final class EvaluatorCompiler implements Expression.Visitor<Evaluator> {
    /** The position in the input batch of each column, and of each expression that is already computed. */
    private final Map<Expression, Integer> positions = new HashMap<>();

    private final Environment environment;
    private final boolean usesDictionaryCache;
    private final FilterCompiler filters = new FilterCompiler(this);
    private int width;

    EvaluatorCompiler(List<Column> layout, Environment environment) {
        this(layout, environment, true);
    }

    private EvaluatorCompiler(List<Column> layout, Environment environment, boolean usesDictionaryCache) {
        this.environment = environment;
        this.usesDictionaryCache = usesDictionaryCache;
        layout.forEach(this::append);
    }

    /** Declares that input batches have this expression's values as one more column. */
    void append(Expression expression) {
        if (Expressions.isDeterministic(expression)) {
            positions.putIfAbsent(expression, width);
        }
        width++;
    }

    boolean isAvailable(Expression expression) {
        return positions.containsKey(expression);
    }

    int positionOf(Expression expression) {
        Integer position = positions.get(expression);
        if (position == null) {
            throw new TenonException(ErrorCode.INTERNAL, expression + " is not among the input's columns");
        }
        return position;
    }

    Filter filter(Expression condition) {
        return filters.compile(condition, false);
    }

    Evaluator compile(Expression expression) {
        if (expression instanceof Column || expression instanceof Literal) {
            return expression.accept(this);
        }
        if (isAvailable(expression)) {
            return read(expression);
        }
        Column strings = soleStringColumn(expression);
        return strings == null
                ? expression.accept(this)
                : new DictionaryEvaluator(
                        positionOf(strings),
                        expression.type(),
                        forColumn(strings).compile(expression));
    }

    /**
     * The expression's only column, if that is a string column and the result can be cached per dictionary entry; else
     * null.
     */
    @Nullable
    Column soleStringColumn(Expression expression) {
        if (!usesDictionaryCache
                || expression instanceof IsNull
                || Expressions.anyNode(
                        expression,
                        node -> node instanceof Column && node.type().storage() != Storage.BYTES)) {
            return null;
        }
        Set<Column> columns = Expressions.columnsOf(expression);
        return columns.size() == 1 && Expressions.isDeterministic(expression)
                ? columns.iterator().next()
                : null;
    }

    /** A compiler for batches that hold only this column. */
    EvaluatorCompiler forColumn(Column column) {
        return new EvaluatorCompiler(List.of(column), environment, false);
    }

    @Override
    public Evaluator visitColumn(Column column) {
        return read(column);
    }

    @Override
    public Evaluator visitLiteral(Literal literal) {
        return new ConstantEvaluator(literal);
    }

    @Override
    public Evaluator visitParameter(Parameter parameter) {
        throw new TenonException(ErrorCode.INTERNAL, "A parameter of a generic plan has no value");
    }

    @Override
    public Evaluator visitCall(Call call) {
        List<@Nullable Object> constants = new ArrayList<>();
        call.arguments()
                .forEach(argument -> constants.add(argument instanceof Literal literal ? literal.value() : null));
        ScalarFunction function = call.function();
        return call(
                function.newKernel(constants, environment), compileAll(call.arguments()), function.propagatesNull());
    }

    @Override
    public Evaluator visitCast(Cast cast) {
        Evaluator operand = compile(cast.input());
        Type from = cast.input().type();
        return (input, scratch) ->
                Casts.apply(operand.evaluate(input, scratch), from, cast.type(), cast.orNull(), environment, scratch);
    }

    @Override
    public Evaluator visitComparison(Comparison comparison) {
        return compare(comparison);
    }

    @Override
    public Evaluator visitAnd(And and) {
        return ShortCircuitEvaluators.connective(0, compileAll(and.children()));
    }

    @Override
    public Evaluator visitOr(Or or) {
        return ShortCircuitEvaluators.connective(1, compileAll(or.children()));
    }

    @Override
    public Evaluator visitNot(Not not) {
        return compile(new Comparison(Comparison.Operator.EQUAL, not.input(), Literal.FALSE));
    }

    @Override
    public Evaluator visitIsNull(IsNull isNull) {
        Evaluator operand = compile(isNull.input());
        return (input, scratch) -> nullFlags(operand.evaluate(input, scratch), scratch);
    }

    @Override
    public Evaluator visitInList(InList in) {
        if (hasNull(in)) {
            return compile(withoutNull(in));
        }
        List<Object> members = in.constants().stream()
                .map(constant -> requireNonNull(constant.value()))
                .toList();
        return call(InListKernels.of(in.input().type(), members), compileAll(in.children()), true);
    }

    @Override
    public Evaluator visitCase(Case choice) {
        return compileCase(choice);
    }

    @Override
    public Evaluator visitCoalesce(Coalesce coalesce) {
        return ShortCircuitEvaluators.coalesce(coalesce.type(), compileAll(coalesce.children()));
    }

    private Evaluator read(Expression available) {
        int position = positionOf(available);
        return (input, scratch) -> input.column(position);
    }

    private KernelCall call(Kernel kernel, List<Evaluator> operands, boolean propagatesNull) {
        return new KernelCall(kernel, operands, propagatesNull, environment.cancellation());
    }

    private KernelCall compare(Comparison comparison) {
        Comparison.Operator operator = comparison.operator();
        Type type = comparison.left().type();
        List<Evaluator> operands = compileAll(comparison.children());
        return switch (operator) {
            case EQUAL, NOT_EQUAL ->
                call(Comparisons.equal(type, operator == Comparison.Operator.NOT_EQUAL), operands, true);
            case LESS, GREATER_OR_EQUAL ->
                call(Comparisons.less(type, operator != Comparison.Operator.LESS), operands, true);
            case GREATER, LESS_OR_EQUAL ->
                call(
                        Comparisons.less(type, operator != Comparison.Operator.GREATER),
                        List.of(operands.get(1), operands.get(0)),
                        true);
            case NOT_DISTINCT, DISTINCT ->
                call(Comparisons.notDistinct(type, operator == Comparison.Operator.DISTINCT), operands, false);
        };
    }

    private Evaluator compileCase(Case choice) {
        List<Filter> conditions =
                choice.branches().stream().map(when -> filter(when.condition())).toList();
        List<Expression> results = Stream.concat(
                        choice.branches().stream().map(Case.When::result), Stream.of(choice.otherwise()))
                .toList();
        if (choice.type().storage() == Storage.BYTES && results.stream().allMatch(Literal.class::isInstance)) {
            return constantStringCase(choice.type(), conditions, results);
        }
        return ShortCircuitEvaluators.caseOf(choice.type(), conditions, compileAll(results));
    }

    /** Compiles a CASE whose results are all string literals into a choice of dictionary ids, which copies no bytes. */
    private Evaluator constantStringCase(Type type, List<Filter> conditions, List<Expression> labels) {
        VectorBuilder builder = VectorBuilder.of(type, labels.size());
        labels.forEach(label -> builder.add(((Literal) label).value()));
        BytesVector entries = BytesVector.of(builder.build(), Scratch.HEAP);
        List<Evaluator> numbers = LongStream.range(0, labels.size())
                .mapToObj(number -> compile(new Literal(BIGINT, number)))
                .toList();
        Evaluator chooser = ShortCircuitEvaluators.caseOf(BIGINT, conditions, numbers);
        return (input, scratch) -> {
            long[] chosen = ((LongVector) chooser.evaluate(input, scratch)).values();
            int[] ids = scratch.ints(input.size());
            for (int row = 0; row < input.size(); row++) {
                ids[row] = (int) chosen[row];
            }
            return DictionaryEvaluator.lookUp(entries, ids, input.size(), scratch);
        };
    }

    private List<Evaluator> compileAll(List<Expression> expressions) {
        List<Evaluator> evaluators = new ArrayList<>();
        for (Expression expression : expressions) {
            evaluators.add(compile(expression));
        }
        return evaluators;
    }

    private static boolean hasNull(InList in) {
        return in.constants().stream().anyMatch(constant -> constant.value() == null);
    }

    /** {@code x IN (1, NULL)} is {@code x IN (1) OR NULL}. */
    private static Expression withoutNull(InList in) {
        List<Literal> values = in.constants().stream()
                .filter(constant -> constant.value() != null)
                .toList();
        return new Or(List.of(new InList(in.input(), values), Literal.nullOf(BOOLEAN)));
    }

    private static Vector nullFlags(Vector values, Scratch scratch) {
        boolean[] nulls = values.nulls();
        long[] truths = scratch.longs(values.size());
        for (int row = 0; row < values.size(); row++) {
            truths[row] = nulls != null && nulls[row] ? 1 : 0;
        }
        return new LongVector(values.size(), truths, null);
    }
}
