package dev.tenon.explain;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The display names of one plan's columns. A name that several scans share is qualified by its table's alias. */
final class ColumnLabels {
    private final Map<Column, String> aliases = new HashMap<>();
    private final Map<String, Set<String>> aliasesByName = new HashMap<>();

    ColumnLabels(PhysicalPlan plan) {
        collect(plan);
    }

    String of(Column column) {
        String alias = aliases.get(column);
        boolean shared = aliasesByName.getOrDefault(column.name(), Set.of()).size() > 1;
        return alias != null && shared ? alias + "." + column.name() : column.name();
    }

    /** The name, qualified by its table's alias if it has one. */
    String qualified(Column column) {
        return aliases.containsKey(column) ? aliases.get(column) + "." + column.name() : column.name();
    }

    private void collect(PhysicalPlan plan) {
        plan.inputs().forEach(this::collect);
        if (plan instanceof PhysicalScan scan) {
            scan.fields().keySet().forEach(column -> add(column, scan.alias()));
        } else if (plan instanceof PhysicalSharedScan scan) {
            scan.columns().stream()
                    .filter(column -> !scan.sources().contains(column))
                    .forEach(column -> add(column, scan.alias()));
        } else if (plan instanceof PhysicalPlan.NamedLeaf leaf) {
            leaf.columns().forEach(column -> add(column, leaf.alias()));
            Expressions.columnsOf(leaf.expressions()).forEach(column -> add(column, leaf.alias()));
        } else if (plan instanceof PhysicalProject project) {
            for (Assignment assignment : project.assignments()) {
                if (assignment.value() instanceof Column source
                        && source.name().equals(assignment.column().name())
                        && aliases.containsKey(source)) {
                    aliases.put(assignment.column(), aliases.get(source));
                }
            }
        }
    }

    private void add(Column column, String alias) {
        aliases.put(column, alias);
        aliasesByName.computeIfAbsent(column.name(), name -> new HashSet<>()).add(alias);
    }
}
