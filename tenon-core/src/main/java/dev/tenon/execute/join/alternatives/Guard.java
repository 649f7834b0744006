package dev.tenon.execute.join.alternatives;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import java.util.List;

/** Selects the rows in which a boolean column is TRUE or, unless {@code wanted}, is FALSE or NULL. */
public record Guard(Column column, boolean wanted) {
    /** Writes the numbers of the rows that pass all the guards to {@code selected}, and counts them. */
    public static int select(List<Guard> guards, List<Column> layout, Batch rows, int[] selected) {
        int count = rows.size();
        for (int row = 0; row < count; row++) {
            selected[row] = row;
        }
        for (Guard guard : guards) {
            count = guard.keep((LongVector) rows.column(Layouts.position(guard.column, layout)), selected, count);
        }
        return count;
    }

    private int keep(LongVector truths, int[] rows, int count) {
        long[] values = truths.values();
        boolean[] nulls = truths.nulls();
        int unwanted = wanted ? 0 : 1;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int isNull = nulls != null && nulls[row] ? 1 : 0;
            rows[kept] = row;
            kept += ((int) values[row] & 1 & ~isNull) ^ unwanted;
        }
        return kept;
    }
}
