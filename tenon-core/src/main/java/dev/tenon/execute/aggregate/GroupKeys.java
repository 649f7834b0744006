package dev.tenon.execute.aggregate;

import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;

/** The keys of all groups of a {@link GroupTable}, as one word per key. Group ids count from 0 in order of arrival. */
final class GroupKeys {
    private final List<KeyColumn> columns;
    private int size;

    GroupKeys(List<Type> types) {
        columns = types.stream().map(KeyColumn::new).toList();
    }

    int size() {
        return size;
    }

    /** The words of the batch's first columns, which are the keys. */
    List<LongVector> wordsOf(Batch batch, Scratch scratch) {
        List<LongVector> words = new ArrayList<>(columns.size());
        for (int key = 0; key < columns.size(); key++) {
            words.add(columns.get(key).wordsOf(batch.column(key), scratch));
        }
        return words;
    }

    /** Makes a new group of each of the given rows. */
    void add(List<LongVector> words, int[] rows, int count) {
        for (int key = 0; count > 0 && key < columns.size(); key++) {
            columns.get(key).store(size, words.get(key), rows, count);
        }
        size += count;
    }

    void clear() {
        columns.forEach(KeyColumn::clear);
        size = 0;
    }

    /** The words of all groups. */
    List<LongVector> stored() {
        return Lists.map(columns, column -> column.stored(size));
    }

    Batch values(int[] groups, int count, Scratch scratch) {
        return Batch.of(
                count,
                columns.stream()
                        .map(column -> column.values(groups, count, size, scratch))
                        .toList());
    }

    long retainedBytes() {
        long bytes = 0;
        for (KeyColumn column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }
}
