package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Alias;
import java.util.List;

/**
 * A node of the plan that says what a query computes. Immutable.
 *
 * <p>Each column is defined by one node, and any node above it may refer to it. An expression refers to a column that is
 * not from its node's inputs only inside the right side of a {@link LogicalDependentJoin}.
 */
public sealed interface LogicalPlan
        permits LogicalPlan.Leaf,
                LogicalPlan.Unary,
                LogicalJoin,
                LogicalDependentJoin,
                LogicalAsOfJoin,
                LogicalSetOperation,
                LogicalWith {
    /** The output columns, in order, each once. */
    List<Column> columns();

    /** The children. */
    List<LogicalPlan> inputs();

    /** The same node over other inputs. */
    LogicalPlan withInputs(List<LogicalPlan> inputs);

    /** The expressions that this node itself evaluates, including its keys. */
    List<Expression> expressions();

    /** The columns that this node defines, as opposed to those that it passes through. */
    List<Column> definedColumns();

    <R> R accept(Visitor<R> visitor);

    /** The plans that this node runs as queries of their own. They are not inputs, so no rewrite reaches into them. */
    default List<LogicalPlan> subplans() {
        return List.of();
    }

    /** A node without inputs. */
    sealed interface Leaf extends LogicalPlan permits NamedLeaf, LogicalValues {

        @Override
        default List<LogicalPlan> inputs() {
            return List.of();
        }

        @Override
        default LogicalPlan withInputs(List<LogicalPlan> inputs) {
            return this;
        }

        @Override
        default List<Column> definedColumns() {
            return columns();
        }
    }

    /** A leaf that the query reads under an alias: a table, a WITH item or a recursion. */
    sealed interface NamedLeaf extends Leaf
            permits LogicalScan, LogicalSharedScan, LogicalRecursiveUnion, LogicalWorkTableScan {
        Alias alias();
    }

    /** A node with one input. */
    sealed interface Unary extends LogicalPlan
            permits LogicalFilter,
                    LogicalProject,
                    LogicalExpand,
                    LogicalUnnest,
                    LogicalAggregate,
                    LogicalWindow,
                    LogicalSort,
                    LogicalDistribute,
                    LogicalLimit {
        LogicalPlan input();

        LogicalPlan withInput(LogicalPlan input);

        @Override
        default List<LogicalPlan> inputs() {
            return List.of(input());
        }

        @Override
        default LogicalPlan withInputs(List<LogicalPlan> inputs) {
            return withInput(inputs.get(0));
        }
    }

    /** For code that must handle every kind of node. It has no defaults, so a new node fails to compile until all do. */
    interface Visitor<R> {
        R visitScan(LogicalScan scan);

        R visitValues(LogicalValues values);

        R visitSharedScan(LogicalSharedScan scan);

        R visitRecursiveUnion(LogicalRecursiveUnion union);

        R visitWorkTableScan(LogicalWorkTableScan scan);

        R visitFilter(LogicalFilter filter);

        R visitProject(LogicalProject project);

        R visitExpand(LogicalExpand expand);

        R visitUnnest(LogicalUnnest unnest);

        R visitAggregate(LogicalAggregate aggregate);

        R visitWindow(LogicalWindow window);

        R visitSort(LogicalSort sort);

        R visitDistribute(LogicalDistribute distribute);

        R visitLimit(LogicalLimit limit);

        R visitJoin(LogicalJoin join);

        R visitDependentJoin(LogicalDependentJoin join);

        R visitAsOfJoin(LogicalAsOfJoin join);

        R visitSetOperation(LogicalSetOperation operation);

        R visitWith(LogicalWith with);
    }
}
