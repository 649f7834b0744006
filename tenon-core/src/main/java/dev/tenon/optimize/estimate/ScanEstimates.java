package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;
import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.TableSample;
import dev.tenon.catalog.TableSource;
import dev.tenon.catalog.ValueCounts;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.InList;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Selector;
import dev.tenon.function.Environment;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Scan;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Estimates a filtered table from its row count, its ranges and its sample. */
public final class ScanEstimates {
    private final TableSource source;
    private final Map<Column, Integer> fields;
    private final Environment environment;
    private final double rows;
    private @Nullable TableSample sample;

    private ScanEstimates(Scan scan, Environment environment) {
        this.source = scan.source();
        this.fields = Lists.zip(scan.columns(), scan.fields());
        this.environment = environment;
        this.rows = (double) source.rowCount();
    }

    public static Estimate of(LogicalPlan.Scan scan, List<Expression> filters, Environment environment) {
        ScanEstimates table = new ScanEstimates(scan, environment);
        Estimate whole = new Estimate(
                table.rows,
                column -> Optional.ofNullable(table.fields.get(column))
                        .map(field -> table.column(
                                field,
                                new ColumnEstimate.Origin(scan.columns().get(0).id(), table.rows))));
        return filters.isEmpty() ? whole : Estimates.filter(whole, filters, table.selectivity(filters, whole));
    }

    private ColumnEstimate column(int field, ColumnEstimate.Origin origin) {
        Type type = source.fields().get(field).type();
        ValueCounts counts = sample().counts(field);
        ValueRange range = type.storage() == Storage.BYTES ? ValueRange.UNKNOWN : source.range(field);
        double min = ColumnEstimate.position(type, range.min());
        double max = ColumnEstimate.position(type, range.max());
        double distinct = Math.min(counts.distinctIn(rows), Math.max(1, rows));
        if (type.storage() == Storage.LONG && max >= min) {
            distinct = Math.min(distinct, max - min + 1);
        }
        return new ColumnEstimate(distinct, distinct, counts.nullShare(), min, max, List.of(origin));
    }

    /** The sample sees how columns go together, but of a clustered column it knows only a few stretches. */
    private double selectivity(List<Expression> filters, Estimate whole) {
        sample().read(Lists.map(columnsOf(filters), this::fieldOf));
        List<Expression> measurable =
                Lists.filter(filters, filter -> Expressions.isDeterministic(filter) && !boundsClusteredColumn(filter));
        double guessed = Selectivity.of(Lists.filter(filters, filter -> !measurable.contains(filter)), whole);
        if (measurable.isEmpty()) {
            return guessed;
        }
        // Columns named by their fields make the same filter equal from one statement to the next.
        Map<Column, Column> byField = new HashMap<>();
        fields.forEach((column, field) -> byField.put(column, new Column(field, column.name(), column.type())));
        Expression condition = Expressions.substitute(Expressions.and(measurable), byField);
        return guessed * sample().share(condition, () -> measure(condition, () -> Selectivity.of(measurable, whole)));
    }

    private double measure(Expression condition, DoubleSupplier guess) {
        List<Column> layout = List.copyOf(columnsOf(condition));
        Batch batch = sample().read(Lists.map(layout, Column::id));
        if (batch.size() == 0) {
            return guess.getAsDouble();
        }
        try {
            int passed =
                    new Selector(condition, layout, environment).select(batch, new int[batch.size()], new Scratch());
            return passed > 0 ? (double) passed / batch.size() : Math.min(guess.getAsDouble(), 0.5 / batch.size());
        } catch (TenonException failure) {
            // Whether the query meets the row that fails is for the run to find out.
            return guess.getAsDouble();
        }
    }

    private boolean boundsClusteredColumn(Expression filter) {
        boolean bounds = filter instanceof InList
                || (filter instanceof Comparison comparison && comparison.right() instanceof Literal);
        return bounds
                && filter.children().get(0) instanceof Column column
                && sample().counts(fieldOf(column)).clustered();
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
