package dev.tenon.execute.join.multiway;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.VariableOrder;
import dev.tenon.vector.Capacity;

/** What the levels of one thread's search share: the current binding, its memory, and the work that it has done. */
final class SearchState {
    /** The id of each variable, and then for each input and variable the input's trie node. */
    final int[] slots;

    /** The ids that the search has examined. */
    long work;

    private final VariableOrder order;
    private final int variables;
    private final Reservation memory;
    private final OperatorContext context;

    /** For {@link VariableOrder#NONE} and then each variable, a number that changes whenever it is bound. */
    private final long[] versions;

    private long lastVersion = 1;

    SearchState(VariableOrder order, int variables, int inputs, Reservation memory, OperatorContext context) {
        this.order = order;
        this.variables = variables;
        this.memory = memory;
        this.context = context;
        this.slots = new int[variables * (inputs + 1)];
        this.versions = new long[variables + 1];
        versions[0] = lastVersion;
    }

    /** Where the input's trie node for one of its variables is. A node of the first level is the id itself. */
    int slot(int input, int variable) {
        return order.depth(input, variable) == 0 ? variable : variables * (input + 1) + variable;
    }

    void bind(int variable, int id) {
        // The morsels of one hub bind it again, and keep what has been computed from it.
        if (variable > 0 || slots[0] != id || versions[1] == 0) {
            versions[variable + 1] = ++lastVersion;
        }
        slots[variable] = id;
    }

    /** Identifies the current values of this variable and the earlier ones. It is never 0 once the variable is bound. */
    long version(int variable) {
        return versions[variable + 1];
    }

    /** The buffer, or a new one in its place if it is shorter than {@code length}. */
    int[] atLeast(int[] buffer, int length) {
        if (buffer.length >= length) {
            return buffer;
        }
        int grown = Capacity.grown(buffer.length, length);
        reserve((long) Integer.BYTES * (grown - buffer.length));
        return new int[grown];
    }

    void reserve(long bytes) {
        memory.grow(bytes);
    }

    /** Reserves memory for a structure that only saves time, if there is room. */
    boolean tryReserve(long bytes) {
        if (!context.tryPin(memory, bytes)) {
            return false;
        }
        memory.grow(bytes);
        return true;
    }
}
