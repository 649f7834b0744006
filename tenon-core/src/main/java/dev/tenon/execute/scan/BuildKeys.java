package dev.tenon.execute.scan;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.InList;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Or;
import dev.tenon.expression.RangeEvaluator;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of a join's build side, as one runtime filter needs them. They are published once, before its scans start. */
public final class BuildKeys implements FilterValues, Serializable {
    private static final long serialVersionUID = 1L;

    /** Adding a key costs about as much as testing a row, so with more keys than this per row a filter cannot pay. */
    private static final double MAX_KEYS_PER_SCANNED_ROW = 0.5;

    /** A filter of up to this many keys is so cheap that it is always built. */
    private static final int FEW_KEYS = 4096;

    private final RuntimeFilter.Kind kind;

    /** The expressions of the build side that give the keys; empty if the keys are its columns. */
    private final List<Expression> computed;

    private final List<Column> keys;
    private final List<Type> types;
    private long scannedRows;

    /** The most keys whose list a scan can use: to prune buckets, to probe a file's Bloom filters, or to send to a server. */
    private int maxListed = -1;

    private boolean beforeExchange;
    private @Nullable Vector listed;

    /** One set for each key, or one of hashes for a composite key. There is none until they are published. */
    private volatile List<KeySet> sets = List.of();

    /** @param made the filter at its producer */
    public BuildKeys(RuntimeFilter made) {
        this.kind = made.kind();
        this.computed = made.isComputed() ? made.keys() : List.of();
        this.keys = computed.isEmpty()
                ? made.columns()
                : IntStream.range(0, computed.size())
                        .mapToObj(key ->
                                new Column(-1 - key, "key", made.keys().get(key).type()))
                        .toList();
        this.types = Layouts.types(keys);
    }

    /** Registers, at compile time, a node that will apply the filter. */
    public void addUser(PhysicalPlan user, RuntimeFilter use) {
        if (!(user instanceof PhysicalScan scan)) {
            scannedRows += (long) user.rows();
            return;
        }
        scannedRows += scan.source().rowCount();
        Column column = use.soleColumn().orElse(null);
        if (column != null && !isInequality()) {
            boolean isBucketed = scan.source() instanceof PartitionedSource table
                    && table.layout()
                            .bucketing()
                            .fields()
                            .contains(scan.fields().get(column));
            if (isBucketed || scan.source() instanceof RemoteSource) {
                maxListed = FEW_KEYS;
            } else if (!(scan.source() instanceof PartitionedSource
                    || scan.source().isInMemory())) {
                maxListed = Math.max(maxListed, PagePruner.MAX_PROBED_VALUES);
            }
        }
    }

    /** Records that the rows that pass may be shuffled. */
    public void precedeExchange() {
        beforeExchange = true;
    }

    /** The largest number of keys for which more than the min/max of a column is worth building. */
    public long usefulKeys() {
        boolean hashesText = types.get(0).storage() == Storage.BYTES && !isInequality() && !beforeExchange;
        boolean costly = kind == RuntimeFilter.Kind.COMPOSITE || !computed.isEmpty() || hashesText;
        double perRow = costly ? RuntimeFilter.MAX_COSTLY_KEYS_PER_SCANNED_ROW : MAX_KEYS_PER_SCANNED_ROW;
        return scannedRows == 0 || (isInequality() && !costly) ? 0 : (long) Math.max(FEW_KEYS, scannedRows * perRow);
    }

    /** Replaces {@link #publish} when only the range of each column is known, or (null) nothing. */
    public void publishRanges(Function<Column, @Nullable LongRange> ranges, Settings settings) {
        if (kind != RuntimeFilter.Kind.COMPOSITE && computed.isEmpty()) {
            boolean mayHaveNull = kind == RuntimeFilter.Kind.NOT_DISTINCT;
            sets = Lists.map(keys, key -> ofRange(key, ranges.apply(key), mayHaveNull, settings));
        }
    }

    public void publish(BuildKeyReader rows, Reservation memory, OperatorContext context) {
        if (computed.isEmpty()) {
            publishColumns(rows, memory, context);
        } else if (rows.count() <= usefulKeys()) {
            rows.withComputed(computed, keys, context, values -> publishColumns(values, memory, context));
        }
    }

    private void publishColumns(BuildKeyReader rows, Reservation memory, OperatorContext context) {
        if (rows.count() <= maxListed && rows.stringBytes(keys.get(0)) <= Batch.TARGET_BYTES) {
            listed = rows.whole(keys.get(0));
            memory.grow(listed.retainedBytes());
        }
        KeyFilterBuilder filters = new KeyFilterBuilder(rows, memory, context);
        boolean pays = rows.count() > 0 && rows.count() <= usefulKeys() && !isInequality();
        if (kind == RuntimeFilter.Kind.COMPOSITE) {
            sets = List.of(
                    new KeySet(Type.BIGINT, pays ? filters.ofCombination(keys) : List.of(), rows.count() == 0, false));
            return;
        }
        sets = Lists.map(keys, key -> {
            KeySet range = ofRange(
                    key,
                    isInequality() || rows.count() == 0 ? rows.abbreviatedRange(key) : rows.range(key),
                    kind == RuntimeFilter.Kind.NOT_DISTINCT && rows.hasNull(key),
                    context.settings());
            return pays && !range.isEmpty() ? range.narrowedBy(filters.ofColumn(key)) : range;
        });
    }

