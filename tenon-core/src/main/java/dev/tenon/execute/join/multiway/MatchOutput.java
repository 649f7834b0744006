package dev.tenon.execute.join.multiway;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.VariableOrder;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Duplicates;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.InputKey;
import dev.tenon.profile.Counter;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one thread's search, and turns its matches into the join's rows. A match gives a row for each combination of the rows of
 * the inputs that have a payload. Unless duplicates are counted or dropped, each of those is repeated by the match's weight.
 */
final class MatchOutput {
    private final TrieIndex index;
    private final OperatorContext context;
    private final Duplicates duplicates;
    private final SearchState state;
    private final TrieSearch search;
    private final int batchSize;

    /** The inputs that have a payload, and the variables whose values are output. The matches have a column for each. */
    private final int[] payloadInputs;

    private final int[] variables;
    private final Matches matches;

    /** Where each output column is among the payloads, the variables' keys and the weight. */
    private final int[] positions;

    private final Scratch scratch = new Scratch();
    private boolean searching;

    /** The next match to output, and how many of its rows have been. */
    private int match;

    private long matchRow;

    MatchOutput(PhysicalMultiwayJoin join, TrieIndex index, Reservation memory, OperatorContext context) {
        int inputs = join.inputs().size();
        this.index = index;
        this.context = context;
        this.duplicates = join.duplicates();
        this.state = new SearchState(index.order(), join.variables().size(), inputs, memory, context);
        this.search = new TrieSearch(join, index, state);
        this.batchSize =
                Math.min(context.batchSize(), Batch.maxRows(join.columns().size()));
        this.payloadInputs = IntStream.range(0, inputs)
                .filter(input -> !join.payloadOf(input).isEmpty())
                .toArray();
        this.variables = join.outputs().stream()
                .filter(column -> Keys.equalValuesAreIdentical(column.type()))
                .mapToInt(join::variableOf)
                .filter(variable -> variable != VariableOrder.NONE)
                .distinct()
                .toArray();
        IntStream leaves = Arrays.stream(payloadInputs)
                .map(input -> state.slot(input, VariableOrder.last(index.order().variablesOf(input))));
        this.matches =
                new Matches(IntStream.concat(leaves, Arrays.stream(variables)).toArray(), batchSize);
        this.positions = positions(join);
    }

    void start(SearchMorsel morsel) {
        search.start(morsel);
        searching = true;
        matches.clear();
        match = 0;
        matchRow = 0;
    }

    /** The next rows, which may be none; null at the end of the morsel. */
    @Nullable
    Batch next() {
        if (match == matches.size()) {
            if (!searching) {
                return null;
            }
            long before = state.work;
            matches.clear();
            match = 0;
            searching = search.advance(matches);
            context.profile().add(Counter.COMPARISONS, state.work - before);
        }
        scratch.reset();
        return matches.size() == 0 ? Batch.EMPTY : expand();
    }

    private Batch expand() {
        int[][] rows = new int[payloadInputs.length][];
        Arrays.setAll(rows, payload -> scratch.ints(batchSize));
        if (payloadInputs.length == 0 && !(duplicates == Duplicates.REPEATED && matches.hasWeights())) {
            match = matches.size();
            return assemble(Rows.ascending(match), rows, match);
        }
        int[] matchOfRow = scratch.ints(batchSize);
        int count = 0;
        while (count < batchSize && match < matches.size()) {
            long total = rowsOfMatch();
            int run = (int) Math.min(batchSize - count, total - matchRow);
            Arrays.fill(matchOfRow, count, count + run, match);
            pickPayloadRows(rows, count, run);
            count += run;
            matchRow += run;
            if (matchRow == total) {
                match++;
                matchRow = 0;
            }
        }
        return assemble(matchOfRow, rows, count);
    }

    private long rowsOfMatch() {
        long total = duplicates == Duplicates.REPEATED ? matches.weights()[match] : 1;
        for (int payload = 0; payload < payloadInputs.length; payload++) {
            total = Weights.multiply(
                    total, index.trie(payloadInputs[payload]).rowCount(matches.column(payload)[match]));
        }
        return total;
    }

    /** The number of a row within its match has one digit for each input with a payload, which picks that input's row. */
    private void pickPayloadRows(int[][] rows, int first, int count) {
        long stride = 1;
        for (int payload = 0; payload < payloadInputs.length; payload++) {
            Trie trie = index.trie(payloadInputs[payload]);
            int leaf = matches.column(payload)[match];
            int choices = trie.rowCount(leaf);
            for (int i = 0; i < count; i++) {
                rows[payload][first + i] = trie.row(leaf, choices == 1 ? 0 : (int) ((matchRow + i) / stride % choices));
            }
            stride = Weights.multiply(stride, choices);
        }
    }

    private Batch assemble(int[] matchOfRow, int[][] rows, int count) {
        Batch all = Batch.of(count, List.of());
        for (int payload = 0; payload < payloadInputs.length; payload++) {
            all = all.appendColumns(index.payload(payloadInputs[payload]).select(rows[payload], count, scratch));
        }
        for (int number = 0; number < variables.length; number++) {
            int[] ids = Rows.gather(matches.column(payloadInputs.length + number), matchOfRow, count, scratch);
            all = all.appendColumns(index.dictionary(variables[number]).decode(ids, count, scratch));
        }
        if (duplicates == Duplicates.COUNTED) {
            all = all.appendColumns(Batch.of(count, List.of(weights(matchOfRow, count))));
        }
        return all.project(positions);
    }

    private LongVector weights(int[] matchOfRow, int count) {
        long[] weights = Rows.gather(matches.weights(), matchOfRow, count, scratch);
        for (int row = 0; row < count; row++) {
            if (weights[row] == Weights.TOO_MANY) {
                throw new TenonException(
                        ErrorCode.OUT_OF_RANGE, "The number of rows of a multiway join is out of range for BIGINT");
            }
        }
        return new LongVector(count, weights, null);
    }

    private int[] positions(PhysicalMultiwayJoin join) {
        Map<Column, Integer> found = new HashMap<>();
        int next = 0;
        for (int input : payloadInputs) {
            for (Column column : join.payloadOf(input)) {
                found.put(column, next++);
            }
        }
        for (int variable : variables) {
            List<InputKey> keys = join.variables().get(variable).keys();
            for (int part = 0; part < keys.get(0).columns().size(); part++, next++) {
                for (InputKey key : keys) {
                    found.putIfAbsent(key.columns().get(part), next);
                }
            }
        }
        int ofWeight = next;
        return join.columns().stream()
                .mapToInt(column -> found.getOrDefault(column, ofWeight))
                .toArray();
    }
}
