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
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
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
    static LogicalPlan unnest(LogicalJoin join, List<Column> outer, ColumnFactory columns) {
        // The nodes above know the left side's columns, so those pass to its scan, and the definition gets new ones.
        List<Column> visible = join.left().columns();
        Map<Column, Column> renamed = Lists.zip(visible, Lists.map(visible, columns::copy));
        LogicalPlan definition = NodeMapper.renameInTree(join.left(), renamed);
        DomainPushdown pushdown =
                new DomainPushdown(outer, Lists.map(outer, column -> requireNonNull(renamed.get(column))), columns);
        Unnested right = pushdown.push(join.right());
        LogicalPlan left =
                new LogicalSharedScan(pushdown.id, new Alias(NAME, columns.nextId()), visible, definition.columns());
        Expression condition =
                Expressions.and(Lists.concat(Nodes.notDistinct(outer, right.domain()), List.of(join.condition())));
        return new LogicalWith(
                pushdown.id,
                NAME,
                definition,
                new LogicalJoin(join.kind(), left, right.plan(), condition, join.mark(), false));
    }

    private Unnested push(LogicalPlan plan) {
        if (!isCorrelated(plan)) {
            Unnested domain = domain();
            return new Unnested(new LogicalJoin(JoinKind.INNER, plan, domain.plan(), Literal.TRUE), domain.domain());
        } else if (plan instanceof LogicalJoin join) {
            return pushIntoJoin(join);
        } else if (plan instanceof LogicalDependentJoin join) {
            // The inner subquery now depends on its own left side alone, and is unnested in its turn.
            Unnested left = push(join.left());
            LogicalPlan right = NodeMapper.renameInTree(join.right(), Lists.zip(outer, left.domain()));
            return new Unnested(rebind(join, List.of(left.plan(), right), left.domain()), left.domain());
        } else if (plan instanceof LogicalAsOfJoin join) {
            return pushIntoAsOfJoin(join);
        } else if (plan instanceof LogicalSetOperation union) {
            return pushIntoUnion(union.inputs(), union.columns());
        } else if (plan instanceof LogicalValues values) {
            return pushIntoUnion(Lists.map(values.rows(), row -> asProjection(values, row)), values.columns());
        } else if (plan instanceof LogicalWith with) {
            return pushIntoWith(with);
        } else if (plan instanceof LogicalSharedScan scan) {
            List<Column> domain = Lists.map(outer, columns::copy);
            List<Column> read = Lists.concat(scan.sources(), requireNonNull(definitionDomains.get(scan.id())));
            return new Unnested(
                    new LogicalSharedScan(scan.id(), scan.alias(), Lists.concat(scan.columns(), domain), read), domain);
        } else if (plan instanceof LogicalLimit limit) {
            LimitPerGroup perGroup = LimitPerGroup.of(limit);
            Unnested input = push(perGroup.input());
            return new Unnested(perGroup.over(input.plan(), input.domain(), columns), input.domain());
        }
        Unnested input = push(plan.inputs().get(0));
        return carryDomain(rebind(plan, List.of(input.plan()), input.domain()), input.domain());
    }

    private Unnested pushIntoWith(LogicalWith with) {
        LogicalPlan definition = with.definition();
        if (isCorrelated(definition)) {
            Unnested rows = push(definition);
            definition = rows.plan();
            definitionDomains.put(with.id(), rows.domain());
        }
        Unnested body = push(with.body());
        return new Unnested(new LogicalWith(with.id(), with.name(), definition, body.plan()), body.domain());
    }

    private Unnested carryDomain(LogicalPlan node, List<Column> domain) {
        if (node instanceof LogicalProject project) {
            return new Unnested(Nodes.keeping(project, project.input(), domain), domain);
        } else if (node instanceof LogicalExpand expand) {
            List<List<Expression>> projections =
                    Lists.map(expand.projections(), projection -> Lists.<Expression>concat(projection, domain));
            return new Unnested(
                    new LogicalExpand(expand.input(), Lists.concat(expand.columns(), domain), projections), domain);
        } else if (node instanceof LogicalWindow window) {
            return new Unnested(
                    new LogicalWindow(
                            window.input(), Lists.union(window.partition(), domain), window.order(), window.calls()),
                    domain);
        } else if (node instanceof LogicalAggregate aggregate) {
            return aggregate.keys().isEmpty()
                    ? rowForEveryValue(aggregate, domain)
                    : new Unnested(
                            new LogicalAggregate(
                                    aggregate.input(), Lists.union(aggregate.keys(), domain), aggregate.aggregates()),
                            domain);
        }
        return new Unnested(node instanceof LogicalSort sort ? sort.input() : node, domain);
    }

    /** An aggregate without keys has a row even for a value of the domain that has no input. */
    private Unnested rowForEveryValue(LogicalAggregate aggregate, List<Column> keys) {
        Unnested all = domain();
        Expression sameValue = Expressions.and(Nodes.notDistinct(all.domain(), keys));
        LogicalPlan plan = Nodes.countingMissingGroups(
                aggregate.aggregates(),
                columns,
                calls -> new LogicalJoin(
                        JoinKind.LEFT, all.plan(), new LogicalAggregate(aggregate.input(), keys, calls), sameValue));
        return new Unnested(plan, all.domain());
    }

    private Unnested pushIntoJoin(LogicalJoin join) {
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
        LogicalJoin rebound = (LogicalJoin) rebind(join, List.of(left.plan(), right.plan()), left.domain());
        Expression condition = Expressions.and(
                Lists.concat(Nodes.notDistinct(left.domain(), right.domain()), List.of(rebound.condition())));
        LogicalJoin both =
                new LogicalJoin(kind, left.plan(), right.plan(), condition, rebound.mark(), join.fixedOrder());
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

    private Unnested pushIntoAsOfJoin(LogicalAsOfJoin join) {
        Unnested left = push(join.left());
        Unnested right = push(join.right());
        List<JoinKey> keys = new ArrayList<>(join.search().keys());
        Lists.zip(left.domain(), right.domain())
                .forEach((one, other) -> keys.add(new JoinKey(one, other, JoinKey.NullRule.MATCHES_NULL)));
        JoinSearch search = new JoinSearch(List.copyOf(keys), join.search().inequalities(), List.of());
        return new Unnested(new LogicalAsOfJoin(join.kind(), left.plan(), right.plan(), search), left.domain());
    }

    private Unnested pushIntoUnion(List<LogicalPlan> inputs, List<Column> output) {
        List<LogicalPlan> branches = Lists.map(inputs, input -> {
            Unnested branch = push(input);
            return Nodes.select(branch.plan(), Lists.concat(input.columns(), branch.domain()));
        });
        List<Column> domain = Lists.map(outer, columns::copy);
        return new Unnested(Nodes.unionAll(branches, Lists.concat(output, domain)), domain);
    }

    private LogicalPlan asProjection(LogicalValues values, List<Expression> row) {
        return new LogicalProject(
                new LogicalValues(List.of(), List.of(List.of())),
                Nodes.assign(Lists.map(values.columns(), columns::copy), row));
    }

    private Unnested domain() {
        List<Column> domain = Lists.map(outer, columns::copy);
        return new Unnested(
                new LogicalAggregate(
                        new LogicalSharedScan(id, new Alias(NAME, columns.nextId()), domain, sources),
                        domain,
                        List.of()),
                domain);
    }

    /** The node over new inputs, reading the domain's columns where it read the outer query's. */
    private LogicalPlan rebind(LogicalPlan node, List<LogicalPlan> inputs, List<Column> domain) {
        return NodeMapper.renameInNode(node.withInputs(inputs), Lists.zip(outer, domain));
    }

    private boolean isCorrelated(LogicalPlan plan) {
        return !Collections.disjoint(LogicalPlans.freeColumns(plan), outer)
                || (!definitionDomains.isEmpty()
                        && LogicalPlans.nodes(plan).stream()
                                .anyMatch(node -> node instanceof LogicalSharedScan scan
                                        && definitionDomains.containsKey(scan.id())));
    }
}
