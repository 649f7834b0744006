package dev.tenon.plan;

import dev.tenon.sql.tree.Hint;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A join hint whose table names have been resolved. */
public sealed interface JoinHint {
    Hint written();

    /** The tables that the hint names. */
    List<Table> tables();

    /** LEADING or JOIN_ORDER: these tables are joined before all others, in this shape. */
    record Order(Hint written, Shape shape) implements JoinHint {
        @Override
        public List<Table> tables() {
            return shape.tables();
        }
    }

    /** Demands or forbids an algorithm for each join that has one of the tables as an input. */
    record Algorithm(Hint written, List<Table> tables, JoinAlgorithm algorithm, Demand demand) implements JoinHint {
        public boolean isMetBy(JoinAlgorithm chosen) {
            return (chosen == algorithm
                            || (algorithm == JoinAlgorithm.NESTED_LOOP && chosen == JoinAlgorithm.INDEX_NESTED_LOOP))
                    != (demand == Demand.AVOID);
        }
    }

    /** Demands a distribution for the join that has the table as an input, or declares the table's hot keys in that join. */
    record Distribution(Hint written, Table table, JoinDistribution distribution, Placement.@Nullable Skew skew)
            implements JoinHint {
        @Override
        public List<Table> tables() {
            return List.of(table);
        }
    }

    enum Demand {
        USE,
        /** As USE, and the table is the build side unless the hint names the other input too. */
        BUILD_ON_TABLE,
        AVOID
    }

    /** The join tree of an order hint. */
    sealed interface Shape {
        /** The leaves, from left to right. */
        List<Table> tables();

        /** Calls the function for this kind of shape. */
        <R> R match(Function<Table, R> onTable, Function<Pair, R> onPair);
    }

    /** An item of FROM, identified by the table references within it. */
    record Table(String name, Set<Alias> reads) implements Shape {
        @Override
        public List<Table> tables() {
            return List.of(this);
        }

        @Override
        public <R> R match(Function<Table, R> onTable, Function<Pair, R> onPair) {
            return onTable.apply(this);
        }
    }

    /** A join of two shapes. */
    record Pair(Shape probe, Shape build) implements Shape {
        @Override
        public List<Table> tables() {
            return Stream.concat(probe.tables().stream(), build.tables().stream())
                    .toList();
        }

        @Override
        public <R> R match(Function<Table, R> onTable, Function<Pair, R> onPair) {
            return onPair.apply(this);
        }
    }
}
