package dev.tenon.plan.physical;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.type.Subfields;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a table or files that pass all filters. A filter that cannot fail may run in any order; one that
 * can fail sees only the rows that passed those before it.
 *
 * @param fields the position in the source of each column that is output or that a filter reads
 * @param subfields what is used of those nested columns that are not used whole
 * @param lookup present if the rows are found through an index
 */
public record PhysicalScan(
        TableSource source,
        String alias,
        List<Column> columns,
        Map<Column, Integer> fields,
        List<Expression> filters,
        List<RuntimeFilter> runtimeFilters,
        IndexProbe.@Nullable OfConstants lookup,
        double rows,
        Map<Column, Subfields> subfields)
        implements PhysicalPlan.NamedLeaf {
    public PhysicalScan(
            TableSource source,
            String alias,
            List<Column> columns,
            Map<Column, Integer> fields,
            List<Expression> filters,
            List<RuntimeFilter> runtimeFilters,
            IndexProbe.@Nullable OfConstants lookup,
            double rows) {
        this(source, alias, columns, fields, filters, runtimeFilters, lookup, rows, Map.of());
    }

    public PhysicalScan withSubfields(Map<Column, Subfields> used) {
        return new PhysicalScan(source, alias, columns, fields, filters, runtimeFilters, lookup, rows, used);
    }

    @Override
    public PhysicalScan withRuntimeFilters(List<RuntimeFilter> other) {
        return new PhysicalScan(source, alias, columns, fields, filters, other, lookup, rows, subfields);
    }

    public PhysicalScan withSource(TableSource other) {
        return new PhysicalScan(other, alias, columns, fields, filters, runtimeFilters, lookup, rows, subfields);
    }

    public PhysicalScan withLookup(IndexProbe.@Nullable OfConstants other) {
        return new PhysicalScan(source, alias, columns, fields, filters, runtimeFilters, other, rows, subfields);
    }

    @Override
    public List<Expression> expressions() {
        return filters;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitScan(this);
    }
}
