package dev.tenon.advice.analysis;

import dev.tenon.catalog.SessionCatalog;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Traces the columns of a plan back to the stored ones that they are computed from. */
public final class Lineage {
    private final Map<Column, Expression> definitions = new HashMap<>();
    private final Map<Column, ColumnOrigin> origins = new HashMap<>();
    private final List<TableReference> tables;
    private final SessionCatalog catalog;

    Lineage(PhysicalPlan plan, List<TableReference> tables, SessionCatalog catalog) {
        this.tables = tables;
        this.catalog = catalog;
        for (PhysicalPlan node : PhysicalPlans.nodes(plan)) {
            if (node instanceof PhysicalScan scan) {
                TableReference source = tableOf(scan);
                scan.fields()
                        .forEach((column, field) ->
                                origins.putIfAbsent(column, new ColumnOrigin(source, scan, column, field)));
            } else if (node instanceof PhysicalProject project) {
                project.assignments().stream()
                        .filter(Assignment::isNew)
                        .forEach(assignment -> definitions.putIfAbsent(assignment.column(), assignment.value()));
            } else if (node instanceof PhysicalSharedScan scan) {
                IntStream.range(0, scan.columns().size())
                        .filter(index ->
                                !scan.columns().get(index).equals(scan.sources().get(index)))
                        .forEach(index -> definitions.putIfAbsent(
                                scan.columns().get(index), scan.sources().get(index)));
            }
        }
        origins.keySet().forEach(definitions::remove);
    }

    public List<TableReference> tables() {
        return tables;
    }

    public TableReference tableOf(PhysicalScan scan) {
        return tables.stream()
                .filter(source ->
                        !Collections.disjoint(source.columns(), scan.fields().keySet()))
                .findFirst()
                .or(() -> tables.stream()
                        .filter(source -> source.alias().equals(scan.alias())
                                && source.source().name().equals(scan.source().name()))
                        .findFirst())
                .orElseGet(() -> new TableReference(
                        scan.source(),
                        scan.alias(),
                        List.of(),
                        null,
                        false,
                        TableReference.findInCatalog(scan.source(), catalog)));
    }

    /** The same value in terms of stored columns, as far as projections made it. */
    public Expression expand(Expression value) {
        return Expressions.rewrite(value, part -> {
            Expression definition = part instanceof Column ? definitions.get(part) : null;
            return definition == null ? part : expand(definition);
        });
    }

    /** The one stored column on which the value depends. */
    public Optional<ColumnOrigin> originOf(Expression value) {
        Set<Column> read = Expressions.columnsOf(expand(value));
        return read.size() == 1
                ? Optional.ofNullable(origins.get(read.iterator().next()))
                : Optional.empty();
    }

    /** The stored column that the value is, but for a wider integer type, which costs nothing. */
    public Optional<ColumnOrigin> bareOriginOf(Expression value) {
        return originOf(value).filter(origin -> {
            Expression expanded = expand(value);
            return expanded instanceof Column
                    || (expanded instanceof Cast cast
                            && cast.input() instanceof Column
                            && cast.type().isInteger()
                            && origin.type().isInteger());
        });
    }

    /** For people, with aliases. */
    public String describe(Expression value) {
        return ExpressionPrinter.print(
                expand(value),
                column -> origins.containsKey(column) ? origins.get(column).toString() : column.name());
    }
}