    public void release() {
        listed = null;
        sets = List.of();
    }

    @Override
    public String kinds() {
        return sets.isEmpty() ? "not made" : String.join(" or ", Lists.map(sets, KeySet::kinds));
    }

    @Override
    public boolean testsRows() {
        List<KeySet> current = sets;
        for (KeySet set : current) {
            if (!set.testsRows()) {
                return false;
            }
        }
        return !current.isEmpty();
    }

    @Override
    public int select(Batch values, int[] selected, Scratch scratch) {
        List<KeySet> current = sets;
        int size = values.size();
        if (current.size() == 1) {
            Vector tested = kind == RuntimeFilter.Kind.COMPOSITE
                    ? KeyFilterBuilder.hashes(types, values, scratch)
                    : values.column(0);
            return current.get(0).select(tested, selected, scratch);
        }
        // A filter that has just been released passes all rows.
        boolean[] passes = scratch.booleans(size, current.isEmpty());
        for (int key = 0; key < current.size(); key++) {
            Rows.flag(selected, current.get(key).select(values.column(key), selected, scratch), passes);
        }
        return Rows.keep(passes, true, Rows.ascending(size), size, selected);
    }

    @Override
    public double costPerRow() {
        double cost = keys.size() - 1;
        for (KeySet set : sets) {
            cost += set.testsRows() ? set.costPerRow() : 0;
        }
        return cost;
    }

    @Override
    public boolean precedesExchange() {
        return beforeExchange;
    }

    @Override
    public boolean mayPass(List<ValueRange> ranges) {
        List<KeySet> current = sets;
        if (kind == RuntimeFilter.Kind.COMPOSITE) {
            return !testsRows() || mayHoldCombination(ranges);
        }
        return current.isEmpty()
                || IntStream.range(0, current.size())
                        .anyMatch(key -> current.get(key).mayOccurIn(ranges.get(key)));
    }

    @Override
    public boolean mayPassWithin(LongRange firstKey) {
        List<KeySet> current = sets;
        return keys.size() > 1
                || current.isEmpty()
                || current.get(0).hasNull()
                || current.get(0).mayOccurWithin(new LongVector(2, new long[] {firstKey.min(), firstKey.max()}, null));
    }

    /** Predicates that the one key's column satisfies in every row that passes, for pushdown. */
    List<Expression> conditionsOn(Column column) {
        List<KeySet> current = sets;
        if (current.isEmpty()) {
            return List.of();
        }
        Vector values = listed;
        List<Expression> conditions = values == null
                ? current.get(0).rangeConditionsOn(column)
                : List.of(new InList(
                        column,
                        IntStream.range(0, values.size())
                                .filter(row -> !values.isNull(row))
                                .mapToObj(row -> new Literal(column.type(), Vectors.get(column.type(), values, row)))
                                .distinct()
                                .toList()));
        return current.get(0).hasNull()
                ? Lists.map(conditions, condition -> new Or(List.of(condition, new IsNull(column))))
                : conditions;
    }

    /** The values of the one key, if they are few and a scan can use them. */
    Optional<Vector> listed() {
        return Optional.ofNullable(listed);
    }

    /** A combination can be looked up where each key has a single value, as in a folder. */
    private boolean mayHoldCombination(List<ValueRange> ranges) {
        List<Vector> row = new ArrayList<>();
        for (ValueRange range : ranges) {
            Type type = types.get(row.size());
            if (!RangeEvaluator.isSingleValue(type, range)) {
                return true;
            }
            row.add(Vectors.repeat(type, range.mayHaveValues() ? range.min() : null, 1, Scratch.HEAP));
        }
        return select(Batch.of(1, row), new int[1], Scratch.HEAP) > 0;
    }

    private KeySet ofRange(Column key, @Nullable LongRange range, boolean hasNull, Settings settings) {
        LongRange passing = range == null || range.isEmpty()
                ? range
                : new LongRange(
                        kind == RuntimeFilter.Kind.AT_MOST ? Long.MIN_VALUE : range.min(),
                        kind == RuntimeFilter.Kind.AT_LEAST ? Long.MAX_VALUE : range.max());
        return KeySet.ofRange(key.type(), passing, hasNull, settings.get(Setting.RUNTIME_FILTER_TYPE));
    }

    private boolean isInequality() {
        return kind == RuntimeFilter.Kind.AT_LEAST || kind == RuntimeFilter.Kind.AT_MOST;
    }
}
