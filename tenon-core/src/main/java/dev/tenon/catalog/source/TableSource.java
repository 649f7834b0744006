package dev.tenon.catalog.source;

import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** Rows that a query can scan: an immutable snapshot of a table, or some files. */
public interface TableSource extends Serializable {
    /** What plans and errors call it: a table's name, or the path as typed. */
    String name();

    List<Field> fields();

    /** The splits, which threads read independently, in row order. About 100,000 rows each is best. */
    List<? extends Split> splits();

    /** A reader, for one thread, of the given fields. It reserves its buffers from {@code memory}. */
    TableReader newReader(List<Integer> fields, Reservation memory);

    /** A sample for the optimizer's estimates. Return the same one for as long as the rows stay the same. */
    TableSample sample();

    /** The number of rows, which may be an estimate. */
    default long rowCount() {
        return splits().stream().mapToLong(Split::rowCount).sum();
    }

    /** Whether it is certain that no two rows are equal in all these fields, where NULL equals NULL. */
    default boolean isUnique(List<Integer> fields) {
        return sample().isUnique(fields);
    }

    /** Guaranteed bounds on one field's values over all rows. */
    default ValueRange range(int field) {
        Type type = fields().get(field).type();
        return splits().stream()
                .map(split -> split.range(field))
                .reduce((one, other) -> one.union(type, other))
                .orElse(ValueRange.UNKNOWN);
    }

    /** Whether its rows are in this JVM, decoded and exactly counted. */
    default boolean isInMemory() {
        return false;
    }

    /** Whether a value that does not fit the field's type restarts the statement with another type. */
    default boolean hasProvisionalType(int field) {
        return false;
    }

    /**
     * The same rows with {@link dev.tenon.catalog.Table#ADDRESS} as the next field, if reading a few of them again is
     * cheap. Its splits know their range of addresses, so that a scan for some addresses reads only their pages.
     */
    default Optional<TableSource> addressed() {
        return Optional.empty();
    }

    default Detection detection() {
        return Detection.NONE;
    }

    /**
     * For one of the {@link Detection#numbers}: a source of two fields, the parsed values and the raw text of their
     * cells.
     */
    default Optional<TableSource> withRawText(String field) {
        return Optional.empty();
    }

    /**
     * A copy that can read this source's splits but lists none, or as few as it can. A cluster's task gets it with its
     * own splits.
     */
    default TableSource withoutSplits() {
        return this;
    }
}
