package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Duplicates;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Has a multiway join return one row for many equal ones, where its reader needs only their number, or not even that.
 *
 * <pre>
 * Aggregate[a; count(*), sum(v), max(v)]          Aggregate[a; sum(n), sum(v * n), max(v)]
 *   MultiwayJoin                            =&gt;      MultiwayJoin, counting n
 * </pre>
 *
 * Equal rows fare alike in a filter, in a projection and on the probe side of a join, unless one of those is volatile. No
 * weight is 0, so the same groups exist. An exact product has 128 bits, which two factors of 64 cannot overflow; that of a partial sum defers its overflow. A float's
 * product differs from its repeated sum only by rounding. Any other aggregate keeps its rows.
 */
public record MultiwayCounting(ColumnFactory columns) {
    public PhysicalPlan apply(PhysicalPlan plan) {
        return PhysicalPlans.nodes(plan).stream().anyMatch(PhysicalMultiwayJoin.class::isInstance)
                ? rewrite(plan)
                : plan;
    }

    private PhysicalPlan rewrite(PhysicalPlan plan) {
        PhysicalPlan node = plan.withInputs(Lists.map(plan.inputs(), this::rewrite));
        if (!PhysicalPlans.isDeterministic(node)) {
            return node;
        } else if (node instanceof PhysicalAggregate aggregate) {
            return aggregate(aggregate);
        } else if (node instanceof PhysicalJoin join) {
            return join.withInputs(
                    join.kind().outputsLeft() ? join.probe() : dropping(join.probe()),
                    join.kind().outputsRight() ? join.build() : dropping(join.build()));
        }
        return node;
    }

    private PhysicalPlan aggregate(PhysicalAggregate aggregate) {
        List<AggregateCall> calls = aggregate.aggregates();
        if (calls.stream().allMatch(call -> call.function().ignoresDuplicates())) {
            return aggregate.withInput(dropping(aggregate.input()));
        }
        Optional<PhysicalMultiwayJoin> join = source(aggregate.input());
        if (join.isEmpty() || !calls.stream().allMatch(MultiwayCounting::takesWeights)) {
            return aggregate;
        }
        List<Assignment> results = new ArrayList<>(Lists.map(aggregate.keys(), Assignment::keep));
        List<AggregateCall> weighted = new ArrayList<>();
        for (AggregateCall call : calls) {
            AggregateCall merge = weighted(call, join.get().weight());
            weighted.add(merge);
            results.add(new Assignment(
                    call.column(),
                    call.isCount()
                            ? Nodes.zeroIfNull(TypedExpressions.cast(merge.column(), Type.BIGINT, false))
                            : call.column()));
        }
        PhysicalPlan input = replaceSource(aggregate.input(), join.get().withDuplicates(Duplicates.COUNTED));
        return new PhysicalProject(
                new PhysicalAggregate(input, aggregate.keys(), List.copyOf(weighted), aggregate.rows()),
                List.copyOf(results),
                aggregate.rows());
    }

    private static boolean takesWeights(AggregateCall call) {
        return switch (call.function()) {
            case COUNT_ROWS, COUNT, PARTIAL_SUM -> true;
            case SUM, AVG -> call.arguments().get(0).type().storage() != Storage.WIDE;
            default -> call.function().ignoresDuplicates();
        };
    }

    private AggregateCall weighted(AggregateCall call, Column weight) {
        if (call.function().ignoresDuplicates()) {
            return call;
        } else if (call.isCount()) {
            List<Expression> tests = Lists.map(call.arguments(), value -> new Not(new IsNull(value)));
            return new AggregateCall(
                    columns.create(call.column().name(), Type.HUGEINT),
                    AggregateFunction.SUM,
                    List.of(weight),
                    false,
                    Expressions.and(Lists.concat(Expressions.conjuncts(call.filter()), tests)));
        }
        Expression value = call.arguments().get(0);
        if (call.function() == AggregateFunction.PARTIAL_SUM) {
            return call.over(
                    new Call(PartialSumArithmetic.product(value.type(), weight.type()), List.of(value, weight)),
                    call.filter());
        }
        Type sumType = AggregateFunction.SUM.resultType(List.of(value.type()));
        Expression product = TypedExpressions.call("*", List.of(TypedExpressions.cast(value, sumType, false), weight));
        if (call.function() == AggregateFunction.SUM) {
            return call.over(product, call.filter());
        }
        Expression counted =
                new Case(List.of(new Case.When(new Not(new IsNull(value)), weight)), Literal.nullOf(Type.BIGINT));
        return new AggregateCall(
                call.column(), AggregateFunction.MERGED_AVG, List.of(product, counted), false, call.filter());
    }

    private static PhysicalPlan dropping(PhysicalPlan plan) {
        return source(plan)
                .map(join -> replaceSource(plan, join.withDuplicates(Duplicates.DROPPED)))
                .orElse(plan);
    }

    /** The multiway join whose equal rows stay equal up to the plan's output, unless an earlier plan has merged them. */
    private static Optional<PhysicalMultiwayJoin> source(PhysicalPlan plan) {
        if (plan instanceof PhysicalMultiwayJoin join) {
            return join.duplicates() == Duplicates.REPEATED ? Optional.of(join) : Optional.empty();
        }
        boolean passes = plan instanceof PhysicalFilter
                || plan instanceof PhysicalProject
                || plan instanceof PhysicalWith
                || (plan instanceof PhysicalJoin join && passesProbeRows(join.kind()));
        return passes && PhysicalPlans.isDeterministic(plan)
                ? source(plan.inputs().get(streamedInput(plan)))
                : Optional.empty();
    }

    private static boolean passesProbeRows(JoinKind kind) {
        return kind.outputsLeft() && !kind.padsLeft();
    }

    private static int streamedInput(PhysicalPlan plan) {
        return plan instanceof PhysicalWith ? 1 : 0;
    }

    /** Replaces the plan's {@link #source}, and carries its weight up if it has one. */
    private static PhysicalPlan replaceSource(PhysicalPlan plan, PhysicalMultiwayJoin source) {
        if (plan instanceof PhysicalMultiwayJoin) {
            return source;
        }
        List<PhysicalPlan> inputs = new ArrayList<>(plan.inputs());
        inputs.set(streamedInput(plan), replaceSource(inputs.get(streamedInput(plan)), source));
        PhysicalPlan node = plan.withInputs(List.copyOf(inputs));
        if (source.duplicates() != Duplicates.COUNTED) {
            return node;
        } else if (node instanceof PhysicalProject project) {
            return new PhysicalProject(
                    project.input(),
                    Lists.concat(project.assignments(), List.of(Assignment.keep(source.weight()))),
                    project.rows());
        }
        return node instanceof PhysicalJoin join
                ? join.withColumns(Lists.concat(join.columns(), List.of(source.weight())))
                : node;
    }
}
