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

/** Column lineage: traces the columns of a plan back to the table columns that they are computed from. */
public final class Lineage {
    private final Map<Column, Expression> definitions = new HashMap<>();
    private final Map<Column, ScannedColumn> origins = new HashMap<>();
    private final List<TableReference> tables;
    private final SessionCatalog catalog;

    Lineage(PhysicalPlan plan, List<TableReference> tables, SessionCatalog catalog) {
        this.tables = tables;
        this.catalog = catalog;
        for (PhysicalPlan node : PhysicalPlans.nodes(plan)) {
            if (node instanceof PhysicalScan scan) {
                TableReference reference = tableOf(scan);
                scan.fields()
                        .forEach((column, field) ->
                                origins.putIfAbsent(column, new ScannedColumn(reference, scan, column, field)));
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
                .filter(reference ->
                        !Collections.disjoint(reference.columns(), scan.fields().keySet()))
                .findFirst()
                .or(() -> tables.stream()
                        .filter(reference -> reference.alias().equals(scan.alias())
                                && reference
                                        .source()
                                        .name()
                                        .equals(scan.source().name()))
                        .findFirst())
                .orElseGet(() -> new TableReference(
                        scan.source(),
                        scan.alias(),
                        List.of(),
                        null,
                        false,
                        TableReference.findInCatalog(scan.source(), catalog)));
    }

    /** Rewrites the expression in terms of table columns, by inlining projections. */
    public Expression expand(Expression value) {
        return Expressions.rewrite(value, part -> {
            Expression definition = part instanceof Column ? definitions.get(part) : null;
            return definition == null ? part : expand(definition);
        });
    }

    /** The table column on which the expression depends, if there is exactly one. */
    public Optional<ScannedColumn> originOf(Expression value) {
        Set<Column> read = Expressions.columnsOf(expand(value));
        return read.size() == 1
                ? Optional.ofNullable(origins.get(read.iterator().next()))
                : Optional.empty();
    }

    /**
     * The table column that the expression passes on unchanged. A cast between integer types is ignored, as it costs
     * nothing.
     */
    public Optional<ScannedColumn> bareOriginOf(Expression value) {
        return originOf(value).filter(origin -> {
            Expression expanded = expand(value);
            return expanded instanceof Column
                    || (expanded instanceof Cast cast
                            && cast.input() instanceof Column
                            && cast.type().isInteger()
                            && origin.type().isInteger());
        });
    }

    /** The expression as a finding shows it, with table aliases. */
    public String describe(Expression value) {
        return ExpressionPrinter.print(
                expand(value),
                column -> origins.containsKey(column) ? origins.get(column).toString() : column.name());
    }
}
