package dev.tenon.expression;

import dev.tenon.function.Environment;
import dev.tenon.function.HigherOrderFunction;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A higher-order function together with its lambda. The body reads only its own {@code inputs}: the lambda's parameters, and then one
 * for each column of the query that it captures. The call passes those columns as arguments, so that to the optimizer it is a call like
 * any other.
 *
 * <pre>list_transform(prices, p -&gt; p * rate)   =&gt;   list_transform[#0 * #2](prices, rate)</pre>
 *
 * @param inputs the running value if it is a reduction, the element, its position, and the captured columns
 * @param hasStart whether the first value of a reduction is passed after the list
 */
public record LambdaFunction(HigherOrderFunction function, List<Column> inputs, Expression body, boolean hasStart)
        implements ScalarFunction {
    /** A call of a function with a lambda over these parameters. {@code arguments} are the list and any start. */
    public static Call call(
            HigherOrderFunction function, List<Expression> arguments, List<Column> parameters, Expression body) {
        List<Column> captured = Expressions.columnsOf(body).stream()
                .filter(column -> !parameters.contains(column))
                .toList();
        // Inputs are numbered by position, so that lambdas that are written alike are equal.
        Map<Column, Column> inputs = new LinkedHashMap<>();
        Stream.concat(parameters.stream(), captured.stream())
                .forEach(column -> inputs.put(column, new Column(-1 - inputs.size(), column.name(), column.type())));
        return new Call(
                new LambdaFunction(
                        function,
                        List.copyOf(inputs.values()),
                        Expressions.substitute(body, inputs),
                        arguments.size() > 1),
                Stream.concat(arguments.stream(), captured.stream()).toList());
    }

    public List<Column> parameters() {
        return inputs.subList(0, function == HigherOrderFunction.REDUCE ? 3 : 2);
    }

    /** The type of the list that it is applied to. */
    public Type listType() {
        return Type.list(parameters().get(parameters().size() - 2).type());
    }

    /** The position among a call's arguments of the first captured value. */
    public int firstCaptured() {
        return hasStart ? 2 : 1;
    }

    /** The body of a call's lambda, reading the call's arguments in place of the captured columns. */
    public Expression bodyOf(Call call) {
        Map<Column, Expression> captured = new HashMap<>();
        for (int input = parameters().size(); input < inputs.size(); input++) {
            captured.put(inputs.get(input), call.arguments().get(firstCaptured() + captured.size()));
        }
        return Expressions.substitute(body, captured);
    }

    @Override
    public String name() {
        return function.sqlName();
    }

    @Override
    public Type resultType() {
        return switch (function) {
            case TRANSFORM -> Type.list(body.type());
            case FILTER -> listType();
            case REDUCE -> body.type();
        };
    }

    @Override
    public boolean isDeterministic() {
        return Expressions.isDeterministic(body);
    }

    @Override
    public boolean dependsOnRowOrder() {
        return Expressions.dependsOnRowOrder(body);
    }

    @Override
    public boolean canFail() {
        return Expressions.canFail(body);
    }

    /** A captured NULL is the body's to handle. */
    @Override
    public boolean propagatesNull() {
        return false;
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        return new LambdaKernel(
                this,
                new EvaluatorCompiler(inputs, environment).compile(ConstantFolder.fold(body, environment)),
                environment);
    }
}
