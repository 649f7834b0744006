package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;
import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.GivenRows;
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

/** Estimates a scan and its filters from the row counts and column ranges of the table's splits, and from its sample. */
public final class ScanEstimates {
    /** Fewer matching rows than this may be close together by chance. */
    private static final int MIN_ROWS_TO_NARROW = 4;

    private static final double MAX_NARROWED_SHARE = 0.25;
    /** With fewer sampled rows in the partitions that are left, the rows of all partitions tell more. */
    private static final int MIN_ROWS_OF_PARTITIONS = 32;

    private final TableSource source;
    private final Map<Column, Integer> fields;
    private final Environment environment;
    private final double rows;
    private final Estimate whole;
    private @Nullable TableSample sample;

    /** The share of the table's rows that pass some filters, and the sampled rows that do, if they were tested. */
    private record Passing(double share, BitSet sampled) {}

    private ScanEstimates(TableSource source, Map<Column, Integer> fields, Environment environment) {
        this.source = source;
        this.fields = fields;
        this.environment = environment;
        this.rows = (double) source.rowCount();
        this.whole = new Estimate(
                rows, column -> Optional.of(column).filter(fields::containsKey).map(this::column));
    }

    /**
     * The estimate of a scan with these filters.
     *
     * @param left what pruning by tablets has left of the table
     * @param fields the field of each column that is output or filtered
     */
    public static Estimate of(
            LogicalScan scan,
            TableSource left,
            Map<Column, Integer> fields,
            List<Expression> filters,
            Environment environment,
            EstimateAdjustments adjustments) {
        ScanEstimates table = new ScanEstimates(scan.source(), fields, environment);
        return adjustments.ofScan(
                filters.isEmpty() ? table.whole : table.filter(left, filters),
                scan.alias().name(),
                filters,
                table.rows,
                rows -> Estimates.filter(table.whole, filters, rows / Math.max(1, table.rows)));
    }

    /** The estimate of rows that a running query holds, from a sample of their own. It has a column for each field. */
    public static Estimate ofFinished(GivenRows rows, List<Column> columns, Environment environment) {
        ScanEstimates table = new ScanEstimates(
                rows,
                Lists.zip(columns, IntStream.range(0, columns.size()).boxed().toList()),
                environment);
        table.sample = new TableSample(rows);
        return table.whole;
    }

    private ColumnEstimate column(Column column) {
        int field = fieldOf(column);
        Type type = source.fields().get(field).type();
        ColumnStatistics statistics = sample().statistics(field);
        ValueRange range = type.storage() == Storage.BYTES ? ValueRange.UNKNOWN : source.range(field);
        double min = ColumnEstimate.position(type, range.min());
        double max = ColumnEstimate.position(type, range.max());
        double distinct = Math.min(Math.max(1, statistics.distinct()), Math.max(1, rows));
        if (type.storage() == Storage.LONG && max >= min) {
            distinct = Math.min(distinct, max - min + 1);
        }
        int scan = fields.keySet().iterator().next().id();
        return new ColumnEstimate(
                distinct,
                distinct,
                statistics.nullShare(),
                min,
                max,
                List.of(new ColumnEstimate.Origin(scan, rows)),
                statistics.frequent(),
                List.of(new SampledValue(scan, this::sample, byField(column), byField(column), environment)));
    }

    private Estimate filter(TableSource left, List<Expression> filters) {
        Passing passing = PrunedRows.of(source, left, fields, filters, environment)
                .map(pruned -> passing(filters, pruned))
                .orElseGet(() -> passing(filters));
        Estimate filtered = Estimates.filter(whole, filters, passing.share());
        Set<Column> tested = columnsOf(filters);
        return new Estimate(
                filtered.rows(),
                column -> filtered.find(column)
                        .map(values -> tested.contains(column)
                                ? values
                                : narrowRange(values, fieldOf(column), passing.sampled())));
    }

