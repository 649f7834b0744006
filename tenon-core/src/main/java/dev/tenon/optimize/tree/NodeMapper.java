package dev.tenon.optimize.tree;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Aggregate;
import dev.tenon.plan.LogicalPlan.AsOfJoin;
import dev.tenon.plan.LogicalPlan.DependentJoin;
import dev.tenon.plan.LogicalPlan.Expand;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.Scan;
import dev.tenon.plan.LogicalPlan.SetOperation;
import dev.tenon.plan.LogicalPlan.SharedScan;
import dev.tenon.plan.LogicalPlan.Sort;
import dev.tenon.plan.LogicalPlan.Values;
import dev.tenon.plan.LogicalPlan.Window;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.Mark;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Changes the columns and expressions that nodes hold. */
public final class NodeMapper {
    private final UnaryOperator<Column> columns;
    private final UnaryOperator<Expression> expressions;

    private NodeMapper(UnaryOperator<Column> columns, UnaryOperator<Expression> expressions) {
        this.columns = columns;
        this.expressions = expressions;
    }

    /** Rewrites the expressions of one node. */
    public static LogicalPlan mapExpressions(LogicalPlan node, UnaryOperator<Expression> rule) {
        return new NodeMapper(UnaryOperator.identity(), rule).map(node);
    }

    /** Renames columns wherever one node names them. */
    public static LogicalPlan renameInNode(LogicalPlan node, Map<Column, Column> names) {
        return new NodeMapper(
                        column -> names.getOrDefault(column, column), value -> Expressions.substitute(value, names))
                .map(node);
    }

    public static LogicalPlan renameInTree(LogicalPlan plan, Map<Column, Column> names) {
        List<LogicalPlan> inputs = Lists.map(LogicalPlans.inputs(plan), input -> renameInTree(input, names));
        return renameInNode(Plans.withInputs(plan, inputs), names);
    }

    private LogicalPlan map(LogicalPlan node) {
        if (node instanceof Scan scan) {
            return new Scan(scan.source(), scan.alias(), columns(scan.columns()), scan.fields());
        } else if (node instanceof Values values) {
            return new Values(columns(values.columns()), Lists.map(values.rows(), this::expressions));
        } else if (node instanceof Filter filter) {
            return new Filter(filter.input(), expressions.apply(filter.condition()));
        } else if (node instanceof Project project) {
            return new Project(project.input(), Lists.map(project.assignments(), this::assignment));
        } else if (node instanceof Expand expand) {
            return new Expand(
                    expand.input(), columns(expand.columns()), Lists.map(expand.projections(), this::expressions));
        } else if (node instanceof Join join) {
            return join(join);
        } else if (node instanceof DependentJoin join) {
            return Nodes.dependent(join(Nodes.independent(join)));
        } else if (node instanceof AsOfJoin join) {
            return new AsOfJoin(join.kind(), join.left(), join.right(), search(join.search()));
        } else if (node instanceof Aggregate aggregate) {
            return new Aggregate(
                    aggregate.input(), columns(aggregate.keys()), Lists.map(aggregate.aggregates(), this::aggregate));
        } else if (node instanceof Window window) {
            return new Window(
                    window.input(),
                    columns(window.partition()),
                    order(window.order()),
                    Lists.map(window.calls(), this::windowCall));
        } else if (node instanceof Sort sort) {
            return new Sort(sort.input(), order(sort.keys()));
        } else if (node instanceof LogicalPlan.Distribute distribute) {
            return new LogicalPlan.Distribute(distribute.input(), columns(distribute.keys()));
        } else if (node instanceof SetOperation operation) {
            return new SetOperation(
                    operation.kind(), operation.all(), operation.inputs(), columns(operation.columns()));
        } else if (node instanceof SharedScan scan) {
            return new SharedScan(scan.id(), scan.alias(), columns(scan.columns()), columns(scan.sources()));
        }
        return node;
    }

    private Join join(Join join) {
        Mark mark = join.mark();
        Mark mapped = mark == null ? null : new Mark(columns.apply(mark.column()), expressions.apply(mark.test()));
        return new Join(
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

    private WindowCall windowCall(WindowCall call) {
        if (call instanceof WindowCall.Aggregating aggregating) {
            return new WindowCall.Aggregating(aggregate(aggregating.aggregate()), aggregating.frame());
        } else if (call instanceof WindowCall.Picking picking) {
            return new WindowCall.Picking(
                    columns.apply(picking.column()),
                    picking.function(),
                    expressions(picking.arguments()),
                    picking.ignoreNulls(),
                    picking.frame());
        }
        WindowCall.Ranking ranking = (WindowCall.Ranking) call;
        return new WindowCall.Ranking(
                columns.apply(ranking.column()), ranking.function(), expressions(ranking.arguments()));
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
