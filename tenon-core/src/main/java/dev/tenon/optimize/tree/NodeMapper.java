package dev.tenon.optimize.tree;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.SortKey;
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
import java.util.Map;
import java.util.function.UnaryOperator;

/** Rebuilds a logical node with its columns renamed or its expressions rewritten. */
public final class NodeMapper implements LogicalPlan.Visitor<LogicalPlan>, WindowCall.Visitor<WindowCall> {
    private final UnaryOperator<Column> columns;
    private final UnaryOperator<Expression> expressions;

    private NodeMapper(UnaryOperator<Column> columns, UnaryOperator<Expression> expressions) {
        this.columns = columns;
        this.expressions = expressions;
    }

    /** Rewrites the expressions of one node. */
    public static LogicalPlan mapExpressions(LogicalPlan node, UnaryOperator<Expression> rule) {
        return node.accept(new NodeMapper(UnaryOperator.identity(), rule));
    }

    /** Renames columns wherever one node names them. */
    public static LogicalPlan renameInNode(LogicalPlan node, Map<Column, Column> names) {
        return node.accept(new NodeMapper(
                column -> names.getOrDefault(column, column), value -> Expressions.substitute(value, names)));
    }

    public static LogicalPlan renameInTree(LogicalPlan plan, Map<Column, Column> names) {
        return renameInTree(plan, names, List.of());
    }

    /** A WITH item that is defined outside the tree keeps its columns, though a reader may give them under the same ids. */
    private static LogicalPlan renameInTree(LogicalPlan plan, Map<Column, Column> names, List<Integer> definedInTree) {
        if (plan instanceof LogicalSharedScan scan && !definedInTree.contains(scan.id())) {
            return new LogicalSharedScan(
                    scan.id(), scan.alias(), renameInNode(scan, names).columns(), scan.sources());
        }
        List<Integer> defined =
                plan instanceof LogicalWith with ? Lists.concat(definedInTree, List.of(with.id())) : definedInTree;
        List<LogicalPlan> inputs = Lists.map(plan.inputs(), input -> renameInTree(input, names, defined));
        return renameInNode(plan.withInputs(inputs), names);
    }

    @Override
    public LogicalPlan visitScan(LogicalScan scan) {
        return new LogicalScan(scan.source(), scan.alias(), columns(scan.columns()), scan.fields());
    }

    @Override
    public LogicalPlan visitValues(LogicalValues values) {
        return new LogicalValues(columns(values.columns()), Lists.map(values.rows(), this::expressions));
    }

    @Override
    public LogicalPlan visitSharedScan(LogicalSharedScan scan) {
        return new LogicalSharedScan(scan.id(), scan.alias(), columns(scan.columns()), columns(scan.sources()));
    }

    @Override
    public LogicalPlan visitRecursiveUnion(LogicalRecursiveUnion union) {
        return new LogicalRecursiveUnion(
                union.id(), union.alias(), union.distinct(), union.anchor(), union.step(), columns(union.columns()));
    }

    @Override
    public LogicalPlan visitWorkTableScan(LogicalWorkTableScan scan) {
        return new LogicalWorkTableScan(scan.id(), scan.name(), scan.alias(), columns(scan.columns()));
    }

    @Override
    public LogicalPlan visitFilter(LogicalFilter filter) {
        return new LogicalFilter(filter.input(), expressions.apply(filter.condition()));
    }

    @Override
    public LogicalPlan visitProject(LogicalProject project) {
        return new LogicalProject(project.input(), Lists.map(project.assignments(), this::assignment));
    }

    @Override
    public LogicalPlan visitUnnest(LogicalUnnest unnest) {
        return new LogicalUnnest(
                unnest.input(),
                expressions(unnest.lists()),
                columns(unnest.elements()),
                unnest.ordinality() == null
                        ? null
                        : columns(List.of(unnest.ordinality())).get(0),
                unnest.outer());
    }

