package dev.tenon.execute.pipeline;

import dev.tenon.expression.Column;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vectors;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Helpers for a layout: the list of columns of an operator's input, in the order of a batch's vectors. */
public final class Layouts {
    private Layouts() {}

    public static int[] positions(Collection<Column> wanted, List<Column> layout) {
        return wanted.stream().mapToInt(column -> position(column, layout)).toArray();
    }

    public static int position(Column column, List<Column> layout) {
        int position = layout.indexOf(column);
        if (position < 0) {
            throw new IllegalArgumentException(column + " is not among " + layout);
        }
        return position;
    }

    public static List<Type> types(List<Column> columns) {
        return columns.stream().map(Column::type).toList();
    }

    /** One row of NULLs. */
    public static Batch nullRow(List<Column> columns) {
        return Batch.of(
                1,
                columns.stream()
                        .map(column -> Vectors.repeat(column.type(), null, 1, Scratch.HEAP))
                        .toList());
    }

    public static List<Column> concatenate(List<Column> first, List<Column> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
