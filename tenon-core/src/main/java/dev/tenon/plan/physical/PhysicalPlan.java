package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.RuntimeFilter;
import java.io.Serializable;
import java.util.List;

/**
 * A node of the plan that says how a query runs. Immutable and serializable. An operator finds a column by its position
 * in the {@link #columns} of its input.
 */
public sealed interface PhysicalPlan extends Serializable
        permits PhysicalPlan.Leaf,
                PhysicalPlan.Unary,
                PhysicalJoin,
                PhysicalMultiwayJoin,
                PhysicalUnionAll,
                PhysicalRestart,
                PhysicalWith,
                PhysicalExchange {
    /** The output columns, in order, each once. */
    List<Column> columns();

    /** The estimated number of output rows. */
    double rows();

    /** The children. A join's probe side comes before its build side, and a definition before its body. */
    List<PhysicalPlan> inputs();

    /** The same node over other inputs with the same columns. */
    PhysicalPlan withInputs(List<PhysicalPlan> inputs);

    /** The expressions that this node itself evaluates, without its keys. */
    List<Expression> expressions();

    <R> R accept(Visitor<R> visitor);

    /** The plans that this node runs as queries of their own. They are not inputs, so no rewrite reaches into them. */
    default List<PhysicalPlan> subplans() {
        return List.of();
    }

    /** A node without inputs. */
    sealed interface Leaf extends PhysicalPlan permits NamedLeaf, PhysicalValues {

        @Override
        default List<PhysicalPlan> inputs() {
            return List.of();
        }

        @Override
        default PhysicalPlan withInputs(List<PhysicalPlan> inputs) {
            return this;
        }
    }

    /** A leaf that the query reads under an alias: a table, a WITH item or a recursion. */
    sealed interface NamedLeaf extends Leaf
            permits PhysicalScan, PhysicalSharedScan, PhysicalRecursiveUnion, PhysicalWorkTableScan {
        String alias();

        /** The runtime filters that the leaf applies to its rows. */
        List<RuntimeFilter> runtimeFilters();

        NamedLeaf withRuntimeFilters(List<RuntimeFilter> other);
    }

    /** A node with one input. */
    sealed interface Unary extends PhysicalPlan
            permits PhysicalFilter,
                    PhysicalProject,
                    PhysicalExpand,
                    PhysicalUnnest,
                    PhysicalAggregate,
                    PhysicalWindow,
                    PhysicalSort,
                    PhysicalLimit,
                    PhysicalDistribute,
                    PhysicalFragment {
        PhysicalPlan input();

        PhysicalPlan withInput(PhysicalPlan input);

        @Override
        default List<PhysicalPlan> inputs() {
            return List.of(input());
        }

        @Override
        default PhysicalPlan withInputs(List<PhysicalPlan> inputs) {
            return withInput(inputs.get(0));
        }
    }

    /** For code that must handle every kind of node. It has no defaults, so a new node fails to compile until all do. */
    interface Visitor<R> {
        R visitScan(PhysicalScan scan);

        R visitValues(PhysicalValues values);

        R visitSharedScan(PhysicalSharedScan scan);

        R visitRecursiveUnion(PhysicalRecursiveUnion union);

        R visitWorkTableScan(PhysicalWorkTableScan scan);

        R visitFilter(PhysicalFilter filter);

        R visitProject(PhysicalProject project);

        R visitExpand(PhysicalExpand expand);

        R visitUnnest(PhysicalUnnest unnest);

        R visitAggregate(PhysicalAggregate aggregate);

        R visitWindow(PhysicalWindow window);

        R visitSort(PhysicalSort sort);

        R visitLimit(PhysicalLimit limit);

        R visitRestart(PhysicalRestart restart);

        R visitDistribute(PhysicalDistribute distribute);

        R visitFragment(PhysicalFragment fragment);

        R visitJoin(PhysicalJoin join);

        R visitMultiwayJoin(PhysicalMultiwayJoin join);

        R visitUnionAll(PhysicalUnionAll union);

        R visitWith(PhysicalWith with);

        R visitExchange(PhysicalExchange exchange);
    }
}
