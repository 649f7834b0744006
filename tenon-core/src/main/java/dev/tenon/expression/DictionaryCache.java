package dev.tenon.expression;

import dev.tenon.error.TenonException;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Caches the result of an expression over one string column for each entry of that column's current dictionary.
 *
 * <p>The entries are evaluated only after more rows have arrived than the dictionary has entries, so the cache at most
 * doubles the work. If that evaluation fails, perhaps on an entry that no row uses, or takes too much memory, the
 * dictionary's rows are evaluated directly. Not thread-safe.
 *
 * @param <T> the results for all entries, followed by the result for NULL
 */
final class DictionaryCache<T> {
    /** The cache is not reserved, so it gives up on a dictionary whose evaluation takes more string memory than this. */
    private static final long MAX_SCRATCH_BYTES = 4 << 20;

    private final BiFunction<Batch, Scratch, T> compute;
    private @Nullable BytesVector dictionary;
    private long rowsSeen;
    private boolean attempted;
    private @Nullable T results;

    DictionaryCache(BiFunction<Batch, Scratch, T> compute) {
        this.compute = compute;
    }

    /** The results indexed by {@linkplain #entriesOf entry}, or null if the caller must evaluate the rows directly. */
    @Nullable
    T resultsFor(DictionaryVector column) {
        BytesVector entries = column.dictionary();
        if (!entries.equals(dictionary)) {
            dictionary = entries;
            rowsSeen = 0;
            attempted = false;
            results = null;
        }
        rowsSeen += column.size();
        if (!attempted && rowsSeen > entries.size() && entries.size() < Rows.MAX_BATCH_SIZE) {
            attempted = true;
            results = tryAll(entries);
        }
        return results;
    }

    /** Each row's index into the cached results. */
    static int[] entriesOf(DictionaryVector column, Scratch scratch) {
        boolean[] nulls = column.nulls();
        if (nulls == null) {
            return column.ids();
        }
        int nullEntry = column.dictionary().size();
        int[] entries = scratch.ints(column.size());
        for (int row = 0; row < column.size(); row++) {
            entries[row] = nulls[row] ? nullEntry : column.ids()[row];
        }
        return entries;
    }

    private @Nullable T tryAll(BytesVector entries) {
        int count = entries.size() + 1;
        int[] rows = Rows.range(0, count, Scratch.HEAP);
        rows[count - 1] = Rows.NONE;
        try {
            Vector entriesAndNull = Vectors.gatherOrNull(entries, rows, count, Scratch.HEAP);
            return compute.apply(Batch.of(count, List.of(entriesAndNull)), ScratchLimit.newScratch(MAX_SCRATCH_BYTES));
        } catch (TenonException tooLargeOrFailedEntry) {
            return null;
        }
    }
}
