package dev.tenon.execute.join.range;

import dev.tenon.execute.aggregate.Accumulators;
import dev.tenon.execute.aggregate.AggregateLayout;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbered nodes that each hold the aggregates of some build rows, for a {@link MergingIndex}. One thread fills them. */
final class MergedStates {
    /** For each aggregate: its accumulator and then its result, each with a NULL flag, and a share of the node's number. */
    static final int BYTES_PER_STATE = 24;

    private final List<AggregateCall> merges;
    private final IndexInput input;
    private final int nodes;
    private final AggregateLayout layout;
    private final Accumulators accumulators;
    private final Batch arguments;

    /** For a string, which is merged as its rank and never copied: the build row of each rank. */
    private final Map<Column, int[]> ranked = new HashMap<>();

    MergedStates(List<AggregateCall> merges, long nodeCount, IndexInput input) {
        this.merges = merges;
        this.input = input;
        this.nodes = Capacity.checked(nodeCount);
        input.memory().grow((long) BYTES_PER_STATE * merges.size() * nodes);
        Map<Expression, Vector> values = new HashMap<>();
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall merge : merges) {
            Column state = merge.column();
            boolean isString = state.type().storage() == Storage.BYTES;
            Column argument = isString ? new Column(state.id(), state.name(), Type.BIGINT) : state;
            values.put(argument, isString ? ranks(state) : input.column(state));
            calls.add(merge.over(argument, Literal.TRUE));
        }
        this.layout = new AggregateLayout(calls);
        this.arguments = Batch.of(input.size(), Lists.map(layout.arguments(), values::get));
        this.accumulators = layout.newAccumulators();
        accumulators.growEmpty(nodes);
    }

    /** Puts the build row {@code rows[i]} into the node {@code first + i}, for all build rows. */
    void place(int[] rows, int first) {
        input.scheduler().check();
        int[] nodeOfRow = new int[input.size()];
        for (int i = 0; i < nodeOfRow.length; i++) {
            nodeOfRow[rows[i]] = first + i;
        }
        accumulators.add(nodeOfRow, arguments);
    }

    void merge(int from, int into) {
        accumulators.combine(from, into);
    }

    /** Makes running totals of the nodes from {@code from} to just before {@code to}. */
    void accumulate(int from, int to, boolean backwards) {
        int step = backwards ? -1 : 1;
        int node = backwards ? to - 1 : from;
        for (int left = to - from - 1; left > 0; left--, node += step) {
            accumulators.combine(node, node + step);
        }
    }

    /** The nodes as rows of the build side. The columns that are no states are never read, and hold NULL once. */
    Batch rows() {
        Batch results = layout.finish(accumulators.states(Rows.ascending(nodes), nodes, Scratch.HEAP), Scratch.HEAP);
        List<Vector> columns =
                new ArrayList<>(Layouts.nullRow(input.buildLayout()).columns());
        for (int index = 0; index < merges.size(); index++) {
            Column state = merges.get(index).column();
            int[] rowOfRank = ranked.get(state);
            columns.set(
                    Layouts.position(state, input.buildLayout()),
                    rowOfRank == null
                            ? results.column(index)
                            : atRanks(input.column(state), rowOfRank, (LongVector) results.column(index)));
        }
        return Batch.of(nodes, columns);
    }

    private Vector ranks(Column state) {
        Vector strings = input.column(state);
        int[] order = SortKeys.of(List.of(new SortKey(state, false, false)), input.buildLayout())
                .in(input.rows(), Scratch.HEAP)
                .order(input.memory(), input.scheduler(), input.parallel());
        ranked.put(state, order);
        long[] ranks = new long[input.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[order[rank]] = rank;
        }
        return new LongVector(ranks.length, ranks, strings.nulls());
    }

    private Vector atRanks(Vector strings, int[] rowOfRank, LongVector ranks) {
        int[] rows = new int[nodes];
        for (int node = 0; node < nodes; node++) {
            rows[node] = ranks.isNull(node) ? Rows.NONE : rowOfRank[(int) ranks.values()[node]];
        }
        return Vectors.gatherOrNull(strings, rows, nodes, Scratch.HEAP);
    }
}
