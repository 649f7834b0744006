package dev.tenon.execute.scan;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.setting.RuntimeFilterTypes;
import dev.tenon.setting.Setting;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BitmapKeyFilter;
import dev.tenon.vector.BloomKeyFilter;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.InListKeyFilter;
import dev.tenon.vector.KeyFilter;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds the key filters that suit a build side, as far as {@code runtime_filter_type} and the memory allow. */
record KeyFilterBuilder(BuildKeyReader rows, Reservation memory, OperatorContext context) {
    /** A bitmap of this size stays in a core's cache, and is faster than a Bloom filter however few the keys are. */
    private static final long CACHED_BITMAP_BITS = 1 << 23;

    /** Past that, a bitmap may be several times the Bloom filter's size: it is exact, and local for keys in order. */
    private static final int BITMAP_BITS_PER_KEY = 128;

    /** The filters on one column other than its min/max, with the best for testing rows first. */
    List<KeyFilter> ofColumn(Column key) {
        RuntimeFilterTypes types = context.settings().get(Setting.RUNTIME_FILTER_TYPE);
        Optional<KeyFilter> bitmap = types.allows(RuntimeFilterTypes.Kind.BITMAP) ? bitmap(key) : Optional.empty();
        if (bitmap.isPresent()) {
            return List.of(bitmap.get());
        }
        Optional<KeyFilter> list = types.allows(RuntimeFilterTypes.Kind.IN) ? list(key) : Optional.empty();
        // Unless the setting excludes it, a Bloom filter tests rows even if there is an IN list: it is twice as fast.
        Optional<KeyFilter> bloom = list.isEmpty() || types.kinds().contains(RuntimeFilterTypes.Kind.BLOOM)
                ? bloom(rows.values(key))
                : Optional.empty();
        return Stream.concat(bloom.stream(), list.stream()).toList();
    }

    /** A Bloom filter on the {@linkplain #hashes hashes} of the rows in several columns. */
    List<KeyFilter> ofCombination(List<Column> keys) {
        List<Type> types = Layouts.types(keys);
        return bloom(rows.batches(keys).map(batch -> hashes(types, batch, Scratch.HEAP))).stream()
                .toList();
    }

    /** One value for each row, which stands for the combination of its keys. A NULL counts as a value of its own. */
    static Vector hashes(List<Type> types, Batch keys, Scratch scratch) {
        List<Vector> canonical = new ArrayList<>(types.size());
        for (int key = 0; key < types.size(); key++) {
            canonical.add(Keys.canonical(types.get(key), keys.column(key), scratch));
        }
        return new LongVector(keys.size(), Hashing.rows(canonical, keys.size(), scratch), null);
    }

    private Optional<KeyFilter> bitmap(Column key) {
        LongRange range = rows.range(key);
        return range == null || range.span() > Math.max(CACHED_BITMAP_BITS, BITMAP_BITS_PER_KEY * rows.count())
                ? Optional.empty()
                : filled(BitmapKeyFilter.bytesFor(range), () -> new BitmapKeyFilter(range), rows.values(key));
    }

    private Optional<KeyFilter> bloom(Stream<Vector> values) {
        return context.settings().get(Setting.RUNTIME_FILTER_TYPE).allows(RuntimeFilterTypes.Kind.BLOOM)
                ? filled(BloomKeyFilter.bytesFor(rows.count()), () -> new BloomKeyFilter(rows.count()), values)
                : Optional.empty();
    }

    private Optional<KeyFilter> list(Column key) {
        InListKeyFilter list = new InListKeyFilter(key.type());
        rows.values(key).takeWhile(unused -> !list.isOverfull()).forEach(list::add);
        return list.isOverfull() ? Optional.empty() : Optional.of(list);
    }

    private Optional<KeyFilter> filled(long bytes, Supplier<KeyFilter> empty, Stream<Vector> values) {
        if (!context.tryPin(memory, bytes)) {
            return Optional.empty();
        }
        memory.grow(bytes);
        KeyFilter filter = empty.get();
        values.forEach(filter::add);
        return Optional.of(filter);
    }
}
