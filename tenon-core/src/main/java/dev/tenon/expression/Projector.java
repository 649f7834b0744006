package dev.tenon.expression;

import dev.tenon.function.Environment;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Evaluates a list of expressions over each batch. Not thread-safe.
 *
 * <p>Each step appends one column to the batch: first the common subexpressions, then the expressions themselves. A
 * bare column needs no step, and so passes through without being gathered.
 */
public final class Projector {
    private final List<Type> types;
    private final List<Evaluator> steps = new ArrayList<>();
    private final int[] inputs;
    private final int[] outputs;

    /** {@code layout} lists the columns of the input batches in order. */
    public Projector(List<? extends Expression> expressions, List<Column> layout, Environment environment) {
        types = expressions.stream().map(Expression::type).toList();
        inputs = IntStream.range(0, layout.size()).toArray();
        outputs = new int[expressions.size()];
        EvaluatorCompiler compiler = new EvaluatorCompiler(layout, environment);
        for (Expression shared : commonSubexpressions(expressions)) {
            addStep(shared, compiler);
        }
        for (int index = 0; index < outputs.length; index++) {
            Expression expression = expressions.get(index);
            boolean isReady = expression instanceof Column || compiler.isAvailable(expression);
            outputs[index] = isReady ? compiler.positionOf(expression) : addStep(expression, compiler);
        }
    }

    /** One column for each expression. The result borrows from the input and the scratch. */
    public Batch project(Batch input, Scratch scratch) {
        if (steps.isEmpty()) {
            return input.project(outputs);
        }
        if (input.size() == 0) {
            return Batch.of(
                    0, types.stream().map(type -> Vectors.of(type, List.of())).toList());
        }
        Batch batch = input.columnCount() == inputs.length ? input : input.project(inputs);
        for (Evaluator step : steps) {
            batch = batch.appendColumns(Batch.of(batch.size(), List.of(step.evaluate(batch, scratch))));
        }
        return batch.project(outputs);
    }

    /** Returns the position of the new column. */
    private int addStep(Expression expression, EvaluatorCompiler compiler) {
        steps.add(compiler.compile(expression));
        compiler.append(expression);
        return inputs.length + steps.size() - 1;
    }

    /** The subexpressions that are evaluated more than once for every row, innermost first. */
    private static List<Expression> commonSubexpressions(List<? extends Expression> expressions) {
        Map<Expression, Integer> uses = new LinkedHashMap<>();
        expressions.forEach(expression -> countUses(expression, uses));
        return uses.keySet().stream()
                .filter(node -> uses.getOrDefault(node, 0) > 1 && Expressions.isDeterministic(node))
                .toList();
    }

    private static void countUses(Expression expression, Map<Expression, Integer> uses) {
        List<Expression> children = expression.children();
        if (children.isEmpty()) {
            return;
        }
        if (!uses.containsKey(expression)) {
            // A later child must not be hoisted: it could fail on a row that never reaches it.
            boolean shortCircuits = NodeProperties.of(expression).shortCircuits();
            for (Expression child : shortCircuits ? children.subList(0, 1) : children) {
                countUses(child, uses);
            }
        }
        uses.merge(expression, 1, Integer::sum);
    }
}
