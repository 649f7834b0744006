package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.RankingFunction;
import dev.tenon.function.ValueFunction;
import java.io.Serializable;
import java.util.List;

/** One function over a window. */
public sealed interface WindowCall extends Serializable {
    Column column();

    /** All that the call evaluates. */
    default List<Expression> expressions() {
        if (this instanceof Aggregating over) {
            return over.aggregate().expressions();
        }
        return this instanceof Ranking ranking ? ranking.arguments() : ((Picking) this).arguments();
    }

    record Ranking(Column column, RankingFunction function, List<Expression> arguments) implements WindowCall {}

    record Aggregating(AggregateCall aggregate, WindowFrame frame) implements WindowCall {
        @Override
        public Column column() {
            return aggregate.column();
        }
    }

    /** The first argument's value in another row. With {@code ignoreNulls}, rows where that is NULL are not counted. */
    record Picking(
            Column column, ValueFunction function, List<Expression> arguments, boolean ignoreNulls, WindowFrame frame)
            implements WindowCall {}
}
