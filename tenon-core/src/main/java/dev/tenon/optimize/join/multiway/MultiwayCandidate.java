package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.JoinEstimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.join.multiway.CyclicCore.KeyComparison;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Bound;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Duplicates;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.InputKey;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Variable;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.type.Type;
import dev.tenon.vector.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The multiway join of one core: its cost, its estimate and its plan. */
final class MultiwayCandidate {
    /** Collecting one key of one row, numbering it and sorting by it. */
    private static final double LOAD_KEY = 2;

    /** The buffers and arrays of a search, which make binary joins quicker on a few hundred rows. */
    private static final double SETUP = 10_000;

    private final OptimizerContext context;
    private final CyclicCore core;
    private final JoinVariables variables;
    private final List<Subplan> inputs;
    private final Set<Column> carried;
    private final List<Column> outputs;
    private final Map<Expression, Column> computedKeys = new HashMap<>();

    /**
     * @param inputs the core's relations, in order
     * @param carried the columns that are read above the graph's joins
     */
    MultiwayCandidate(OptimizerContext context, CyclicCore core, List<Subplan> inputs, Set<Column> carried) {
        this.context = context;
        this.core = core;
        this.variables = new JoinVariables(core);
        this.inputs = inputs;
        this.carried = carried;
        Set<Column> needed = new HashSet<>(carried);
        needed.addAll(core.columnsReadAbove());
        this.outputs = inputs.stream()
                .flatMap(input -> input.plan().columns().stream())
                .filter(needed::contains)
                .toList();
    }

    /** The cost of indexing the inputs, without that of producing them. */
    double loadCost() {
        double cost = SETUP;
        for (int input = 0; input < inputs.size(); input++) {
            double rows = inputs.get(input).estimate().rows();
            double words = LOAD_KEY * keysOf(input).size() + CostModel.width(payloadOf(input));
            cost += rows * words * CostModel.cachePenalty(rows);
        }
        return cost;
    }

    VariableOrdering ordering() {
        long listed = 0;
        for (int input = 0; input < inputs.size(); input++) {
            listed |= payloadOf(input).isEmpty() ? 0 : variables.variablesOf(variables.relationOf(input));
            for (int variable = 0; variable < variables.size(); variable++) {
                listed |= variables.key(input, variable).stream().anyMatch(outputs::contains) ? 1L << variable : 0;
            }
        }
        return new VariableOrdering(variables, Lists.map(inputs, Subplan::estimate), listed);
    }

    /** The cost of producing the inputs. */
    double inputCost() {
        return inputs.stream().mapToDouble(Subplan::cost).sum();
    }

    /** The join with its residual, as a leaf for the graph's other joins. */
    JoinTree.Leaf leaf(VariableOrdering ordering, List<Integer> order, JoinDecision decision) {
        List<Variable> bound = new ArrayList<>();
        long set = 0;
        for (int variable : order) {
            set |= 1L << variable;
            bound.add(new Variable(keys(variable), variables.matchesNull(variable), ordering.bindings(set)));
        }
        Estimate joined = estimate(ordering);
        PhysicalMultiwayJoin multiway = new PhysicalMultiwayJoin(
                IntStream.range(0, inputs.size()).mapToObj(this::input).toList(),
                semiInputs(),
                List.copyOf(bound),
                Lists.map(variables.comparisons(), comparison -> bound(comparison, order)),
                outputs,
                Duplicates.REPEATED,
                context.columns().create("matches", Type.BIGINT),
                "",
                decision,
                joined.rows());
        // On a cluster, shared rows would be one more stage to wait for.
        PhysicalPlan join =
                context.settings().plansForCluster() ? multiway : new SharedScans(context.columns()).apply(multiway);
        List<Expression> residual = core.residual();
        Estimate estimate = Estimates.filter(joined, residual);
        return new JoinTree.Leaf(
                core.relations(),
                new Subplan(
                        residual.isEmpty()
                                ? join
                                : new PhysicalFilter(join, Expressions.and(residual), estimate.rows()),
                        estimate,
                        inputCost()),
                CostModel.width(Lists.filter(outputs, carried::contains)));
    }

