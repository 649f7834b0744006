package dev.tenon.catalog.statistics;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.memory.CacheEntry;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryCache;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A random sample of a table's rows for the optimizer's estimates; all the rows of a small table. Thread-safe.
 *
 * <p>Each column is read on first use, always at the same rows. Columns and what is derived from them live in the {@link
 * MemoryCache}, and are read again after eviction. If there is no memory to read them, the estimates are those of a table
 * whose rows are unknown. Only {@linkplain #record recorded} statistics are held outside the cache.
 */
public final class TableSample {
    /** Many more filters and keys than one workload repeats. */
    private static final int MAX_CACHED_EXPRESSIONS = 256;

    /** A map entry with its key, or a small record. */
    private static final int RESULT_BYTES = 120;
    /** A share with a key of a few expressions. */
    private static final int SHARE_BYTES = 1024;

    private static final Set<ErrorCode> SKIPPED_FAILURES =
            EnumSet.of(ErrorCode.OUT_OF_MEMORY, ErrorCode.DAMAGED_FILE, ErrorCode.INVALID_CAST, ErrorCode.OUT_OF_RANGE);

    private static final AtomicLong NEXT_ID = new AtomicLong();

    private final long id = NEXT_ID.getAndIncrement();
    private final TableSource source;
    private final MemoryCache cache;
    private final boolean isReadable;
    private final Map<Integer, CacheEntry<SampledColumn>> columns = new HashMap<>();
    private final CacheEntry<Derived> derived;
    private final Map<Integer, ColumnStatistics> recorded = new HashMap<>();
    private RowSampler.@Nullable Extent extent;

    /** The sampled rows that satisfy a filter, out of the {@code tested} ones. */
    public record Matches(BitSet rows, int tested) {}

    /** Some columns at the sampled rows that all of them have: every {@code stride}-th one. */
    private record Aligned(Batch batch, int stride) {}

    /** Results computed from the columns, which are far smaller than those. */
    private static final class Derived {
        final Map<Integer, ValueCounts> counts = new HashMap<>();
        final Map<Integer, Integer> constants = new HashMap<>();
        final Map<List<Integer>, Boolean> uniqueKeys = new HashMap<>();
        final Map<Expression, Optional<Matches>> filters = new HashMap<>();
        final Map<Expression, Optional<ValueCounts>> functions = new HashMap<>();
        final Map<Record, Optional<Double>> shares = new HashMap<>();
        long bytes = RESULT_BYTES;
        long expressionBytes;

        void makeRoomForExpression() {
            if (filters.size() + functions.size() + shares.size() >= MAX_CACHED_EXPRESSIONS) {
                filters.clear();
                functions.clear();
                shares.clear();
                expressionBytes = 0;
            }
        }
    }

    /** A sample of a source that belongs to no database. */
    public TableSample(TableSource source) {
        this(source, MemoryCache.STANDALONE);
    }

    public TableSample(TableSource source, MemoryCache cache) {
        this(source, cache, true);
    }

    private TableSample(TableSource source, MemoryCache cache, boolean isReadable) {
        this.source = source;
        this.cache = cache;
        this.isReadable = isReadable;
        this.derived = cache.newEntry();
    }

    /** For a source that cannot be read while planning. It has no rows, and assumes that all values are distinct. */
    public static TableSample ofUnknownRows(TableSource source) {
        return new TableSample(source, MemoryCache.STANDALONE, false);
    }

    /** The sampled values of the given fields. Those that are not cached are read together, in one pass. */
    public synchronized Optional<List<SampledColumn>> read(List<Integer> fields) {
        Map<Integer, SampledColumn> found = new HashMap<>();
        for (int field : fields) {
            SampledColumn cached = entry(field).getIfPresent();
            if (cached != null) {
                found.put(field, cached);
            }
        }
        List<Integer> missing = fields.stream()
                .distinct()
                .filter(field -> !found.containsKey(field))
                .toList();
        if ((!missing.isEmpty() || extent == null) && !(isReadable && tryLoad(missing, found))) {
            return Optional.empty();
        }
        return Optional.of(
                fields.stream().map(field -> requireNonNull(found.get(field))).toList());
    }

    /** See {@link ValueCounts#clustered}. A field whose values the splits' ranges tell does not count. */
    public synchronized boolean isClustered(int field) {
        return counts(field).filter(ValueCounts::clustered).isPresent() && constants(field) == 0;
    }

    /** Whether the sample has been read, and has rows of every partition or bucket of a table that has several. */
    public synchronized boolean isStratified() {
        return extent != null && extent.isStratified();
    }

    /** The rows of the table that was sampled. */
    public double tableRows() {
        return (double) source.rowCount();
    }

    /** The recorded statistics or, failing that, estimates from the sample. */
    public synchronized ColumnStatistics statistics(int field) {
        ColumnStatistics known = recorded.get(field);
        if (known != null) {
            return known;
        }
        ValueCounts counts = counts(field).orElse(null);
        if (counts == null) {
            return new ColumnStatistics((double) source.rowCount(), 0, List.of(), false, false);
        }
        boolean exact = isWholeTable(counts.rows());
        double distinct = exact ? counts.distinct() : counts.distinctIn(tableRows());
        // A few splits cover only a few runs of a clustered column, whose values then merely seem frequent.
        return new ColumnStatistics(
                constants(field) > 0 ? constants(field) : distinct,
                counts.nullShare(),
                counts.clustered() && !isStratified() ? List.of() : counts.frequent(),
                exact,
                isUnique(List.of(field)));
    }

    /** Overrides the sample with statistics from ANALYZE, a key or a server. */
    public synchronized void record(int field, ColumnStatistics statistics) {
        recorded.put(field, statistics);
    }

    /** Whether it is certain that no two rows of the table are equal in all these fields. */
    public synchronized boolean isUnique(List<Integer> fields) {
        if (fields.stream().map(recorded::get).anyMatch(known -> known != null && known.unique())) {
            return true;
        }
        if (!isReadable || source.rowCount() > RowSampler.ROWS) {
            return false;
        }
        Derived results = derived();
        if (!results.uniqueKeys.containsKey(fields)) {
            aligned(fields).ifPresent(rows -> {
                results.uniqueKeys.put(fields, isWholeTable(rows.batch().size()) && hashesDiffer(fields, rows.batch()));
                grow(results, RESULT_BYTES);
            });
        }
        return results.uniqueKeys.getOrDefault(fields, false);
    }

    /**
     * The sampled rows that satisfy a filter, cached by the filter.
     *
     * @param evaluator given a batch of {@code fields}, returns its matching rows, or nothing if the filter fails on some row
     */
    public synchronized Optional<Matches> matches(
            Expression filter, List<Integer> fields, Function<Batch, Optional<IntStream>> evaluator) {
        Derived results = derived();
        if (!results.filters.containsKey(filter)) {
            aligned(fields).filter(rows -> rows.batch().size() > 0).ifPresent(rows -> {
                results.makeRoomForExpression();
                BitSet matched = new BitSet();
                results.filters.put(filter, evaluator.apply(rows.batch()).map(found -> {
                    found.forEach(row -> matched.set(row * rows.stride()));
                    return new Matches(matched, rows.batch().size());
                }));
                results.expressionBytes += HeapSize.ofExpression(filter) + matched.size() / Byte.SIZE;
                grow(results, 0);
            });
        }
        return results.filters.getOrDefault(filter, Optional.empty());
    }

    /**
     * The frequencies of a function of one field in the sample, cached by the function.
     *
     * @param evaluator given a batch of the field, returns the function's values, or nothing if it fails on some row
     */
    public synchronized Optional<ValueCounts> counts(
            Expression function, int field, Function<Batch, Optional<Vector>> evaluator) {
        Derived results = derived();
        if (!results.functions.containsKey(function)) {
            aligned(List.of(field)).ifPresent(rows -> {
                results.makeRoomForExpression();
                Optional<ValueCounts> counts = evaluator
                        .apply(rows.batch())
                        .map(values -> ValueCounts.of(function.type(), values, coverage()));
                results.functions.put(function, counts);
                results.expressionBytes += HeapSize.ofExpression(function)
                        + counts.map(TableSample::retainedBytes).orElse(0L);
                grow(results, 0);
            });
        }
        return results.functions.getOrDefault(function, Optional.empty());
    }

    /** Stands for this sample in the keys of another's cache, which must not keep it alive. */
    public long id() {
        return id;
    }

    /** A fraction that is measured on this sample and another, cached by a small key. No lock is held while it is measured. */
    public Optional<Double> share(Record key, Supplier<Optional<Double>> measure) {
        synchronized (this) {
            Optional<Double> known = derived().shares.get(key);
            if (known != null) {
                return known;
            }
        }
        Optional<Double> measured = measure.get();
        synchronized (this) {
            Derived results = derived();
            results.makeRoomForExpression();
            results.shares.put(key, measured);
            results.expressionBytes += SHARE_BYTES;
            grow(results, 0);
        }
        return measured;
    }

    /** The frequencies of a field's values in the sample. */
    public synchronized Optional<ValueCounts> counts(int field) {
        Derived results = derived();
        if (!results.counts.containsKey(field)) {
            read(List.of(field)).ifPresent(column -> {
                ValueCounts counts = ValueCounts.of(typeOf(field), column.get(0).values(), coverage());
                results.counts.put(field, counts);
                grow(results, retainedBytes(counts));
            });
        }
        return Optional.ofNullable(results.counts.get(field));
    }

    private double coverage() {
        return (double) requireNonNull(extent).rowsScanned() / Math.max(1, source.rowCount());
    }

    /** The number of values of a field that has only one in each split, as a partition key has; otherwise 0. */
    private int constants(int field) {
        Derived results = derived();
        if (!results.constants.containsKey(field)) {
            List<? extends Split> splits = source.splits();
            long values = splits.stream().allMatch(split -> split.range(field).isConstant())
                    ? splits.stream()
                            .map(split -> split.range(field))
                            .filter(ValueRange::mayHaveValues)
                            .distinct()
                            .count()
                    : 0;
            results.constants.put(field, (int) values);
            grow(results, RESULT_BYTES);
        }
        return results.constants.getOrDefault(field, 0);
    }

    private Optional<Aligned> aligned(List<Integer> fields) {
        return read(fields).map(found -> {
            int stride = found.stream().mapToInt(SampledColumn::stride).max().orElse(1);
            int size = found.stream()
                    .mapToInt(column -> column.sizeAt(stride))
                    .min()
                    .orElse(requireNonNull(extent).rowsSampled());
            List<Vector> values =
                    found.stream().map(column -> column.atStride(stride, size)).toList();
            return new Aligned(Batch.of(size, values), stride);
        });
    }

    private boolean isWholeTable(int rows) {
        return extent != null && extent.isWholeTable() && rows == extent.rowsSampled();
    }

    private boolean hashesDiffer(List<Integer> fields, Batch rows) {
        List<Vector> values = IntStream.range(0, fields.size())
                .mapToObj(key -> Keys.canonical(typeOf(fields.get(key)), rows.column(key), Scratch.HEAP))
                .toList();
        long[] hashes = Hashing.rows(values, rows.size(), Scratch.HEAP);
        Arrays.sort(hashes, 0, rows.size());
        return IntStream.range(1, rows.size()).allMatch(row -> hashes[row] != hashes[row - 1]);
    }

    /**
     * Adds the fields to {@code found} and to the cache. No answer depends on a sample, so this returns false if memory is
     * short, or if data is bad: the query may not read that partition.
     */
    private boolean tryLoad(List<Integer> fields, Map<Integer, SampledColumn> found) {
        RowSampler.Result result;
        try (MemoryAccount memory = cache.budget().openAccount()) {
            result = RowSampler.read(source, fields, memory.reserve("a sample"));
        } catch (TenonException failure) {
            if (SKIPPED_FAILURES.contains(failure.code())) {
                return false;
            }
            throw failure;
        }
        extent = result.extent();
        for (int index = 0; index < fields.size(); index++) {
            SampledColumn column = result.columns().get(index);
            found.put(fields.get(index), column);
            entry(fields.get(index)).put(column, retainedBytes(column.values()));
        }
        return true;
    }

    private static long retainedBytes(ValueCounts counts) {
        return RESULT_BYTES
                + counts.frequent().stream()
                        .mapToLong(frequent -> RESULT_BYTES + HeapSize.ofValue(frequent.value()))
                        .sum();
    }

    /** A sampled column shares its dictionary with no other vector. */
    private static long retainedBytes(Vector values) {
        return values.retainedBytes()
                + (values instanceof DictionaryVector coded && coded.hasSmallDictionary()
                        ? coded.dictionary().retainedBytes()
                        : 0);
    }

    private CacheEntry<SampledColumn> entry(int field) {
        return columns.computeIfAbsent(field, absent -> cache.newEntry());
    }

    private Derived derived() {
        return derived.get(Derived::new, results -> results.bytes);
    }

    private void grow(Derived results, long bytes) {
        results.bytes += bytes;
        derived.put(results, results.bytes + results.expressionBytes);
    }

    private Type typeOf(int field) {
        return source.fields().get(field).type();
    }
}
