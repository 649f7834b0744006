package dev.tenon.execute.join.multiway;

import dev.tenon.expression.Comparison.Operator;
import dev.tenon.plan.Lists;
import dev.tenon.plan.VariableOrder;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Bound;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Duplicates;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.InputKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One variable in one thread's search: it finds the candidates for the current binding, and binds them one by one. */
final class SearchLevel {
    /** The candidates that have not been tried yet. */
    final IdList candidates = new IdList();

    private final SearchState state;
    private final int variable;
    private final Bounds bounds;

    /** The earlier variables that this one must differ from. */
    private final int[] unequal;

    private final boolean isBounded;
    private final TrieStep[] steps;
    private final @Nullable Intersection partners;
    private final int[] rootIds;

    /** The reduction that gives this variable's candidates, once it is ready. */
    private final @Nullable ClosingPaths reduction;

    /** The reductions of later variables that start from this one. */
    private ClosingPaths[] filters = {};

    /** Takes the levels of the earlier variables. */
    SearchLevel(PhysicalMultiwayJoin join, TrieIndex index, SearchState state, List<SearchLevel> earlier) {
        VariableOrder order = index.order();
        int own = earlier.size();
        List<Bound> ownBounds = Lists.filter(join.bounds(), bound -> bound.variable() == own);
        this.state = state;
        this.variable = own;
        this.bounds = new Bounds(ownBounds, own, own);
        this.isBounded = !ownBounds.isEmpty();
        this.unequal = ownBounds.stream()
                .filter(bound -> bound.operator() == Operator.NOT_EQUAL)
                .mapToInt(Bound::earlier)
                .toArray();
        this.steps = steps(join, index, state, own);
        Intersection beforeLast = null;
        Intersection last = null;
        for (int input : order.listsOf(own)) {
            beforeLast = last;
            last = new Intersection(
                    state, index, input, own, new Bounds(ownBounds, own, order.parent(input, own)), beforeLast);
        }
        this.partners = last;
        this.rootIds = last == null ? index.rootIds(own) : new int[0];
        if (last != null && beforeLast != null && order.closesLongCycle(own)) {
            reduction = new ClosingPaths(
                    state,
                    beforeLast,
                    index.reversedTrie(own),
                    index.dictionary(last.parent()).size());
            earlier.get(last.parent()).addFilter(reduction);
        } else {
            reduction = null;
        }
    }

    /** Whether every candidate that passes the {@code <>} is one row of each input, so that none need be bound to be counted. */
    boolean isPlain() {
        return steps.length == 0;
    }

    /** Finds the candidates for the current values of the earlier variables. */
    void open() {
        if (partners == null) {
            candidates.set(rootIds, 0, rootIds.length);
        } else if (reduction == null) {
            candidates.set(partners.get());
        } else if (reduction.isReady()) {
            reduction.partnersOf(state.slots[partners.parent()], candidates);
        } else {
            long before = state.work;
            candidates.set(partners.get());
            reduction.charge(state.work - before);
        }
        bounds.narrow(candidates, state.slots);
        for (ClosingPaths filter : filters) {
            filter.filter(candidates);
        }
        for (TrieStep step : steps) {
            step.open(state.slots);
        }
    }

    /** The number of matches of a {@linkplain #isPlain plain} last variable. */
    int count() {
        if (!isBounded && partners != null && reduction != null && reduction.isReady()) {
            return reduction.countOf(state.slots[partners.parent()]);
        }
        open();
        int count = candidates.size();
        for (int index = 0; index < unequal.length; index++) {
            int id = state.slots[unequal[index]];
            count -= !isExcluded(id, index) && candidates.find(id) < candidates.to ? 1 : 0;
        }
        return count;
    }

    /** How many of the next candidates pass the {@code <>}. */
    int passingRun() {
        int end = candidates.to;
        for (int other : unequal) {
            end = Math.min(end, candidates.find(state.slots[other]));
        }
        return end - candidates.from;
    }

    /** Binds the next candidate, and returns the product of the duplicates of the inputs that end here; 0 if it has no match. */
    long bindNext() {
        int id = candidates.ids[candidates.from++];
        if (isExcluded(id, unequal.length)) {
            return 0;
        }
        long weight = 1;
        for (TrieStep step : steps) {
            int rows = step.advance(id, state.slots);
            if (rows != 1) {
                weight = Weights.multiply(weight, rows);
            }
        }
        state.bind(variable, id);
        return weight;
    }

    /** Whether one of the first {@code count} variables that this one must differ from has the id. */
    private boolean isExcluded(int id, int count) {
        boolean excluded = false;
        for (int index = 0; index < count; index++) {
            excluded |= state.slots[unequal[index]] == id;
        }
        return excluded;
    }

    private void addFilter(ClosingPaths filter) {
        filters = Arrays.copyOf(filters, filters.length + 1);
        filters[filters.length - 1] = filter;
    }

    /** An input that ends at this variable takes no step, unless its rows are needed or have duplicates that count. */
    private static TrieStep[] steps(PhysicalMultiwayJoin join, TrieIndex index, SearchState state, int variable) {
        List<TrieStep> steps = new ArrayList<>();
        for (InputKey key : join.variables().get(variable).keys()) {
            int input = key.input();
            Trie trie = index.trie(input);
            int depth = index.order().depth(input, variable);
            boolean ends = depth == trie.depths() - 1;
            boolean hasPayload = !join.payloadOf(input).isEmpty();
            boolean weighs = ends
                    && trie.hasDuplicates()
                    && !hasPayload
                    && !join.isSemi(input)
                    && join.duplicates() != Duplicates.DROPPED;
            if (depth == 0 || !ends || hasPayload || weighs) {
                int parentSlot =
                        depth == 0 ? 0 : state.slot(input, index.order().parent(input, variable));
                steps.add(new TrieStep(trie, depth, parentSlot, state.slot(input, variable), weighs));
            }
        }
        return steps.toArray(TrieStep[]::new);
    }
}
