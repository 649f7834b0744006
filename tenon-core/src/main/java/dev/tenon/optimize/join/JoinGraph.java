package dev.tenon.optimize.join;

import static dev.tenon.expression.Expressions.columnsOf;
import static dev.tenon.expression.Expressions.conjuncts;
import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.EquivalenceClasses;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.Mark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins taken apart into its relations and what connects them, so that it can be put together in another order.
 * A set of relations is a {@code long} with one bit for each.
 *
 * <p>Inner joins leave only predicates, and classes of equal columns. The inner side of a left, semi, anti or mark join
 * stays whole, as an {@link Attachment}: it may be joined, by that join alone, to any set that has the relations which
 * its condition reads. A join that may not move at all is a graph of its two inputs.
 */
public final class JoinGraph {
    private final List<LogicalPlan> relations = new ArrayList<>();
    private final Map<Column, Integer> owners = new HashMap<>();
    private final Map<Integer, Attachment> attachments = new LinkedHashMap<>();
    private final List<Restriction> restrictions = new ArrayList<>();
    private final EquivalenceClasses equalColumns = new EquivalenceClasses();
    /** The columns that projections within the tree renamed, each with the relation's column that it stands for. */
    private final Map<Column, Expression> aliases = new HashMap<>();
    /** The relations of every condition met so far, in the written order. */
    private final List<Long> conditionSets = new ArrayList<>();

    /** How a relation that is no inner input is joined. With {@code fixed}, it must also be the build side. */
    record Attachment(
            JoinKind kind,
            long requires,
            List<Expression> conditions,
            @Nullable Mark mark,
            boolean fixed) {}

    /** A condition that is tested by the first join that has all of {@code requires}. */
    record Restriction(Expression condition, long requires) {}

    private JoinGraph() {}

    /** Whether the plan is a join, perhaps under a filter, that {@link #of} can take apart. */
    public static boolean startsAt(LogicalPlan plan, boolean reorder) {
        return plan instanceof Join
                || (reorder && plan instanceof Filter && isMovable(plan) && size(plan) <= Long.SIZE);
    }

    static JoinGraph of(LogicalPlan plan, boolean reorder) {
        JoinGraph graph = new JoinGraph();
        if (plan instanceof Join join && !(reorder && isMovable(join) && size(join) <= Long.SIZE)) {
            long left = graph.addRelation(join.left());
            graph.attach(join, left, !reorder || join.fixedOrder());
        } else {
            graph.add(plan);
        }
        return graph;
    }

    List<LogicalPlan> relations() {
        return relations;
    }

    Map<Integer, Attachment> attachments() {
        return attachments;
    }

    List<Restriction> restrictions() {
        return restrictions;
    }

    EquivalenceClasses equalColumns() {
        return equalColumns;
    }

    /** The expression over the relations' own columns. */
    Expression resolve(Expression expression) {
        return aliases.isEmpty() ? expression : Expressions.substitute(expression, aliases);
    }

    long relationOf(Column column) {
        return 1L << requireNonNull(owners.get(column));
    }

    long relationsOf(Expression expression) {
        long set = 0;
        for (Column column : columnsOf(expression)) {
            set |= relationOf(column);
        }
        return set;
    }

    /** Every column that some join reads. */
    Set<Column> joinColumns() {
        Set<Column> read = new HashSet<>();
        equalColumns.all().forEach(read::addAll);
        restrictions.forEach(restriction -> read.addAll(columnsOf(restriction.condition())));
        for (Attachment attachment : attachments.values()) {
            read.addAll(columnsOf(attachment.conditions()));
            if (attachment.mark() != null) {
                read.addAll(columnsOf(attachment.mark().test()));
            }
        }
        return read;
    }

    /** For each relation, those that it shares a condition with. Parts that share none are linked, for a product. */
    long[] neighbors() {
        long[] neighbors = new long[relations.size()];
        conditionSets.forEach(set -> link(neighbors, set));
        equalColumns
                .all()
                .forEach(members -> link(
                        neighbors, members.stream().mapToLong(this::relationOf).reduce(0, (a, b) -> a | b)));
        for (int relation = 1; relation < neighbors.length; relation++) {
            if ((closure(1, Arrays.stream(neighbors).boxed().toList()) & (1L << relation)) == 0) {
                link(neighbors, 1L | (1L << relation));
            }
        }
        return neighbors;
    }

