package dev.tenon.advice.analysis;

import dev.tenon.expression.Column;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.type.Type;
import java.util.Map;

/** A table column, as one scan of the plan reads it. */
public record ScannedColumn(TableReference table, PhysicalScan scan, Column column, int field) {
    public Type type() {
        return column.type();
    }

    public String name() {
        return table.source().fields().get(field).name();
    }

    public String sql() {
        return table.sql(name());
    }

    /** An unfiltered scan of this column. */
    public PhysicalPlan fullScan() {
        return table.scan(Map.of(column, field));
    }

    @Override
    public String toString() {
        return table.alias() + "." + name();
    }
}
