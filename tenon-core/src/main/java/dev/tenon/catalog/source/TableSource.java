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

    /** The pieces that threads read independently, in the order of their rows. About 100,000 rows each is best. */
    List<? extends Split> splits();

    /** A reader, for one thread, of the given fields. It reserves its buffers from {@code memory}. */
    TableReader newReader(List<Integer> fields, Reservation memory);

    /** Some rows for the optimizer's estimates. Keep the sample for as long as the rows stay the same. */
    TableSample sample();

    /** The number of rows, which may be an estimate. */
    default long rowCount() {
        return splits().stream().mapToLong(Split::rowCount).sum();
    }

    /** Whether it is certain that no two rows agree in all these fields, where NULL agrees with NULL. */
    default boolean isUnique(List<Integer> fields) {
        return sample().isUnique(fields);
    }

    /** What is known for certain of one field over all rows. */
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

    default Detection detection() {
        return Detection.NONE;
    }

    /** For one of the {@link Detection#numbers}: a source of two fields, its values and its tablets as they are written. */
    default Optional<TableSource> asWritten(String field) {
        return Optional.empty();
    }

    /** A source that can read this one's splits but lists none, or as few as it can. It is what a task is sent with its own. */
    default TableSource withoutSplits() {
        return this;
    }
}
