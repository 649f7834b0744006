package dev.tenon.bind.planner;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.RankingFunction;
import dev.tenon.function.ValueFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Lists;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.WindowFrame;
import dev.tenon.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** A bound call of an aggregate or window function, without its window and its output column. */
public sealed interface BoundCall {
    Type type();

    List<Expression> inputs();

    /** Whether the window's frame affects the result. */
    boolean usesFrame();

    /** This call as a window function that defines {@code column}, with {@code rewrite} applied to its inputs. */
    WindowCall toWindowCall(Column column, WindowFrame frame, UnaryOperator<Expression> rewrite);

    record Aggregate(AggregateFunction function, List<Expression> arguments, boolean distinct, Expression filter)
            implements BoundCall {
        @Override
        public Type type() {
            return function.resultType(arguments.stream().map(Expression::type).toList());
        }

        @Override
        public List<Expression> inputs() {
            return Lists.concat(arguments, List.of(filter));
        }

        @Override
        public boolean usesFrame() {
            return true;
        }

        @Override
        public WindowCall toWindowCall(Column column, WindowFrame frame, UnaryOperator<Expression> rewrite) {
            return new WindowCall.Aggregating(toAggregateCall(column, rewrite), frame);
        }

        public Aggregate map(UnaryOperator<Expression> rewrite) {
            return new Aggregate(function, arguments.stream().map(rewrite).toList(), distinct, rewrite.apply(filter));
        }

        AggregateCall toAggregateCall(Column column, UnaryOperator<Expression> rewrite) {
            Aggregate mapped = map(rewrite);
            return new AggregateCall(column, function, mapped.arguments(), distinct, mapped.filter());
        }
    }

    /** A value function, such as {@code lag} or {@code first_value}. */
    record Value(ValueFunction function, List<Expression> inputs, boolean ignoreNulls) implements BoundCall {
        @Override
        public Type type() {
            return inputs.get(0).type();
        }

        @Override
        public boolean usesFrame() {
            return function.usesFrame();
        }

        @Override
        public WindowCall toWindowCall(Column column, WindowFrame frame, UnaryOperator<Expression> rewrite) {
            return new WindowCall.Value(
                    column, function, inputs.stream().map(rewrite).toList(), ignoreNulls, frame);
        }
    }

    record Ranking(RankingFunction function, List<Expression> inputs) implements BoundCall {
        @Override
        public Type type() {
            return function.resultType();
        }

        @Override
        public boolean usesFrame() {
            return false;
        }

        @Override
        public WindowCall toWindowCall(Column column, WindowFrame frame, UnaryOperator<Expression> rewrite) {
            return new WindowCall.Ranking(
                    column, function, inputs.stream().map(rewrite).toList());
        }
    }
}
