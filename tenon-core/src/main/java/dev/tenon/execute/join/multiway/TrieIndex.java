package dev.tenon.execute.join.multiway;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.plan.VariableOrder;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.InputKey;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Variable;
import dev.tenon.spill.Chunk;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The inputs of a multiway join as its search reads them: a dictionary for each variable, and a trie and the payload columns of
 * each input. Variables of one type share a dictionary, so that their ids can be compared, and inputs with the same ids share a
 * trie. Read-only once built, and shared by threads.
 */
final class TrieIndex {
    private final PhysicalMultiwayJoin join;
    private final VariableOrder order;
    private final KeyDictionary[] dictionaries;
    private final List<Batch> payloads = new ArrayList<>();
    private final List<Trie> tries = new ArrayList<>();
    private final Map<Integer, Trie> reversedTries = new HashMap<>();
    private final Map<Integer, int[]> rootIds = new HashMap<>();

    /** What the variables of one dictionary have in common. */
    private record Domain(List<Type> types, boolean matchesNull) {
        static Domain of(Variable variable) {
            return new Domain(
                    Lists.map(
                            Layouts.types(variable.keys().get(0).columns()),
                            type -> type.isInteger() && type.storage() == Storage.LONG ? Type.BIGINT : type),
                    variable.matchesNull());
        }
    }

    private TrieIndex(PhysicalMultiwayJoin join) {
        this.join = join;
        this.order = join.order();
        this.dictionaries = new KeyDictionary[join.variables().size()];
    }

    /** Empty if the budget refuses the memory, in which case the caller frees what has been reserved. */
    static Optional<TrieIndex> build(
            PhysicalMultiwayJoin join, List<List<Chunk>> inputs, LoadBudget budget, Parallel parallel) {
        Parallel threads = inputs.stream().mapToLong(Chunk::rows).sum() < Morsels.ROWS ? Parallel.SERIAL : parallel;
        TrieIndex index = new TrieIndex(join);
        long payloadBytes = index.payloadBytes(inputs);
        if (!((budget.isRequired() || inputs.stream().allMatch(Chunks::fitInArrays))
                && budget.tryGrow(index.idBytes(inputs) + payloadBytes))) {
            return Optional.empty();
        }
        EncodedKeys[][] keys = new EncodedKeys[inputs.size()][join.variables().size()];
        if (!index.encode(inputs, keys, budget, threads) || !index.buildTries(keys, budget, threads)) {
            return Optional.empty();
        }
        budget.memory().shrink(payloadBytes);
        index.loadPayloads(inputs, budget, threads);
        budget.memory().resize(index.retainedBytes());
        budget.memory().trim();
        return Optional.of(index);
    }

    /** About the memory that {@link #build} takes, if keys repeat and no tries are shared. */
    static long expectedBytes(PhysicalMultiwayJoin join, List<List<Chunk>> inputs) {
        TrieIndex index = new TrieIndex(join);
        long bytes = index.idBytes(inputs) + index.payloadBytes(inputs);
        for (int input = 0; input < inputs.size(); input++) {
            bytes += Trie.bytesToBuild(Chunk.rows(inputs.get(input)), index.depths(input));
        }
        return bytes;
    }

    VariableOrder order() {
        return order;
    }

    KeyDictionary dictionary(int variable) {
        return dictionaries[variable];
    }

    Trie trie(int input) {
        return tries.get(input);
    }

    /** For a variable that {@linkplain VariableOrder#closesLongCycle closes a long cycle}: the trie of its last list, reversed. */
    Trie reversedTrie(int variable) {
        return requireNonNull(reversedTries.get(variable));
    }

    /** For a variable that is the first of all its inputs: the ids that they all have, ascending. */
    int[] rootIds(int variable) {
        return requireNonNull(rootIds.get(variable));
    }

    /** The input's {@linkplain PhysicalMultiwayJoin#payloadOf payload} columns. */
    Batch payload(int input) {
        return payloads.get(input);
    }

    private int depths(int input) {
        return Long.bitCount(order.variablesOf(input));
    }

    private long idBytes(List<List<Chunk>> inputs) {
        return IntStream.range(0, inputs.size())
                .mapToLong(input -> Integer.BYTES * Chunk.rows(inputs.get(input)) * depths(input))
                .sum();
    }

    private long payloadBytes(List<List<Chunk>> inputs) {
        return IntStream.range(0, inputs.size())
                .mapToLong(input -> join.payloadOf(input).isEmpty() ? 0 : Chunk.bytes(inputs.get(input)))
                .sum();
    }