    @Override
    public LogicalPlan visitExpand(LogicalExpand expand) {
        return new LogicalExpand(
                expand.input(), columns(expand.columns()), Lists.map(expand.projections(), this::expressions));
    }

    @Override
    public LogicalPlan visitAggregate(LogicalAggregate aggregate) {
        return new LogicalAggregate(
                aggregate.input(), columns(aggregate.keys()), Lists.map(aggregate.aggregates(), this::aggregate));
    }

    @Override
    public LogicalPlan visitWindow(LogicalWindow window) {
        return new LogicalWindow(
                window.input(),
                columns(window.partition()),
                order(window.order()),
                Lists.map(window.calls(), call -> call.accept(this)));
    }

    @Override
    public LogicalPlan visitSort(LogicalSort sort) {
        return new LogicalSort(sort.input(), order(sort.keys()));
    }

    @Override
    public LogicalPlan visitDistribute(LogicalDistribute distribute) {
        return new LogicalDistribute(distribute.input(), columns(distribute.keys()));
    }

    @Override
    public LogicalPlan visitLimit(LogicalLimit limit) {
        return limit;
    }

    @Override
    public LogicalPlan visitJoin(LogicalJoin join) {
        return join(join);
    }

    @Override
    public LogicalPlan visitDependentJoin(LogicalDependentJoin join) {
        return Nodes.dependent(join(Nodes.independent(join)));
    }

    @Override
    public LogicalPlan visitAsOfJoin(LogicalAsOfJoin join) {
        return new LogicalAsOfJoin(join.kind(), join.left(), join.right(), search(join.search()));
    }

    @Override
    public LogicalPlan visitSetOperation(LogicalSetOperation operation) {
        return new LogicalSetOperation(
                operation.kind(), operation.all(), operation.inputs(), columns(operation.columns()));
    }

    @Override
    public LogicalPlan visitWith(LogicalWith with) {
        return with;
    }

    private LogicalJoin join(LogicalJoin join) {
        Mark mark = join.mark();
        Mark mapped = mark == null ? null : new Mark(columns.apply(mark.column()), expressions.apply(mark.test()));
        return new LogicalJoin(
                join.kind(), join.left(), join.right(), expressions.apply(join.condition()), mapped, join.fixedOrder());
    }

    private JoinSearch search(JoinSearch search) {
        return new JoinSearch(
                Lists.map(
                        search.keys(),
                        key -> new JoinKey(columns.apply(key.probe()), columns.apply(key.build()), key.nulls())),
                Lists.map(
                        search.inequalities(),
                        bound -> new JoinInequality(
                                columns.apply(bound.probe()), bound.operator(), columns.apply(bound.build()))),
                List.of());
    }

    private Assignment assignment(Assignment assignment) {
        return new Assignment(columns.apply(assignment.column()), expressions.apply(assignment.value()));
    }

    private AggregateCall aggregate(AggregateCall call) {
        return new AggregateCall(
                columns.apply(call.column()),
                call.function(),
                expressions(call.arguments()),
                call.distinct(),
                expressions.apply(call.filter()));
    }

    @Override
    public WindowCall visitRanking(WindowCall.Ranking call) {
        return new WindowCall.Ranking(columns.apply(call.column()), call.function(), expressions(call.arguments()));
    }

    @Override
    public WindowCall visitAggregating(WindowCall.Aggregating call) {
        return new WindowCall.Aggregating(aggregate(call.aggregate()), call.frame());
    }

    @Override
    public WindowCall visitValue(WindowCall.Value call) {
        return new WindowCall.Value(
                columns.apply(call.column()),
                call.function(),
                expressions(call.arguments()),
                call.ignoreNulls(),
                call.frame());
    }

    private List<SortKey> order(List<SortKey> keys) {
        return Lists.map(keys, key -> new SortKey(columns.apply(key.column()), key.descending(), key.nullsFirst()));
    }

    private List<Column> columns(List<Column> list) {
        return Lists.map(list, columns);
    }

    private List<Expression> expressions(List<Expression> list) {
        return Lists.map(list, expressions);
    }
}