    static long neighborsOf(long set, long[] neighbors) {
        long adjacent = 0;
        for (long rest = set; rest != 0; rest &= rest - 1) {
            adjacent |= neighbors[Long.numberOfTrailingZeros(rest)];
        }
        return adjacent;
    }

    private static void link(long[] neighbors, long set) {
        for (long rest = set; rest != 0; rest &= rest - 1) {
            neighbors[Long.numberOfTrailingZeros(rest)] |= set;
        }
    }

    private long add(LogicalPlan plan) {
        if (!isMovable(plan)) {
            return addRelation(plan);
        } else if (plan instanceof Project project) {
            long set = add(project.input());
            project.assignments().forEach(assignment -> aliases.put(assignment.column(), resolve(assignment.value())));
            return set;
        } else if (plan instanceof Filter filter) {
            return restrict(add(filter.input()), filter.condition());
        }
        Join join = leftFirst((Join) plan);
        long left = add(join.left());
        return join.kind() == JoinKind.INNER
                ? restrict(left | add(join.right()), join.condition())
                : attach(join, left, false);
    }

    private long addRelation(LogicalPlan plan) {
        int index = relations.size();
        relations.add(plan);
        plan.columns().forEach(column -> owners.put(column, index));
        return 1L << index;
    }

    private long attach(Join join, long left, boolean fixed) {
        long right = addRelation(join.right());
        int index = relations.size() - 1;
        Mark mark = join.mark() == null
                ? null
                : new Mark(join.mark().column(), resolve(join.mark().test()));
        long requires = requirements(resolve(Expressions.and(LogicalPlans.expressions(join)))) & left;
        requires = requires == 0 ? Long.lowestOneBit(left) : requires;
        attachments.put(
                index, new Attachment(join.kind(), requires, conjuncts(resolve(join.condition())), mark, fixed));
        conditionSets.add(requires | right);
        if (mark != null) {
            owners.put(mark.column(), index);
        }
        return left | right;
    }

    private long restrict(long set, Expression condition) {
        for (Expression term : conjuncts(resolve(condition))) {
            if (term instanceof Comparison comparison
                    && comparison.operator() == Operator.EQUAL
                    && comparison.left() instanceof Column one
                    && comparison.right() instanceof Column other
                    && relationOf(one) != relationOf(other)
                    && isInner(one)
                    && isInner(other)) {
                equalColumns.add(one, other);
            } else {
                long requires = requirements(term);
                restrictions.add(new Restriction(term, requires == 0 ? set : requires));
            }
            conditionSets.add(relationsOf(term));
        }
        return set;
    }

    /** A condition that can fail also waits for every earlier one that bears on its relations. */
    private long requirements(Expression condition) {
        long read = relationsOf(condition);
        return Expressions.canFail(condition) ? closure(read, conditionSets) : read;
    }

    /** The start, and every set that overlaps it directly or through others. */
    private static long closure(long start, List<Long> sets) {
        long reached = start;
        long before;
        do {
            before = reached;
            for (long set : sets) {
                reached |= (set & reached) == 0 ? 0 : set;
            }
        } while (reached != before);
        return reached;
    }

    private boolean isInner(Column column) {
        return !attachments.containsKey(owners.get(column));
    }

    /** A full join commutes with nothing, and a single join can fail, so it must see no more rows than it did. */
    private static boolean isMovable(LogicalPlan plan) {
        if (plan instanceof Project project) {
            return project.assignments().stream().allMatch(assignment -> assignment.value() instanceof Column)
                    && isMovable(project.input());
        } else if (plan instanceof Filter filter) {
            return Expressions.isDeterministic(filter.condition()) && isMovable(filter.input());
        }
        return plan instanceof Join join
                && !join.fixedOrder()
                && join.kind() != JoinKind.FULL
                && join.kind() != JoinKind.SINGLE
                && LogicalPlans.expressions(join).stream().allMatch(Expressions::isDeterministic);
    }

    private static int size(LogicalPlan plan) {
        if (!isMovable(plan)) {
            return 1;
        } else if (plan instanceof Join join && join.kind() != JoinKind.INNER) {
            return size(leftFirst(join).left()) + 1;
        }
        return LogicalPlans.inputs(plan).stream().mapToInt(JoinGraph::size).sum();
    }

    /** The join with the side whose rows it gives on the left. */
    private static Join leftFirst(Join join) {
        return join.kind().outputsLeft() && !join.kind().padsLeft()
                ? join
                : new Join(
                        join.kind().mirrored().orElseThrow(),
                        /* left= */ join.right(),
                        /* right= */ join.left(),
                        join.condition());
    }
}
