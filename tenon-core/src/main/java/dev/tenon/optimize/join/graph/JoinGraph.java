package dev.tenon.optimize.join.graph;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquivalenceClasses;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/**
 * The relations of a join tree and the conditions between them, independent of their order. A set of relations is a
 * {@code long} bit mask.
 *
 * <p>Inner joins are reduced to restrictions and equivalence classes of columns. Every other join is kept as a {@link
 * DirectedJoin}. A join that cannot be reordered is a graph of only its two inputs.
 */
public final class JoinGraph {
    private final List<LogicalPlan> relations = new ArrayList<>();
    private final Map<Column, Integer> owners = new HashMap<>();
    private final List<DirectedJoin> directedJoins = new ArrayList<>();
    private final List<Restriction> restrictions = new ArrayList<>();
    private final EquivalenceClasses equalColumns = new EquivalenceClasses();
    private final Hypergraph edges;

    /** The columns that projections within the tree define, each as an expression over the relations' columns. */
    private final Map<Column, Expression> aliases = new HashMap<>();

    /** The relations of each condition seen so far, in the written order. */
    private final List<Long> conditionSets = new ArrayList<>();

    /** A condition that is evaluated by the lowest join that has all relations in {@code requires}. */
    public record Restriction(Expression condition, long requires) {}

    private JoinGraph(int size) {
        this.edges = new Hypergraph(size);
    }

    /** Whether the plan is a join, perhaps below a filter, that {@link #of} accepts. */
    public static boolean startsAt(LogicalPlan plan, boolean reorder) {
        return plan instanceof LogicalJoin || (reorder && plan instanceof LogicalFilter && fits(plan));
    }

    public static JoinGraph of(LogicalPlan plan, boolean reorder) {
        if (plan instanceof LogicalJoin join && !(reorder && fits(join))) {
            JoinGraph graph = new JoinGraph(2);
            graph.direct(
                    join,
                    graph.addRelation(join.left()),
                    graph.addRelation(join.right()),
                    !reorder || join.fixedOrder());
            return graph;
        }
        JoinGraph graph = new JoinGraph(MovableJoins.size(plan, true));
        long all = graph.add(plan, true);
        graph.edges.ensureConnected(all, all);
        return graph;
    }

    public List<LogicalPlan> relations() {
        return relations;
    }

    public List<DirectedJoin> directedJoins() {
        return directedJoins;
    }

    public List<Restriction> restrictions() {
        return restrictions;
    }

    public EquivalenceClasses equalColumns() {
        return equalColumns;
    }

    public Hypergraph edges() {
        return edges;
    }

    /** Rewrites an expression in terms of the relations' own columns. */
    public Expression resolve(Expression expression) {
        return aliases.isEmpty() ? expression : Expressions.substitute(expression, aliases);
    }

    public long relationOf(Column column) {
        return 1L << requireNonNull(owners.get(column));
    }

    public long relationsOf(Expression expression) {
        long set = 0;
        for (Column column : Expressions.columnsOf(expression)) {
            set |= relationOf(column);
        }
        return set;
    }

    /** All join conditions and mark tests, except the equalities in {@link #equalColumns}. */
    public List<Expression> conditions() {
        List<Expression> all = new ArrayList<>(Lists.map(restrictions, Restriction::condition));
        for (DirectedJoin join : directedJoins) {
            all.addAll(join.conditions());
            if (join.mark() != null) {
                all.add(join.mark().test());
            }
        }
        return all;
    }

    /** Whether the tree joins the relations of {@code plan} in the written shape, building on each right input. */
    public boolean isAsWritten(LogicalPlan plan, JoinTree tree) {
        int index = relations.indexOf(plan);
        if (index >= 0) {
            return tree.relations() == 1L << index;
        } else if (plan instanceof LogicalPlan.Unary unary) {
            return isAsWritten(unary.input(), tree);
        }
        return plan instanceof LogicalJoin join
                && tree instanceof JoinTree.Node node
                && isAsWritten(join.left(), node.probe())
                && isAsWritten(join.right(), node.build());
    }

    /** Every column that some join reads. */
    public Set<Column> joinColumns() {
        Set<Column> read = new HashSet<>(Expressions.columnsOf(conditions()));
        equalColumns.all().forEach(read::addAll);
        return read;
    }

    /** Whether a join within {@code scope} can pad the column with NULL, or computes it as a mark. */
    boolean isPaddedWithin(Column column, long scope) {
        return withPaddingJoins(relationOf(column), scope) != relationOf(column);
    }

    private static boolean fits(LogicalPlan plan) {
        return MovableJoins.isMovable(plan, true) && MovableJoins.size(plan, true) <= Long.SIZE;
    }

