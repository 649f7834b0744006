package dev.tenon.optimize.unnest;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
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
final class DomainPushdown implements LogicalPlan.Visitor<DomainPushdown.Unnested> {
    private static final String NAME = "outer query";

    private final List<Column> outer;
    private final List<Column> sources;
    private final int id;
    private final ColumnFactory columns;

    /** The domain's columns in each correlated definition, by its id. */
    private final Map<Integer, List<Column>> definitionDomains = new HashMap<>();

    /** A subquery's rows for every value of the domain. {@code domain} matches {@link #outer} by position. */
    record Unnested(LogicalPlan plan, List<Column> domain) {}

    private DomainPushdown(List<Column> outer, List<Column> sources, ColumnFactory columns) {
        this.outer = outer;
        this.sources = sources;
        this.id = columns.nextId();
        this.columns = columns;
    }

    /** Replaces a dependent join, whose right side reads no free columns but those of its left side. */
    static LogicalPlan unnest(LogicalJoin join, ColumnFactory columns) {
        List<Column> outer = List.copyOf(LogicalPlans.freeColumns(join.right()));
        // The nodes above refer to the left side's columns, so the shared scan takes those ids, and the definition new
        // ones.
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
        return isCorrelated(plan) ? plan.accept(this) : crossWithDomain(plan);
    }

    private Unnested crossWithDomain(LogicalPlan plan) {
        Unnested domain = domain();
        return new Unnested(new LogicalJoin(JoinKind.INNER, plan, domain.plan(), Literal.TRUE), domain.domain());
    }

    /** Pushes the domain into the input of a unary node, and lets {@code carry} extend the rebound node by the domain's columns. */
    private <T extends LogicalPlan.Unary> Unnested pushThrough(
            T node, Class<T> kind, BiFunction<T, List<Column>, LogicalPlan> carry) {
        Unnested input = push(node.input());
        T rebound = kind.cast(rebind(node, List.of(input.plan()), input.domain()));
        return new Unnested(carry.apply(rebound, input.domain()), input.domain());
    }

    @Override
    public Unnested visitScan(LogicalScan scan) {
        return crossWithDomain(scan);
    }

    @Override
    public Unnested visitRecursiveUnion(LogicalRecursiveUnion union) {
        return crossWithDomain(union);
    }

    @Override
    public Unnested visitWorkTableScan(LogicalWorkTableScan scan) {
        return crossWithDomain(scan);
    }

    @Override
    public Unnested visitValues(LogicalValues values) {
        return pushIntoUnion(Lists.map(values.rows(), row -> asProjection(values, row)), values.columns());
    }

    @Override
    public Unnested visitSharedScan(LogicalSharedScan scan) {
        List<Column> domain = Lists.map(outer, columns::copy);
        List<Column> read = Lists.concat(scan.sources(), requireNonNull(definitionDomains.get(scan.id())));
        return new Unnested(
                new LogicalSharedScan(scan.id(), scan.alias(), Lists.concat(scan.columns(), domain), read), domain);
    }

    @Override
    public Unnested visitFilter(LogicalFilter filter) {
        return pushThrough(filter, LogicalFilter.class, (node, domain) -> node);
    }

    @Override
    public Unnested visitProject(LogicalProject project) {
        return pushThrough(project, LogicalProject.class, (node, domain) -> Nodes.keeping(node, node.input(), domain));
    }

    @Override
    public Unnested visitUnnest(LogicalUnnest unnest) {
        return pushThrough(unnest, LogicalUnnest.class, (node, domain) -> node);
    }

    @Override
    public Unnested visitExpand(LogicalExpand expand) {
        return pushThrough(
                expand,
                LogicalExpand.class,
                (node, domain) -> new LogicalExpand(
                        node.input(),
                        Lists.concat(node.columns(), domain),
                        Lists.map(node.projections(), row -> Lists.<Expression>concat(row, domain))));
    }

    @Override
    public Unnested visitAggregate(LogicalAggregate aggregate) {
        Unnested grouped = pushThrough(
                aggregate,
                LogicalAggregate.class,
                (node, domain) ->
                        new LogicalAggregate(node.input(), Lists.union(node.keys(), domain), node.aggregates()));
        return aggregate.keys().isEmpty()
                ? rowForEveryValue((LogicalAggregate) grouped.plan(), grouped.domain())
                : grouped;
    }

    @Override
    public Unnested visitWindow(LogicalWindow window) {
        return pushThrough(
                window,
                LogicalWindow.class,
                (node, domain) -> new LogicalWindow(
                        node.input(), Lists.union(node.partition(), domain), node.order(), node.calls()));
    }

    /** The order of a subquery's rows matters only below a limit, which handles its sort itself. */
    @Override
    public Unnested visitSort(LogicalSort sort) {
        return push(sort.input());
    }

    @Override
    public Unnested visitDistribute(LogicalDistribute distribute) {
        return pushThrough(distribute, LogicalDistribute.class, (node, domain) -> node);
    }

    @Override
    public Unnested visitLimit(LogicalLimit limit) {
        LimitPerGroup perGroup = LimitPerGroup.of(limit);
        Unnested input = push(perGroup.input());
        return new Unnested(perGroup.over(input.plan(), input.domain(), columns), input.domain());
    }

    /** The inner subquery then depends on its own left side alone, and is unnested later. */
    @Override
    public Unnested visitDependentJoin(LogicalDependentJoin join) {
        Unnested left = push(join.left());
        LogicalPlan right = NodeMapper.renameInTree(join.right(), Lists.zip(outer, left.domain()));
        return new Unnested(rebind(join, List.of(left.plan(), right), left.domain()), left.domain());
    }

    @Override
    public Unnested visitSetOperation(LogicalSetOperation union) {
        return pushIntoUnion(union.inputs(), union.columns());
    }

    @Override
    public Unnested visitWith(LogicalWith with) {
        LogicalPlan definition = with.definition();
        if (isCorrelated(definition)) {
            Unnested rows = push(definition);
            definition = rows.plan();
            definitionDomains.put(with.id(), rows.domain());
        }
        Unnested body = push(with.body());
        return new Unnested(new LogicalWith(with.id(), with.name(), definition, body.plan()), body.domain());
    }

    /** An aggregation without keys returns a row even for a value of the domain that has no input rows. */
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

    @Override
    public Unnested visitJoin(LogicalJoin join) {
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

    @Override
    public Unnested visitAsOfJoin(LogicalAsOfJoin join) {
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
