package dev.tenon.advice.analysis;

import dev.tenon.expression.Column;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.type.Type;
import java.util.Map;

/** A stored column, as one scan of a plan reads it. */
public record Origin(TableRead source, PhysicalScan scan, Column column, int field) {
    public Type type() {
        return column.type();
    }

    public String name() {
        return source.rows().fields().get(field).name();
    }

    public String sql() {
        return source.sql(name());
    }

    /** A scan of this column in all the table's rows. */
    public PhysicalPlan everyRow() {
        return source.scan(Map.of(column, field));
    }

    @Override
    public String toString() {
        return source.alias() + "." + name();
    }
}
