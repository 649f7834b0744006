package dev.tenon.execute.join.probe;

import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinKind;
import dev.tenon.vector.Capacity;

/**
 * One matched flag per build row, for the join kinds that have {@link DeferredBuildRows}. Threads only ever set flags,
 * so they need no lock. The blocks of a build side share the array, each from its own {@code first}.
 */
public record MatchFlags(boolean[] flags, int first) {
    public static final MatchFlags NOT_KEPT = new MatchFlags(new boolean[0], 0);

    static boolean areKeptFor(JoinKind kind) {
        return kind.keepsUnmatchedRight() || kind == JoinKind.RIGHT_SEMI;
    }

    public static MatchFlags of(JoinKind kind, long rows, Reservation memory) {
        if (!areKeptFor(kind)) {
            return NOT_KEPT;
        }
        memory.grow(rows);
        return new MatchFlags(new boolean[Capacity.checked(rows)], 0);
    }

    public MatchFlags from(int row) {
        return new MatchFlags(flags, first + row);
    }

    boolean get(int row) {
        return flags[first + row];
    }

    void set(int row) {
        flags[first + row] = true;
    }
}
