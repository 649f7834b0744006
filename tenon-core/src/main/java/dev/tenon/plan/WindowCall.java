package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.RankingFunction;
import dev.tenon.function.ValueFunction;
import java.io.Serializable;
import java.util.List;

/** A call of a window function. */
public sealed interface WindowCall extends Serializable {
    Column column();

    /** The expressions that the call evaluates. */
    List<Expression> expressions();

    <R> R accept(Visitor<R> visitor);

    /** For code that must handle every kind of call. */
    interface Visitor<R> {
        R visitRanking(Ranking call);

        R visitAggregating(Aggregating call);

        R visitValue(Value call);
    }

    /** A ranking function, such as {@code rank} or {@code ntile}. */
    record Ranking(Column column, RankingFunction function, List<Expression> arguments) implements WindowCall {
        @Override
        public List<Expression> expressions() {
            return arguments;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitRanking(this);
        }
    }

    /** An aggregate over a frame. */
    record Aggregating(AggregateCall aggregate, WindowFrame frame) implements WindowCall {
        @Override
        public Column column() {
            return aggregate.column();
        }

        @Override
        public List<Expression> expressions() {
            return aggregate.expressions();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitAggregating(this);
        }
    }

    /** A value function, such as {@code lag}: its first argument in another row. {@code ignoreNulls} skips rows where that is NULL. */
    record Value(
            Column column, ValueFunction function, List<Expression> arguments, boolean ignoreNulls, WindowFrame frame)
            implements WindowCall {
        @Override
        public List<Expression> expressions() {
            return arguments;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitValue(this);
        }
    }
}
