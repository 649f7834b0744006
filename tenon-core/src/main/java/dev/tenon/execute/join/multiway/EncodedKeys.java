package dev.tenon.execute.join.multiway;

import dev.tenon.spill.Chunk;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Equality;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import java.util.List;

/** One variable's key in the collected rows of one input, and the ids that a {@link KeyDictionary} gives its values. */
final class EncodedKeys {
    /** The id of a key that matches nothing. */
    static final int NO_MATCH = -1;

    private final List<Chunk> chunks;
    private final int[] positions;
    private final boolean matchesNull;
    private final int[] firstRows;
    private final int[] ids;

    EncodedKeys(List<Chunk> chunks, int[] positions, boolean matchesNull) {
        this.chunks = chunks;
        this.positions = positions;
        this.matchesNull = matchesNull;
        this.firstRows = new int[chunks.size() + 1];
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            firstRows[chunk + 1] = firstRows[chunk] + chunks.get(chunk).rows();
        }
        this.ids = new int[firstRows[chunks.size()]];
    }

    /** The id of each row. */
    int[] ids() {
        return ids;
    }

    int chunkCount() {
        return chunks.size();
    }

    int firstRow(int chunk) {
        return firstRows[chunk];
    }

    Batch read(int chunk) {
        return chunks.get(chunk).read().project(positions);
    }

    /** Gives {@link #NO_MATCH} to the rows of a chunk that have a NULL which matches nothing. */
    void rejectNulls(int chunk, Batch keys) {
        for (int column = 0; column < keys.columnCount() && !matchesNull; column++) {
            boolean[] nulls = keys.column(column).nulls();
            for (int row = 0; nulls != null && row < keys.size(); row++) {
                ids[firstRows[chunk] + row] |= nulls[row] ? NO_MATCH : 0;
            }
        }
    }

    /** Copies the ids of a chunk from another column, if that has the same keys there, as a table that is read twice does. */
    boolean copiesIds(int chunk, Batch keys, EncodedKeys other, List<Type> types, Scratch scratch) {
        if (other.ids.length != ids.length
                || other.chunkCount() != chunkCount()
                || other.chunks.get(chunk).rows() != keys.size()) {
            return false;
        }
        Batch otherKeys = other.read(chunk);
        // The first row alone tells most columns apart.
        if (!areEqual(keys.slice(0, 1, scratch), otherKeys.slice(0, 1, scratch), types, scratch)
                || !areEqual(keys, otherKeys, types, scratch)) {
            return false;
        }
        System.arraycopy(other.ids, other.firstRows[chunk], ids, firstRows[chunk], keys.size());
        return true;
    }

    private static boolean areEqual(Batch one, Batch other, List<Type> types, Scratch scratch) {
        boolean[] equal = scratch.booleans(one.size(), true);
        for (int column = 0; column < types.size(); column++) {
            Equality.clearUnequal(
                    Keys.canonical(types.get(column), one.column(column), scratch),
                    Keys.canonical(types.get(column), other.column(column), scratch),
                    equal,
                    scratch);
        }
        boolean all = true;
        for (int row = 0; row < one.size(); row++) {
            all &= equal[row];
        }
        return all;
    }
}