    private long add(LogicalPlan plan, boolean mayCompute) {
        if (!MovableJoins.isMovable(plan, mayCompute)) {
            return addRelation(plan);
        } else if (plan instanceof LogicalProject project) {
            long set = add(project.input(), mayCompute && MovableJoins.onlyRenames(project));
            project.assignments().forEach(assignment -> aliases.put(assignment.column(), resolve(assignment.value())));
            return set;
        } else if (plan instanceof LogicalFilter filter) {
            return restrict(add(filter.input(), mayCompute), filter.condition());
        }
        LogicalJoin join = MovableJoins.leftDeep((LogicalJoin) plan);
        long left = add(join.left(), mayCompute);
        return join.kind() == JoinKind.INNER
                ? restrict(left | add(join.right(), mayCompute), join.condition())
                : direct(join, left, add(join.right(), false), false);
    }

    private long addRelation(LogicalPlan plan) {
        int index = relations.size();
        relations.add(plan);
        plan.columns().forEach(column -> owners.put(column, index));
        return 1L << index;
    }

    private long direct(LogicalJoin join, long left, long right, boolean fixed) {
        Mark mark = join.mark() == null
                ? null
                : new Mark(join.mark().column(), resolve(join.mark().test()));
        Expression condition = resolve(join.condition());
        Expression tested = resolve(Expressions.and(join.expressions()));
        List<Column> ofLeft = Lists.filter(Expressions.columnsOf(tested), column -> (relationOf(column) & left) != 0);
        boolean rejectsNulls = !ofLeft.isEmpty() && Conditions.rejectsNulls(condition, ofLeft);
        long read = withGuards(tested) & left;
        long required = read == 0 ? Long.lowestOneBit(left) : read;
        directedJoins.add(new DirectedJoin(
                join.kind(), required, right, Expressions.conjuncts(condition), mark, fixed, rejectsNulls));
        conditionSets.add(required | right);
        edges.ensureConnected(required, left);
        edges.ensureConnected(right, right);
        edges.connect(required, right);
        if (mark != null) {
            owners.put(mark.column(), Long.numberOfTrailingZeros(right));
        }
        return left | right;
    }

    private long restrict(long set, Expression condition) {
        for (Expression conjunct : Expressions.conjuncts(resolve(condition))) {
            if (conjunct instanceof Comparison comparison
                    && comparison.operator() == Comparison.Operator.EQUAL
                    && comparison.left() instanceof Column one
                    && comparison.right() instanceof Column other
                    && relationOf(one) != relationOf(other)
                    && !isPaddedWithin(one, set)
                    && !isPaddedWithin(other, set)) {
                equate(one, other);
            } else {
                long requires = withPaddingJoins(withGuards(conjunct), set);
                restrictions.add(new Restriction(conjunct, requires == 0 ? set : requires));
                connectBy(conjunct, set);
            }
            conditionSets.add(relationsOf(conjunct));
        }
        return set;
    }

    private void equate(Column one, Column other) {
        for (Column first : equalColumns.classOf(one)) {
            equalColumns.classOf(other).forEach(second -> edges.connect(relationOf(first), relationOf(second)));
        }
        equalColumns.add(one, other);
    }

    /** A comparison connects its operands, and any other condition its last relation with the rest. */
    private void connectBy(Expression conjunct, long scope) {
        long all = relationsOf(conjunct);
        long last = conjunct instanceof Comparison comparison ? relationsOf(comparison.right()) : 0;
        last = last == 0 || last == all ? Long.highestOneBit(all) : last;
        edges.connect(withPaddingJoins(all & ~last, scope), withPaddingJoins(last, scope));
    }

    /**
     * The relations that a condition requires. One that can fail also requires those of every earlier condition that is
     * connected to its relations, so that those guard it.
     */
    private long withGuards(Expression condition) {
        long read = relationsOf(condition);
        return Expressions.canFail(condition)
                ? closure(read, reached -> {
                    long more = 0;
                    for (long set : conditionSets) {
                        more |= (set & reached) == 0 ? 0 : set;
                    }
                    return more;
                })
                : read;
    }

    /**
     * Adds the relations of each join that pads one of these, because the condition must be evaluated after that join.
     */
    private long withPaddingJoins(long read, long scope) {
        return closure(read, reached -> {
            long more = 0;
            for (DirectedJoin join : directedJoins) {
                more |= join.isDoneIn(scope) && (join.right() & reached) != 0 ? join.relations() : 0;
            }
            return more;
        });
    }

    private static long closure(long start, LongUnaryOperator step) {
        long next = start | step.applyAsLong(start);
        return next == start ? start : closure(next, step);
    }
}
