package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Rows;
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
            return Rows.verdicts(passing, overColumn.select(entries, passing, scratch), entries.size());
        });
    }

    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        Vector column = input.column(position);
        if (column instanceof DictionaryVector coded) {
            byte[] verdicts = cache.resultsFor(coded);
            if (verdicts != null) {
                return Rows.keep(verdicts, DictionaryCache.entriesOf(coded, scratch), coded.size(), selected);
            }
        }
        return overColumn.select(Batch.of(input.size(), List.of(column)), selected, scratch);
    }
}