    /** Starts from the rows that pruning leaves, and takes the share of those that pass the other filters. */
    private Passing passing(List<Expression> filters, PrunedRows pruned) {
        List<Expression> others = Lists.filter(filters, Predicate.not(pruned.filters()::contains));
        double tableRows = Math.max(1, rows);
        if (others.isEmpty() && pruned.least() == pruned.most()) {
            return new Passing(pruned.most() / tableRows, new BitSet());
        }
        Passing all = passing(filters);
        Passing pruning = others.isEmpty() ? all : passing(pruned.filters());
        double left = Math.max(pruned.least(), Math.min(pruned.most(), pruning.share() * rows));
        double ofThose = pruning.sampled().cardinality() >= MIN_ROWS_OF_PARTITIONS && pruning.share() > 0
                ? all.share() / pruning.share()
                : passing(others).share();
        return new Passing(left / tableRows * Math.min(1, ofThose), all.sampled());
    }

    /**
     * Filters are evaluated on the sample, which captures correlations. Comparisons on a clustered column use formulas
     * instead, as the sample covers only a few runs of it. A stratified sample has more, and counts if it finds more rows.
     */
    private Passing passing(List<Expression> filters) {
        sample().read(Lists.map(columnsOf(filters), this::fieldOf));
        List<Expression> deterministic = Lists.filter(
                filters, filter -> Expressions.isDeterministic(filter) && !Expressions.hasParameter(filter));
        List<Expression> unclustered = Lists.filter(deterministic, Predicate.not(this::boundsClusteredColumn));
        Passing usual = passing(filters, unclustered);
        if (unclustered.size() == deterministic.size() || !sample().isStratified()) {
            return usual;
        }
        Passing sampled = passing(filters, deterministic);
        return sampled.sampled().cardinality() >= MIN_ROWS_OF_PARTITIONS && sampled.share() > usual.share()
                ? sampled
                : usual;
    }

    /** Evaluates the {@code measurable} filters on the sample, and uses formulas for the others. */
    private Passing passing(List<Expression> filters, List<Expression> measurable) {
        TableSample.Matches matches =
                measurable.isEmpty() ? null : matches(measurable).orElse(null);
        if (matches == null) {
            return new Passing(Selectivity.of(filters, whole), new BitSet());
        }
        double guessed =
                Selectivity.of(Lists.filter(filters, Predicate.not(new HashSet<>(measurable)::contains)), whole);
        BitSet passed = matches.rows();
        double size = matches.tested();
        double share = passed.isEmpty()
                ? Math.min(Selectivity.of(measurable, whole), 0.5 / size)
                : passed.cardinality() / size;
        return new Passing(guessed * share, passed);
    }

    private Optional<TableSample.Matches> matches(List<Expression> filters) {
        Map<Column, Column> byField = new HashMap<>();
        fields.keySet().forEach(column -> byField.put(column, byField(column)));
        Expression condition = Expressions.substitute(Expressions.and(filters), byField);
        List<Column> layout = List.copyOf(columnsOf(condition));
        return sample().matches(condition, Lists.map(layout, Column::id), batch -> evaluate(condition, layout, batch));
    }

    /** Identifying columns by their fields makes the same expression equal across statements, for the sample's cache. */
    private Column byField(Column column) {
        return new Column(fieldOf(column), column.name(), column.type());
    }

    private Optional<IntStream> evaluate(Expression condition, List<Column> layout, Batch batch) {
        try {
            int[] rows = new int[batch.size()];
            int count = new Selector(condition, layout, environment)
                    .select(batch, rows, ScratchLimit.newScratch(SampledValue.MAX_EVALUATION_BYTES));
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
                .map(columns -> narrowRange(values, columns.get(0).range(), (LongVector)
                        columns.get(0).valuesAt(passed)))
                .orElse(values);
    }

    private static ColumnEstimate narrowRange(ColumnEstimate values, LongRange all, LongVector matched) {
        int count = matched.size();
        LongRange kept = LongRange.of(matched);
        // The expected gap between the extremes of this many uniform points and the ends of their range.
        double margin = (double) kept.span() / (count - 1);
        boolean narrow = count >= MIN_ROWS_TO_NARROW
                && !kept.isEmpty()
                && (double) kept.span() + 2 * margin <= MAX_NARROWED_SHARE * (double) all.span();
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
