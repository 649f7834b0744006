package dev.tenon.optimize.tree;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks a plan's invariants after each rule, when assertions are on. Every column is defined once and is available
 * where it is read, and no volatile call has been copied.
 */
public final class PlanCheck {
    private final Set<Column> made = new HashSet<>();
    private final Map<Integer, List<Column>> definitions = new HashMap<>();
    private final List<String> faults = new ArrayList<>();

    private PlanCheck() {}

    /** The violated invariants. Any is a bug in Tenon. */
    public static List<String> faults(LogicalPlan plan) {
        PlanCheck check = new PlanCheck();
        check.visit(plan, List.of());
        check.requireNoCopies(LogicalPlans.nodes(plan).stream().map(LogicalPlan::expressions));
        return check.faults;
    }

    /** The same for a physical plan, of which only the volatile calls are checked. */
    public static List<String> faults(PhysicalPlan plan) {
        PlanCheck check = new PlanCheck();
        check.requireNoCopies(PhysicalPlans.nodes(plan).stream().map(PhysicalPlan::expressions));
        return check.faults;
    }

    private void requireNoCopies(Stream<List<Expression>> expressions) {
        if (VolatileFunction.isRepeatedIn(expressions.flatMap(List::stream).toList())) {
            faults.add("A volatile call has been copied");
        }
    }

    private void visit(LogicalPlan node, List<Column> outer) {
        visitInputs(node, outer);
        Set<Column> visible = new HashSet<>(outer);
        node.inputs().forEach(input -> visible.addAll(input.columns()));
        for (Column column : columnsOf(node.expressions())) {
            require(visible.contains(column), node, "reads the missing column", column);
        }
        for (Column column : node.definedColumns()) {
            require(made.add(column), node, "makes again the column", column);
        }
        require(Set.copyOf(node.columns()).size() == node.columns().size(), node, "gives a column twice");
        if (node instanceof LogicalSharedScan scan) {
            List<Column> defined = definitions.get(scan.id());
            require(defined != null && defined.containsAll(scan.sources()), node, "reads what is not defined");
        } else if (node instanceof LogicalSetOperation operation) {
            List<Type> types = Lists.map(operation.columns(), Column::type);
            for (LogicalPlan input : operation.inputs()) {
                require(types.equals(Lists.map(input.columns(), Column::type)), node, "has an input of other types");
            }
        }
    }

    private void visitInputs(LogicalPlan node, List<Column> outer) {
        if (node instanceof LogicalDependentJoin join) {
            visit(join.left(), outer);
            visit(join.right(), Lists.concat(outer, join.left().columns()));
        } else if (node instanceof LogicalWith with) {
            visit(with.definition(), outer);
            definitions.put(with.id(), with.definition().columns());
            visit(with.body(), outer);
            definitions.remove(with.id());
        } else {
            node.inputs().forEach(input -> visit(input, outer));
        }
    }

    private void require(boolean holds, LogicalPlan node, String fault, Column column) {
        require(holds, node, holds ? fault : fault + " " + column);
    }

    private void require(boolean holds, LogicalPlan node, String fault) {
        if (!holds) {
            faults.add(node.getClass().getSimpleName() + " " + fault);
        }
    }
}
