package dev.tenon.optimize.unnest;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Aggregate;
import dev.tenon.plan.LogicalPlan.AsOfJoin;
import dev.tenon.plan.LogicalPlan.DependentJoin;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Limit;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.SetOperation;
import dev.tenon.plan.LogicalPlan.SharedScan;
import dev.tenon.plan.LogicalPlan.Sort;
import dev.tenon.plan.LogicalPlan.Values;
import dev.tenon.plan.LogicalPlan.Window;
import dev.tenon.plan.LogicalPlan.With;
import dev.tenon.plan.LogicalPlans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Decorrelates any subquery (Neumann and Kemper, "Unnesting Arbitrary Queries"; top-down as in Neumann, "Improving
 * Unnesting of Complex Queries"). The domain is the set of distinct values that the outer columns take. The subquery runs
 * for all of them at once, with the domain's columns carried through every node, and is joined back on those.
 *
 * <pre>
 * DependentJoin                With outer = R
 *   R                            Join [a IS NOT DISTINCT FROM a']
 *   Filter[c > a]        =>        SharedScan outer
 *     Scan s                       Filter[c > a']
 *                                    Join
 *                                      Scan s
 *                                      Aggregate[a'] SharedScan outer
 * </pre>
 *
 * NULL is a value of the domain like any other, so every join on its columns matches NULL with NULL.
 */
final class DomainPushdown {
    private static final String NAME = "outer query";

    private final List<Column> outer;
    private final List<Column> sources;
    private final int id;
    private final ColumnFactory columns;

    /** The domain's columns in each correlated definition, by its id. */
    private final Map<Integer, List<Column>> definitionDomains = new HashMap<>();

    /** The rows of a subquery for every value of the domain, whose columns line up with {@link #outer}. */
    private record Unnested(LogicalPlan plan, List<Column> domain) {}

    private DomainPushdown(List<Column> outer, List<Column> sources, ColumnFactory columns) {
        this.outer = outer;
        this.sources = sources;
        this.id = columns.nextId();
        this.columns = columns;
    }

    /** {@code outer} are the columns of the left side that the right side names. */
    static LogicalPlan unnest(Join join, List<Column> outer, ColumnFactory columns) {
        // The nodes above know the left side's columns, so those pass to its scan, and the definition gets new ones.
        List<Column> visible = join.left().columns();
        Map<Column, Column> renamed = Lists.zip(visible, Lists.map(visible, columns::copy));
        LogicalPlan definition = NodeMapper.renameInTree(join.left(), renamed);
        DomainPushdown pushdown =
                new DomainPushdown(outer, Lists.map(outer, column -> requireNonNull(renamed.get(column))), columns);
        Unnested right = pushdown.push(join.right());
        LogicalPlan left =
                new SharedScan(pushdown.id, new Alias(NAME, columns.nextId()), visible, definition.columns());
        Expression condition =
                Expressions.and(Lists.concat(Nodes.notDistinct(outer, right.domain()), List.of(join.condition())));
        return new With(
                pushdown.id,
                NAME,
                definition,
                new Join(join.kind(), left, right.plan(), condition, join.mark(), false));
    }

    private Unnested push(LogicalPlan plan) {
        if (!isCorrelated(plan)) {
            Unnested domain = domain();
            return new Unnested(new Join(JoinKind.INNER, plan, domain.plan(), Literal.TRUE), domain.domain());
        } else if (plan instanceof Join join) {
            return pushIntoJoin(join);
        } else if (plan instanceof DependentJoin join) {
            // The inner subquery now depends on its own left side alone, and is unnested in its turn.
            Unnested left = push(join.left());
            LogicalPlan right = NodeMapper.renameInTree(join.right(), Lists.zip(outer, left.domain()));
            return new Unnested(rebind(join, List.of(left.plan(), right), left.domain()), left.domain());
        } else if (plan instanceof AsOfJoin join) {
            return pushIntoAsOfJoin(join);
        } else if (plan instanceof SetOperation union) {
            return pushIntoUnion(union.inputs(), union.columns());
        } else if (plan instanceof Values values) {
            return pushIntoUnion(Lists.map(values.rows(), row -> asProjection(values, row)), values.columns());
        } else if (plan instanceof With with) {
            return pushIntoWith(with);
        } else if (plan instanceof SharedScan scan) {
            List<Column> domain = Lists.map(outer, columns::copy);
            List<Column> read = Lists.concat(scan.sources(), requireNonNull(definitionDomains.get(scan.id())));
            return new Unnested(
                    new SharedScan(scan.id(), scan.alias(), Lists.concat(scan.columns(), domain), read), domain);
        } else if (plan instanceof Limit limit) {
            LimitPerGroup perGroup = LimitPerGroup.of(limit);
            Unnested input = push(perGroup.input());
            return new Unnested(perGroup.over(input.plan(), input.domain(), columns), input.domain());
        }
        Unnested input = push(LogicalPlans.inputs(plan).get(0));
        return carryDomain(rebind(plan, List.of(input.plan()), input.domain()), input.domain());
    }

    private Unnested pushIntoWith(With with) {
        LogicalPlan definition = with.definition();
        if (isCorrelated(definition)) {
            Unnested rows = push(definition);
            definition = rows.plan();
            definitionDomains.put(with.id(), rows.domain());
        }
        Unnested body = push(with.body());
        return new Unnested(new With(with.id(), with.name(), definition, body.plan()), body.domain());
    }

    private Unnested carryDomain(LogicalPlan node, List<Column> domain) {
        if (node instanceof Project project) {
            return new Unnested(Nodes.keeping(project, project.input(), domain), domain);
        } else if (node instanceof LogicalPlan.Expand expand) {
            List<List<Expression>> projections =
                    Lists.map(expand.projections(), projection -> Lists.<Expression>concat(projection, domain));
            return new Unnested(
                    new LogicalPlan.Expand(expand.input(), Lists.concat(expand.columns(), domain), projections),
                    domain);
        } else if (node instanceof Window window) {
            return new Unnested(
                    new Window(window.input(), Lists.union(window.partition(), domain), window.order(), window.calls()),
                    domain);
        } else if (node instanceof Aggregate aggregate) {
            return aggregate.keys().isEmpty()
                    ? rowForEveryValue(aggregate, domain)
                    : new Unnested(
                            new Aggregate(
                                    aggregate.input(), Lists.union(aggregate.keys(), domain), aggregate.aggregates()),
                            domain);
        }
        return new Unnested(node instanceof Sort sort ? sort.input() : node, domain);
    }

    /** An aggregate without keys has a row even for a value of the domain that has no input. */
    private Unnested rowForEveryValue(Aggregate aggregate, List<Column> keys) {
        Unnested all = domain();
        Expression sameValue = Expressions.and(Nodes.notDistinct(all.domain(), keys));
        LogicalPlan plan = Nodes.countingMissingGroups(
                aggregate.aggregates(),
                columns,
                calls -> new Join(JoinKind.LEFT, all.plan(), new Aggregate(aggregate.input(), keys, calls), sameValue));
        return new Unnested(plan, all.domain());
    }

    private Unnested pushIntoJoin(Join join) {
        JoinKind kind = join.kind();
        if (!isCorrelated(join.right()) && kind.outputsLeft() && !kind.keepsUnmatchedRight()) {
            Unnested left = push(join.left());
            return new Unnested(rebind(join, List.of(left.plan(), join.right()), left.domain()), left.domain());
        }
        Unnested right = push(join.right());
        if (!isCorrelated(join.left()) && kind.outputsRight() && !kind.keepsUnmatchedLeft()) {
            return new Unnested(rebind(join, List.of(join.left(), right.plan()), right.domain()), right.domain());
        }
        Unnested left = push(join.left());
        Join rebound = (Join) rebind(join, List.of(left.plan(), right.plan()), left.domain());
        Expression condition = Expressions.and(
                Lists.concat(Nodes.notDistinct(left.domain(), right.domain()), List.of(rebound.condition())));
        Join both = new Join(kind, left.plan(), right.plan(), condition, rebound.mark(), join.fixedOrder());
        if (kind != JoinKind.FULL) {
            return new Unnested(both, kind.outputsLeft() && !kind.padsLeft() ? left.domain() : right.domain());
        }
        List<Column> domain = Lists.map(outer, columns::copy);
        List<Coalesce> either = IntStream.range(0, domain.size())
                .mapToObj(index -> new Coalesce(
                        List.of(left.domain().get(index), right.domain().get(index))))
                .toList();
        return new Unnested(Nodes.extend(both, Nodes.assign(domain, either)), domain);
    }

    private Unnested pushIntoAsOfJoin(AsOfJoin join) {
        Unnested left = push(join.left());
        Unnested right = push(join.right());
        List<JoinKey> keys = new ArrayList<>(join.search().keys());
        Lists.zip(left.domain(), right.domain())
                .forEach((one, other) -> keys.add(new JoinKey(one, other, JoinKey.NullRule.MATCHES_NULL)));
        JoinSearch search = new JoinSearch(List.copyOf(keys), join.search().inequalities(), List.of());
        return new Unnested(new AsOfJoin(join.kind(), left.plan(), right.plan(), search), left.domain());
    }

    private Unnested pushIntoUnion(List<LogicalPlan> inputs, List<Column> output) {
        List<LogicalPlan> branches = Lists.map(inputs, input -> {
            Unnested branch = push(input);
            return Nodes.select(branch.plan(), Lists.concat(input.columns(), branch.domain()));
        });
        List<Column> domain = Lists.map(outer, columns::copy);
        return new Unnested(Nodes.unionAll(branches, Lists.concat(output, domain)), domain);
    }

    private LogicalPlan asProjection(Values values, List<Expression> row) {
        return new Project(
                new Values(List.of(), List.of(List.of())),
                Nodes.assign(Lists.map(values.columns(), columns::copy), row));
    }

    private Unnested domain() {
        List<Column> domain = Lists.map(outer, columns::copy);
        return new Unnested(
                new Aggregate(
                        new SharedScan(id, new Alias(NAME, columns.nextId()), domain, sources), domain, List.of()),
                domain);
    }

    /** The node over new inputs, reading the domain's columns where it read the outer query's. */
    private LogicalPlan rebind(LogicalPlan node, List<LogicalPlan> inputs, List<Column> domain) {
        return NodeMapper.renameInNode(Plans.withInputs(node, inputs), Lists.zip(outer, domain));
    }

    private boolean isCorrelated(LogicalPlan plan) {
        return !Collections.disjoint(LogicalPlans.freeColumns(plan), outer)
                || (!definitionDomains.isEmpty()
                        && LogicalPlans.nodes(plan).stream()
                                .anyMatch(node ->
                                        node instanceof SharedScan scan && definitionDomains.containsKey(scan.id())));
    }
}
