package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.RankingFunction;
import java.io.Serializable;
import java.util.List;

/** One function over a window. */
public sealed interface WindowCall extends Serializable {
    Column column();

    /** All that the call evaluates. */
    default List<Expression> expressions() {
        return this instanceof Aggregating over ? over.aggregate().expressions() : ((Ranking) this).arguments();
    }

    record Ranking(Column column, RankingFunction function, List<Expression> arguments) implements WindowCall {}

    record Aggregating(AggregateCall aggregate, Frame frame) implements WindowCall {
        @Override
        public Column column() {
            return aggregate.column();
        }
    }

    /** Where the rows that an aggregate sees end. They start with the partition. */
    enum Frame {
        /** {@code ROWS ... CURRENT ROW}. */
        THROUGH_ROW,
        /** {@code RANGE ... CURRENT ROW}, the default: through the last row that ties with this one. */
        THROUGH_PEERS,
        /** {@code UNBOUNDED FOLLOWING}. */
        WHOLE_PARTITION
    }
}