    /** Fills in {@code keys}, by input and variable. */
    private boolean encode(List<List<Chunk>> inputs, EncodedKeys[][] keys, LoadBudget budget, Parallel parallel) {
        Map<Domain, List<Integer>> domains = new LinkedHashMap<>();
        for (int variable = 0; variable < dictionaries.length; variable++) {
            domains.computeIfAbsent(Domain.of(join.variables().get(variable)), unused -> new ArrayList<>())
                    .add(variable);
        }
        for (Map.Entry<Domain, List<Integer>> entry : domains.entrySet()) {
            Domain domain = entry.getKey();
            List<Integer> variables = entry.getValue();
            List<EncodedKeys> columns = new ArrayList<>();
            for (int variable : variables) {
                for (InputKey key : join.variables().get(variable).keys()) {
                    int[] positions = Layouts.positions(
                            key.columns(), join.inputs().get(key.input()).columns());
                    keys[key.input()][variable] =
                            new EncodedKeys(inputs.get(key.input()), positions, domain.matchesNull());
                    columns.add(keys[key.input()][variable]);
                }
            }
            boolean ordered = join.bounds().stream()
                    .anyMatch(bound -> bound.operator().isInequality() && variables.contains(bound.variable()));
            Optional<KeyDictionary> dictionary =
                    new KeyEncoder(domain.types(), columns, budget, parallel).encode(domain.matchesNull(), ordered);
            if (dictionary.isEmpty()) {
                return false;
            }
            variables.forEach(variable -> dictionaries[variable] = dictionary.get());
        }
        return true;
    }

    private boolean buildTries(EncodedKeys[][] keys, LoadBudget budget, Parallel parallel) {
        List<Trie.Input> distinct = new ArrayList<>();
        List<Integer> ofInputs = new ArrayList<>();
        for (int input = 0; input < keys.length; input++) {
            ofInputs.add(intern(trieInput(input, keys[input]), distinct));
        }
        Map<Integer, Integer> ofReversed = new HashMap<>();
        for (int variable = 0; variable < dictionaries.length; variable++) {
            if (order.closesLongCycle(variable)) {
                List<Integer> lists = order.listsOf(variable);
                int input = lists.get(lists.size() - 1);
                ofReversed.put(variable, intern(trieInput(input, keys[input]).reversed(), distinct));
            }
        }
        if (!budget.tryGrow(
                distinct.stream().mapToLong(Trie.Input::bytesToBuild).sum())) {
            return false;
        }
        Trie[] built = new Trie[distinct.size()];
        parallel.forEach(built.length, number -> built[number] = new Trie(distinct.get(number), parallel));
        ofInputs.forEach(number -> tries.add(built[number]));
        ofReversed.forEach((variable, number) -> reversedTries.put(variable, built[number]));
        for (int variable = 0; variable < dictionaries.length; variable++) {
            if (order.listsOf(variable).isEmpty()) {
                rootIds.put(variable, commonIds(variable));
            }
        }
        return true;
    }

    private Trie.Input trieInput(int input, EncodedKeys[] keys) {
        List<Integer> variables = IntStream.range(0, keys.length)
                .filter(variable -> (order.variablesOf(input) >>> variable & 1) != 0)
                .boxed()
                .toList();
        return new Trie.Input(
                Lists.map(variables, variable -> keys[variable].ids()),
                Lists.map(variables, variable -> dictionaries[variable].size()),
                !join.payloadOf(input).isEmpty());
    }

    /** The position in {@code distinct} of an input like this one, which is added if there is none. */
    private static int intern(Trie.Input input, List<Trie.Input> distinct) {
        for (int number = 0; number < distinct.size(); number++) {
            if (input.isLike(distinct.get(number))) {
                return number;
            }
        }
        distinct.add(input);
        return distinct.size() - 1;
    }

    private int[] commonIds(int variable) {
        int[] ids = new int[dictionaries[variable].size()];
        Arrays.setAll(ids, id -> id);
        int count = ids.length;
        for (InputKey key : join.variables().get(variable).keys()) {
            Trie trie = tries.get(key.input());
            int kept = 0;
            for (int i = 0; i < count; i++) {
                int id = ids[i];
                ids[kept] = id;
                kept += Math.min(1, trie.degree(id));
            }
            count = kept;
        }
        return Arrays.copyOf(ids, count);
    }

    private void loadPayloads(List<List<Chunk>> inputs, LoadBudget budget, Parallel parallel) {
        for (int input = 0; input < inputs.size(); input++) {
            List<Column> layout = join.inputs().get(input).columns();
            List<Column> payload = join.payloadOf(input);
            payloads.add(
                    payload.isEmpty()
                            ? Batch.EMPTY
                            : Chunks.load(
                                            inputs.get(input),
                                            Chunk::read,
                                            Layouts.types(layout),
                                            budget.memory(),
                                            parallel)
                                    .project(Layouts.positions(payload, layout)));
        }
    }

    private long retainedBytes() {
        return Lists.union(tries, reversedTries.values()).stream()
                        .mapToLong(Trie::retainedBytes)
                        .sum()
                + Arrays.stream(dictionaries)
                        .distinct()
                        .mapToLong(KeyDictionary::retainedBytes)
                        .sum()
                + payloads.stream().mapToLong(Batch::retainedBytes).sum()
                + rootIds.values().stream()
                        .mapToLong(ids -> (long) Integer.BYTES * ids.length)
                        .sum();
    }
}
