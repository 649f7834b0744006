package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;
import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.InList;
import dev.tenon.expression.Literal;
import dev.tenon.expression.ScratchLimit;
import dev.tenon.expression.Selector;
import dev.tenon.function.Environment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Estimates a scan and its filters from the table's row count, column ranges and sample. */
public final class ScanEstimates {
    /** Fewer matching rows than this may be close together by chance. */
    private static final int MIN_ROWS_TO_NARROW = 4;

    private static final double MAX_NARROWED_SHARE = 0.25;

    /** A filter that builds more bytes of strings than this from the sample gets the default selectivity. */
    private static final long MAX_EVALUATION_BYTES = 16 << 20;

    private final TableSource source;
    private final Map<Column, Integer> fields;
    private final Environment environment;
    private final double rows;
    private @Nullable TableSample sample;

    private ScanEstimates(LogicalScan scan, Environment environment) {
        this.source = scan.source();
        this.fields = Lists.zip(scan.columns(), scan.fields());
        this.environment = environment;
        this.rows = (double) source.rowCount();
    }

    public static Estimate of(LogicalScan scan, List<Expression> filters, Environment environment) {
        ScanEstimates table = new ScanEstimates(scan, environment);
        Estimate whole = new Estimate(
                table.rows,
                column -> Optional.ofNullable(table.fields.get(column))
                        .map(field -> table.column(
                                field,
                                new ColumnEstimate.Origin(scan.columns().get(0).id(), table.rows))));
        return filters.isEmpty() ? whole : table.filter(whole, filters);
    }

    private ColumnEstimate column(int field, ColumnEstimate.Origin origin) {
        Type type = source.fields().get(field).type();
        ColumnStatistics statistics = sample().statistics(field);
        ValueRange range = type.storage() == Storage.BYTES ? ValueRange.UNKNOWN : source.range(field);
        double min = ColumnEstimate.position(type, range.min());
        double max = ColumnEstimate.position(type, range.max());
        double distinct = Math.min(Math.max(1, statistics.distinct()), Math.max(1, rows));
        if (type.storage() == Storage.LONG && max >= min) {
            distinct = Math.min(distinct, max - min + 1);
        }
        return new ColumnEstimate(
                distinct, distinct, statistics.nullShare(), min, max, List.of(origin), statistics.frequent());
    }

    /**
     * Filters are evaluated on the sample, which captures correlations. Comparisons on a clustered column use formulas
     * instead, as the sample covers only a few runs of it.
     */
    private Estimate filter(Estimate whole, List<Expression> filters) {
        sample().read(Lists.map(columnsOf(filters), this::fieldOf));
        List<Expression> measurable =
                Lists.filter(filters, filter -> Expressions.isDeterministic(filter) && !boundsClusteredColumn(filter));
        double guessed =
                Selectivity.of(Lists.filter(filters, Predicate.not(new HashSet<>(measurable)::contains)), whole);
        if (measurable.isEmpty()) {
            return Estimates.filter(whole, filters, guessed);
        }
        // Identifying columns by their fields makes the same filter equal across statements, for the sample's cache.
        Map<Column, Column> byField = new HashMap<>();
        fields.forEach((column, field) -> byField.put(column, new Column(field, column.name(), column.type())));
        Expression condition = Expressions.substitute(Expressions.and(measurable), byField);
        List<Column> layout = List.copyOf(columnsOf(condition));
        TableSample.Matches matches = sample().matches(
                        condition, Lists.map(layout, Column::id), rows -> evaluate(condition, layout, rows))
                .orElse(null);
        if (matches == null) {
            return Estimates.filter(whole, filters);
        }
        BitSet passed = matches.rows();
        double size = matches.tested();
        double share = passed.isEmpty()
                ? Math.min(Selectivity.of(measurable, whole), 0.5 / size)
                : passed.cardinality() / size;
        Estimate filtered = Estimates.filter(whole, filters, guessed * share);
        Set<Column> tested = columnsOf(filters);
        return new Estimate(
                filtered.rows(),
                column -> filtered.find(column)
                        .map(values ->
                                tested.contains(column) ? values : narrowRange(values, fieldOf(column), passed)));
    }

    private Optional<IntStream> evaluate(Expression condition, List<Column> layout, Batch batch) {
        try {
            int[] rows = new int[batch.size()];
            int count = new Selector(condition, layout, environment)
                    .select(batch, rows, ScratchLimit.newScratch(MAX_EVALUATION_BYTES));
            return Optional.of(Arrays.stream(rows, 0, count));
        } catch (TenonException failure) {
            // The query itself may never reach the failing row, so planning must not fail.
            return Optional.empty();
        }
    }

    /**
     * Narrows the range of a column that is correlated with the filter, as a calendar's ids are with its year. A table
     * that has only such ids then matches far more often than the size of the calendar suggests.
     */
    private ColumnEstimate narrowRange(ColumnEstimate values, int field, BitSet passed) {
        if (passed.cardinality() < MIN_ROWS_TO_NARROW
                || source.fields().get(field).type().storage() != Storage.LONG) {
            return values;
        }
        return sample().read(List.of(field))
                .map(columns -> narrowRange(values, (LongVector) columns.get(0).values(), (LongVector)
                        columns.get(0).valuesAt(passed)))
                .orElse(values);
    }

    private static ColumnEstimate narrowRange(ColumnEstimate values, LongVector all, LongVector matched) {
        int count = matched.size();
        LongRange kept = LongRange.of(matched);
        // The expected gap between the extremes of this many uniform points and the ends of their range.
        double margin = (double) kept.span() / (count - 1);
        boolean narrow = count >= MIN_ROWS_TO_NARROW
                && !kept.isEmpty()
                && (double) kept.span() + 2 * margin
                        <= MAX_NARROWED_SHARE * (double) LongRange.of(all).span();
        return narrow ? values.withRange((double) kept.min() - margin, (double) kept.max() + margin) : values;
    }

    private boolean boundsClusteredColumn(Expression filter) {
        boolean bounds = filter instanceof InList
                || (filter instanceof Comparison comparison && comparison.right() instanceof Literal);
        return bounds && filter.children().get(0) instanceof Column column && sample().isClustered(fieldOf(column));
    }

    private int fieldOf(Column column) {
        return requireNonNull(fields.get(column));
    }

    private TableSample sample() {
        if (sample == null) {
            sample = source.sample();
        }
        return sample;
    }
}
