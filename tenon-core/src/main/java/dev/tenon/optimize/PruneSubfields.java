package dev.tenon.optimize;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Subfields;
import dev.tenon.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells each scan which fields of its nested columns the plan uses, so that a file's reader decodes no others.
 *
 * <pre>
 * Aggregate[sum(item.qty)]          Aggregate[sum(item.qty)]
 *   Unnest[item in items]     =&gt;      Unnest[item in items]
 *     Scan orders(items)                Scan orders(items(qty))
 * </pre>
 *
 * A value is used whole unless it is only passed on, or is the operand of a function that is known to look at a part.
 */
final class PruneSubfields {
    private final Map<Column, Subfields> used = new HashMap<>();

    private PruneSubfields() {}

    static PhysicalPlan apply(PhysicalPlan plan) {
        List<PhysicalPlan> nodes = PhysicalPlans.nodes(plan);
        if (nodes.stream()
                .noneMatch(node -> node instanceof PhysicalScan scan
                        && scan.fields().keySet().stream().anyMatch(PruneSubfields::hasStructs))) {
            return plan;
        }
        PruneSubfields rule = new PruneSubfields();
        plan.columns().forEach(column -> rule.use(column, Subfields.ALL));
        // Copies of a subplan may share columns, so one pass from the top may not reach all their uses.
        Map<Column, Subfields> before;
        do {
            before = Map.copyOf(rule.used);
            nodes.forEach(rule::visit);
        } while (!before.equals(rule.used));
        return rule.pruned(plan);
    }

    private static boolean hasStructs(Column column) {
        return column.type().contains(Type::isStruct);
    }

    private PhysicalPlan pruned(PhysicalPlan node) {
        if (!(node instanceof PhysicalScan scan)) {
            return node.withInputs(Lists.map(node.inputs(), this::pruned));
        }
        Map<Column, Subfields> parts = new LinkedHashMap<>();
        scan.fields().keySet().stream()
                .filter(column -> hasStructs(column) && !usedOf(column).equals(Subfields.ALL))
                .forEach(column -> parts.put(column, usedOf(column)));
        return scan.withSubfields(parts);
    }

    private void visit(PhysicalPlan node) {
        if (node instanceof PhysicalProject project) {
            project.assignments().forEach(assignment -> use(assignment.value(), usedOf(assignment.column())));
        } else if (node instanceof PhysicalUnnest unnest) {
            Lists.zip(unnest.elements(), unnest.lists()).forEach((element, list) -> use(list, usedOf(element)));
        } else {
            node.expressions().forEach(value -> use(value, Subfields.ALL));
            columnsUsedWhole(node).forEach(column -> use(column, Subfields.ALL));
        }
    }
    /** The columns that a node reads other than through its expressions. For a node that gives its inputs' columns new ids, those are all. */
    private static List<Column> columnsUsedWhole(PhysicalPlan node) {
        if (node instanceof PhysicalFilter || node instanceof PhysicalLimit) {
            return List.of();
        } else if (node instanceof PhysicalJoin join && join.search().merges().isEmpty()) {
            return join.search().columns();
        } else if (node instanceof PhysicalAggregate aggregate) {
            return aggregate.keys();
        } else if (node instanceof PhysicalSort sort) {
            return Lists.map(sort.keys(), SortKey::column);
        } else if (node instanceof PhysicalWindow window) {
            return Lists.concat(window.partition(), Lists.map(window.order(), SortKey::column));
        }
        List<PhysicalPlan> inputs = node instanceof PhysicalWith with ? List.of(with.definition()) : node.inputs();
        return inputs.stream().flatMap(input -> input.columns().stream()).toList();
    }

    private Subfields usedOf(Column column) {
        return used.getOrDefault(column, Subfields.NONE);
    }

    private void use(Expression value, Subfields parts) {
        if (value instanceof Column column) {
            used.merge(
                    column,
                    column.type().isNested() && !column.type().isMap() ? parts : Subfields.ALL,
                    Subfields::union);
            return;
        }
        List<Expression> operands = value.children();
        for (int index = 0; index < operands.size(); index++) {
            use(operands.get(index), index == 0 ? ofFirstOperand(value, parts) : Subfields.ALL);
        }
    }

    private static Subfields ofFirstOperand(Expression value, Subfields parts) {
        int field = NestedExpressions.fieldIndex(value);
        if (field >= 0) {
            Type struct = value.children().get(0).type();
            return struct.isUnnamedStruct()
                    ? Subfields.ALL
                    : Subfields.of(
                            struct.fields().get(field).name(), value.type().isNested() ? parts : Subfields.ALL);
        }
        return switch (Expressions.functionOf(value)) {
            case "list_extract", "list_slice", "list_reverse", "flatten" ->
                value.type().isNested() ? parts : Subfields.ALL;
            case "length", "cardinality" -> Subfields.NONE;
            default -> value instanceof IsNull ? Subfields.NONE : Subfields.ALL;
        };
    }
}
