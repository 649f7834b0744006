package dev.tenon.plan;

import dev.tenon.sql.tree.Hint;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A hint about joins, with its names resolved. */
public sealed interface JoinHint {
    Hint written();

    /** Some tables are joined before all others, in this shape. */
    record Order(Hint written, Shape shape) implements JoinHint {}

    /** The algorithm for the join that brings in any one of the tables. */
    record Algorithm(Hint written, List<Table> tables, JoinAlgorithm algorithm, Demand demand) implements JoinHint {
        public boolean isMetBy(JoinAlgorithm chosen) {
            return (chosen == algorithm
                            || (algorithm == JoinAlgorithm.NESTED_LOOP && chosen == JoinAlgorithm.INDEX_NESTED_LOOP))
                    != (demand == Demand.AVOID);
        }
    }

    /** The distribution for the join that brings in the table, or else the table's skew in that join. */
    record Distribution(Hint written, Table table, JoinDistribution distribution, Placement.@Nullable Skew skew)
            implements JoinHint {}

    enum Demand {
        USE,
        /** And the table is the build side, if the other input is not named too. */
        BUILD_ON_TABLE,
        AVOID
    }

    /** A tree of joins. */
    sealed interface Shape {}

    /** An item of FROM, known by the reads beneath it. */
    record Table(String name, Set<Alias> reads) implements Shape {}

    record Pair(Shape probe, Shape build) implements Shape {}
}
