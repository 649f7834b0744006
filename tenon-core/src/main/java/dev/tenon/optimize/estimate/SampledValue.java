package dev.tenon.optimize.estimate;

import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.catalog.statistics.ValueCounts;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Projector;
import dev.tenon.expression.ScratchLimit;
import dev.tenon.function.Environment;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A table's field, or a function of it, whose frequencies can be looked up in the table's sample. Nothing is read until
 * they are asked for.
 *
 * @param scan the id of its {@link ColumnEstimate.Origin}
 * @param value over {@code field}, a column whose id is the field's position, so that it is equal across statements
 */
public record SampledValue(
        int scan, Supplier<TableSample> sample, Column field, Expression value, Environment environment) {
    /** A function that builds more bytes of strings than this from the sample is not evaluated on it. */
    static final long MAX_EVALUATION_BYTES = 16 << 20;

    /** {@code function} of this value, which it reads as {@code argument}. */
    SampledValue through(Expression function, Column argument) {
        return new SampledValue(
                scan, sample, field, Expressions.substitute(function, Map.of(argument, value)), environment);
    }

    /** The number of values, if the function maps different values of the field to one; otherwise infinite. */
    double mergedDistinct() {
        int arguments =
                sample.get().counts(field.id()).map(ValueCounts::distinct).orElse(0);
        return counts().filter(counts -> counts.distinct() < arguments)
                .map(counts -> counts.distinctIn(sample.get().tableRows()))
                .orElse(Double.POSITIVE_INFINITY);
    }

    double skew() {
        return counts().map(counts -> counts.skewIn(sample.get().tableRows())).orElse(1.0);
    }

    /** The value in each sampled row, in canonical form. Empty unless the sample has the field for all its rows. */
    Optional<Vector> values() {
        return sample.get()
                .read(List.of(field.id()))
                .map(columns -> columns.get(0))
                .filter(column -> column.stride() == 1)
                .flatMap(column -> evaluate(Batch.of(column.values().size(), List.of(column.values()))))
                .map(values -> Keys.canonical(value.type(), values, Scratch.HEAP));
    }

    private Optional<ValueCounts> counts() {
        return value instanceof Column
                ? sample.get().counts(field.id())
                : sample.get().counts(value, field.id(), this::evaluate);
    }

    private Optional<Vector> evaluate(Batch rows) {
        try {
            return Optional.of(new Projector(List.of(value), List.of(field), environment)
                    .project(rows, ScratchLimit.newScratch(MAX_EVALUATION_BYTES))
                    .column(0));
        } catch (TenonException failure) {
            // The query itself may never reach the failing row, so planning must not fail.
            return Optional.empty();
        }
    }
}
