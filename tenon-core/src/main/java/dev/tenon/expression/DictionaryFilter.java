package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/** Tests a condition over one string column once per dictionary entry instead of once per row. */
final class DictionaryFilter implements Filter {
    private final int position;
    private final Filter overColumn;

    /** 1 for each entry that passes, and 0 for the others. */
    private final DictionaryCache<byte[]> cache;

    /** {@code overColumn} is compiled for a batch that holds only that column. */
    DictionaryFilter(int position, Filter overColumn) {
        this.position = position;
        this.overColumn = overColumn;
        cache = new DictionaryCache<>((entries, scratch) -> {
            int[] passing = new int[entries.size()];
            int found = overColumn.select(entries, passing, scratch);
            byte[] verdicts = new byte[entries.size()];
            for (int i = 0; i < found; i++) {
                verdicts[passing[i]] = 1;
            }
            return verdicts;
        });
    }

    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        Vector column = input.column(position);
        if (column instanceof DictionaryVector coded) {
            byte[] verdicts = cache.resultsFor(coded);
            if (verdicts != null) {
                return lookUp(verdicts, DictionaryCache.entriesOf(coded, scratch), coded.size(), selected);
            }
        }
        return overColumn.select(Batch.of(input.size(), List.of(column)), selected, scratch);
    }

    private static int lookUp(byte[] verdicts, int[] entries, int count, int[] selected) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            selected[found] = row;
            found += verdicts[entries[row]];
        }
        return found;
    }
}
