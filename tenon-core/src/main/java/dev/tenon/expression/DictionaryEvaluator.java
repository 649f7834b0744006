package dev.tenon.expression;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * Evaluates an expression over one string column once per dictionary entry instead of once per row. String results are
 * dictionary-encoded.
 */
final class DictionaryEvaluator implements Evaluator {
    private final int position;
    private final Evaluator overColumn;
    private final DictionaryCache<Vector> cache;

    /** {@code overColumn} is compiled for a batch that holds only that column. */
    DictionaryEvaluator(int position, Type type, Evaluator overColumn) {
        this.position = position;
        this.overColumn = overColumn;
        cache = new DictionaryCache<>((entries, scratch) -> {
            Vector results = overColumn.evaluate(entries, scratch);
            if (type.storage() != Storage.BYTES) {
                return results;
            }
            BytesVector strings = BytesVector.of(results, scratch);
            scratch.charge(strings.totalLength());
            return strings.copy();
        });
    }

    @Override
    public Vector evaluate(Batch input, Scratch scratch) {
        Vector column = input.column(position);
        if (column instanceof DictionaryVector coded) {
            Vector results = cache.resultsFor(coded);
            if (results != null) {
                return lookUp(results, DictionaryCache.entriesOf(coded, scratch), coded.size(), scratch);
            }
        }
        return overColumn.evaluate(Batch.of(input.size(), List.of(column)), scratch);
    }

    /** Gathers the results of the given entries. For strings, {@code results} becomes the output's dictionary. */
    static Vector lookUp(Vector results, int[] entries, int count, Scratch scratch) {
        return results instanceof BytesVector strings
                ? new DictionaryVector(
                        count, entries, strings.withNulls(null), Nulls.gather(strings.nulls(), entries, count, scratch))
                : results.gather(entries, count, scratch);
    }
}
