package dev.tenon.bind.inference;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists, for one plan node, the expressions from which the columns that it defines take their values. */
final class LineageEdges implements LogicalPlan.Visitor<Stream<LineageEdges.Edge>> {
    /** All nodes of the plan, among which a work table scan finds the node that fills its table. */
    private final List<LogicalPlan> nodes;

    /** {@code column} may take the value of {@code source}. */
    record Edge(Column column, Expression source, Kind kind) {}

    enum Kind {
        PLAIN,
        /** The source is an input column of a set operation, which the binder may have cast to a common type. */
        SET_OPERATION,
        /** The source is the argument of min or max. */
        MIN_MAX
    }

    LineageEdges(List<LogicalPlan> nodes) {
        this.nodes = nodes;
    }

    @Override
    public Stream<Edge> visitValues(LogicalValues values) {
        return values.rows().stream().flatMap(row -> byPosition(values.columns(), row, Kind.PLAIN));
    }

    @Override
    public Stream<Edge> visitSharedScan(LogicalSharedScan scan) {
        return byPosition(scan.columns(), scan.sources(), Kind.PLAIN);
    }

    @Override
    public Stream<Edge> visitRecursiveUnion(LogicalRecursiveUnion union) {
        return fromInputs(union.columns(), union.subplans());
    }

    @Override
    public Stream<Edge> visitWorkTableScan(LogicalWorkTableScan scan) {
        return nodes.stream().flatMap(node -> {
            if (node instanceof LogicalRecursiveUnion union && union.id() == scan.id()) {
                return fromInputs(scan.columns(), union.subplans());
            }
            return node instanceof LogicalWith with && with.id() == scan.id()
                    ? byPosition(scan.columns(), with.definition().columns(), Kind.PLAIN)
                    : Stream.empty();
        });
    }

    @Override
    public Stream<Edge> visitProject(LogicalProject project) {
        return project.assignments().stream()
                .map(assignment -> new Edge(assignment.column(), assignment.value(), Kind.PLAIN));
    }

    @Override
    public Stream<Edge> visitUnnest(LogicalUnnest unnest) {
        return byPosition(unnest.elements(), unnest.lists(), Kind.PLAIN);
    }

    @Override
    public Stream<Edge> visitExpand(LogicalExpand expand) {
        return expand.projections().stream().flatMap(row -> byPosition(expand.columns(), row, Kind.PLAIN));
    }

    @Override
    public Stream<Edge> visitAggregate(LogicalAggregate aggregate) {
        return aggregate.aggregates().stream().flatMap(LineageEdges::fromAggregate);
    }

    @Override
    public Stream<Edge> visitWindow(LogicalWindow window) {
        return window.calls().stream().flatMap(LineageEdges::fromWindowCall);
    }

    @Override
    public Stream<Edge> visitSetOperation(LogicalSetOperation operation) {
        return fromInputs(operation.columns(), operation.inputs());
    }

    @Override
    public Stream<Edge> visitScan(LogicalScan scan) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitFilter(LogicalFilter filter) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitSort(LogicalSort sort) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitDistribute(LogicalDistribute distribute) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitLimit(LogicalLimit limit) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitJoin(LogicalJoin join) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitDependentJoin(LogicalDependentJoin join) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitAsOfJoin(LogicalAsOfJoin join) {
        return Stream.empty();
    }

    @Override
    public Stream<Edge> visitWith(LogicalWith with) {
        return Stream.empty();
    }

    private static Stream<Edge> fromWindowCall(WindowCall call) {
        return call.accept(new WindowCall.Visitor<>() {
            @Override
            public Stream<Edge> visitRanking(WindowCall.Ranking ranking) {
                return Stream.empty();
            }

            @Override
            public Stream<Edge> visitAggregating(WindowCall.Aggregating aggregating) {
                return fromAggregate(aggregating.aggregate());
            }

            @Override
            public Stream<Edge> visitValue(WindowCall.Value picking) {
                return Stream.of(new Edge(picking.column(), picking.arguments().get(0), Kind.PLAIN));
            }
        });
    }

    /** Only min, max and any_value return one of their input values. */
    private static Stream<Edge> fromAggregate(AggregateCall call) {
        boolean isMinMax = call.function() == AggregateFunction.MIN || call.function() == AggregateFunction.MAX;
        return isMinMax || call.function() == AggregateFunction.ANY_VALUE
                ? Stream.of(new Edge(call.column(), call.arguments().get(0), isMinMax ? Kind.MIN_MAX : Kind.PLAIN))
                : Stream.empty();
    }

    private static Stream<Edge> fromInputs(List<Column> columns, List<LogicalPlan> inputs) {
        return inputs.stream().flatMap(input -> byPosition(columns, input.columns(), Kind.SET_OPERATION));
    }

    private static Stream<Edge> byPosition(List<Column> columns, List<? extends Expression> sources, Kind kind) {
        return IntStream.range(0, columns.size())
                .mapToObj(index -> new Edge(columns.get(index), sources.get(index), kind));
    }
}
