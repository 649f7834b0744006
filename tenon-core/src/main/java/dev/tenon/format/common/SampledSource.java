package dev.tenon.format.common;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.HeapSize;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.CacheEntry;
import dev.tenon.memory.MemoryCache;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable source that computes its sample and its column ranges once. A serialized copy computes its own. */
public abstract class SampledSource implements TableSource {
    private static final long serialVersionUID = 1L;

    private final MemoryCache cache;
    private transient @Nullable TableSample sample;
    private transient volatile @Nullable CacheEntry<List<ValueRange>> ranges;

    protected SampledSource(MemoryCache cache) {
        this.cache = cache;
    }

    protected final MemoryCache cache() {
        return cache;
    }

    @Override
    public final synchronized TableSample sample() {
        if (sample == null) {
            sample = newSample();
        }
        return sample;
    }

    protected TableSample newSample() {
        return new TableSample(this, cache);
    }

    @Override
    public final ValueRange range(int field) {
        CacheEntry<List<ValueRange>> entry = ranges;
        if (entry == null) {
            entry = cache.newEntry();
            ranges = entry;
        }
        return entry.get(
                        this::unionOfSplits,
                        all -> all.stream().mapToLong(HeapSize::ofRange).sum())
                .get(field);
    }

    /** Covers all fields in one pass, since each split may have to read its statistics from a file. */
    private List<ValueRange> unionOfSplits() {
        List<Field> fields = fields();
        List<ValueRange> union = new ArrayList<>(Collections.nCopies(fields.size(), ValueRange.UNKNOWN));
        boolean isFirst = true;
        for (Split split : splits()) {
            for (int field = 0; field < fields.size(); field++) {
                ValueRange range = split.range(field);
                union.set(
                        field,
                        isFirst
                                ? range
                                : union.get(field).union(fields.get(field).type(), range));
            }
            isFirst = false;
        }
        return union;
    }
}