    /**
     * Takes the geometric mean of two estimates. One assumes that keys are independent, and finds too few cycles in real graphs.
     * That of binary joins takes the keys that close a cycle for a foreign key, and finds too many; the AGM bound caps it.
     */
    private Estimate estimate(VariableOrdering ordering) {
        Estimate binary = inputs.get(0).estimate();
        double bound = Math.sqrt(binary.rows());
        for (int input = 1; input < inputs.size(); input++) {
            Estimate next = inputs.get(input).estimate();
            binary = JoinEstimates.of(JoinKind.INNER, binary, next, equalitiesWithEarlier(input), List.of());
            bound *= Math.sqrt(next.rows());
        }
        double independent = Math.max(1, ordering.rows(semiInputs()));
        return binary.resized(Math.sqrt(independent * Math.max(independent, Math.min(bound, binary.rows()))));
    }

    private List<EquiCondition> equalitiesWithEarlier(int input) {
        long relation = variables.relationOf(input);
        List<EquiCondition> equalities = new ArrayList<>();
        for (KeyClass keys : core.classes()) {
            long first = Long.lowestOneBit(keys.relations() & core.relations());
            if (first != relation && (keys.relations() & relation) != 0) {
                equalities.add(new EquiCondition(
                        keys.keysOf(first, core.graph()).get(0),
                        keys.keysOf(relation, core.graph()).get(0),
                        keys.matchesNull()));
            }
        }
        return equalities;
    }

    private long semiInputs() {
        long semi = 0;
        for (int input = 0; input < inputs.size(); input++) {
            semi |= (variables.relationOf(input) & core.semiRelations()) == 0 ? 0 : 1L << input;
        }
        return semi;
    }

    private List<InputKey> keys(int variable) {
        return IntStream.range(0, inputs.size())
                .mapToObj(input -> new InputKey(input, Lists.map(variables.key(input, variable), this::column)))
                .filter(key -> !key.columns().isEmpty())
                .toList();
    }

    private Bound bound(KeyComparison comparison, List<Integer> order) {
        int left = order.indexOf(variables.variableOf(comparison.left()));
        int right = order.indexOf(variables.variableOf(comparison.right()));
        return left > right
                ? new Bound(left, comparison.operator(), right)
                : new Bound(right, comparison.operator().mirrored(), left);
    }

    /** The input's keys and payload. If it has several keys of one class, they must be equal. */
    private PhysicalPlan input(int input) {
        List<Expression> equalities = new ArrayList<>();
        for (KeyClass keys : core.classes()) {
            List<Expression> own = keys.keysOf(variables.relationOf(input), core.graph());
            Operator operator = keys.matchesNull() ? Operator.NOT_DISTINCT : Operator.EQUAL;
            own.stream().skip(1).forEach(key -> equalities.add(TypedExpressions.compare(operator, own.get(0), key)));
        }
        PhysicalPlan rows = inputs.get(input).plan();
        if (!equalities.isEmpty()) {
            rows = new PhysicalFilter(rows, Expressions.and(equalities), rows.rows());
        }
        List<Assignment> assignments = Lists.union(
                Lists.map(keysOf(input), key -> new Assignment(column(key), key)),
                Lists.map(payloadOf(input), Assignment::keep));
        return Set.copyOf(Lists.map(assignments, Assignment::column)).equals(Set.copyOf(rows.columns()))
                ? rows
                : new PhysicalProject(rows, assignments, rows.rows());
    }

    private List<Expression> keysOf(int input) {
        return IntStream.range(0, variables.size())
                .mapToObj(variable -> variables.key(input, variable))
                .flatMap(List::stream)
                .toList();
    }

    private List<Column> payloadOf(int input) {
        List<Expression> keys = keysOf(input);
        return Lists.filter(
                inputs.get(input).plan().columns(),
                column -> outputs.contains(column)
                        && !(keys.contains(column) && Keys.equalValuesAreIdentical(column.type())));
    }

    private Column column(Expression key) {
        return key instanceof Column column
                ? column
                : computedKeys.computeIfAbsent(
                        key, unused -> context.columns().create(ExpressionPrinter.print(key), key.type()));
    }
}
