package dev.tenon.optimize.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.nested.ListSearchFunctions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Alias;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalWith;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a join on membership in a list, or on the overlap of two lists, into an equality join on the elements.
 *
 * <pre>
 * Join[list_contains(tags, tag)]         Join[element = tag]
 *   Scan readers                   =&gt;      Scan readers
 *   Scan articles                          Unnest[element in list_distinct(tags)] Scan articles
 * </pre>
 *
 * Each pair must be found once. So elements are distinct, and of two lists only the least shared element counts. A side whose rows the
 * join keeps or selects cannot be unnested, since each of its rows would count several times. Its distinct lists are joined to the other
 * side instead, and it is joined to the result by its list.
 */
public final class MembershipToHashJoin {
    private static final Set<String> ON_VALUE =
            Set.of(ListSearchFunctions.CONTAINS, ListSearchFunctions.ANY_EQUAL, "contains");

    private final ColumnFactory columns;

    /** The operands of a test, by the side that each reads. {@code residual} is the rest of the join's condition. */
    private record Membership(
            Expression left, boolean leftIsList, Expression right, boolean rightIsList, List<Expression> residual) {
        Membership mirrored() {
            return new Membership(
                    /* left= */ right,
                    /* leftIsList= */ rightIsList,
                    /* right= */ left,
                    /* rightIsList= */ leftIsList,
                    residual);
        }
    }

    public MembershipToHashJoin(ColumnFactory columns) {
        this.columns = columns;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalJoin join
                        ? find(join).map(test -> rewrite(join, test)).orElse(join)
                        : node);
    }

    /** A test that can fail must come first, since the conditions before it may guard it. */
    private static Optional<Membership> find(LogicalJoin join) {
        List<Expression> conjuncts = Expressions.conjuncts(join.condition());
        for (int index = 0; index < conjuncts.size() && LogicalPlans.isDeterministic(join); index++) {
            Expression test = conjuncts.get(index);
            String function = Expressions.functionOf(test);
            boolean overlaps = function.equals(ListSearchFunctions.OVERLAPS);
            if ((overlaps || ON_VALUE.contains(function))
                    && test.children().get(0).type().isList()
                    && (index == 0 || !Expressions.canFail(test))) {
                Membership written = new Membership(
                        test.children().get(0),
                        true,
                        test.children().get(1),
                        overlaps,
                        Lists.filter(conjuncts, other -> !other.equals(test)));
                Optional<Membership> oriented = Stream.of(written, written.mirrored())
                        .filter(each -> reads(each.left(), join.left()) && reads(each.right(), join.right()))
                        .findFirst();
                if (oriented.isPresent() && !hasKey(join, oriented.get())) {
                    return oriented;
                }
            }
        }
        return Optional.empty();
    }

    private static boolean reads(Expression value, LogicalPlan side) {
        return !Expressions.columnsOf(value).isEmpty() && Conditions.readsOnly(value, side.columns());
    }

    /** Whether an equality already joins the tables of the two operands. In an inner join, one between other tables does not. */
    private static boolean hasKey(LogicalJoin join, Membership test) {
        boolean isInner = join.kind() == JoinKind.INNER;
        List<Column> left = (isInner ? tableOf(test.left(), join.left()) : join.left()).columns();
        List<Column> right = (isInner ? tableOf(test.right(), join.right()) : join.right()).columns();
        return EquiCondition.among(test.residual(), join.left().columns()::contains).stream()
                .anyMatch(key -> Conditions.readsOnly(key.left(), left) && Conditions.readsOnly(key.right(), right));
    }

    private static LogicalPlan tableOf(Expression value, LogicalPlan side) {
        return side instanceof LogicalJoin join && join.kind() == JoinKind.INNER
                ? join.inputs().stream()
                        .filter(input -> Conditions.readsOnly(value, input.columns()))
                        .findFirst()
                        .map(input -> tableOf(value, input))
                        .orElse(side)
                : side;
    }

    private LogicalPlan rewrite(LogicalJoin join, Membership test) {
        JoinKind kind = join.kind();
        if (kind == JoinKind.FULL) {
            return LogicalPlans.isVolatile(join) ? join : fullJoin(join);
        } else if (kind.keepsUnmatchedRight() || !kind.outputsLeft()) {
            return rewrite(
                    new LogicalJoin(
                            kind.mirrored().orElseThrow(),
                            /* left= */ join.right(),
                            /* right= */ join.left(),
                            join.condition()),
                    test.mirrored());
        } else if (kind == JoinKind.INNER || !test.leftIsList()) {
            return onElements(join, test);
        }
        return throughDistinctLists(join, test);
    }

    private LogicalPlan onElements(LogicalJoin join, Membership test) {
        Expression leftKey =
                test.leftIsList() ? columns.create("element", test.left().type().element()) : test.left();
        Expression rightKey = test.rightIsList()
                ? columns.create("element", test.right().type().element())
                : test.right();
        List<Expression> conditions =
                new ArrayList<>(List.of(new Comparison(Comparison.Operator.EQUAL, leftKey, rightKey)));
        if (test.leftIsList() && test.rightIsList()) {
            Expression least =
                    TypedExpressions.call(ListSearchFunctions.LEAST_SHARED, List.of(test.left(), test.right()));
            conditions.add(new Comparison(Comparison.Operator.EQUAL, least, leftKey));
        }
        conditions.addAll(test.residual());
        return new LogicalJoin(
                join.kind(),
                test.leftIsList() ? unnested(join.left(), test.left(), (Column) leftKey) : join.left(),
                test.rightIsList() ? unnested(join.right(), test.right(), (Column) rightKey) : join.right(),
                Expressions.and(conditions),
                join.mark(),
                join.fixedOrder());
    }

    private static LogicalPlan unnested(LogicalPlan rows, Expression list, Column element) {
        return UnnestBeforeJoin.lowered(new LogicalUnnest(
                rows, List.of(TypedExpressions.call("list_distinct", List.of(list))), List.of(element), null, false));
    }

    private LogicalPlan throughDistinctLists(LogicalJoin join, Membership test) {
        Column list = columns.create("list", test.left().type());
        SharedRows left =
                new SharedRows(Nodes.extend(join.left(), List.of(new Assignment(list, test.left()))), columns);
        Column distinct = columns.copy(list);
        LogicalPlan lists =
                new LogicalAggregate(left.copyOf(List.of(list), List.of(distinct)), List.of(distinct), List.of());
        boolean readsRight = join.kind().outputsRight()
                || join.expressions().stream()
                        .flatMap(value -> Expressions.conjuncts(value).stream())
                        .filter(value -> test.residual().contains(value)
                                || !Expressions.conjuncts(join.condition()).contains(value))
                        .anyMatch(value ->
                                !Conditions.readsOnly(value, join.left().columns()));
        LogicalPlan pairs;
        if (readsRight) {
            pairs = onElements(
                    new LogicalJoin(JoinKind.INNER, lists, join.right(), Literal.TRUE),
                    new Membership(distinct, true, test.right(), test.rightIsList(), List.of()));
        } else {
            Column element = columns.create("element", list.type().element());
            pairs = onElements(
                    new LogicalJoin(JoinKind.LEFT_SEMI, unnested(lists, distinct, element), join.right(), Literal.TRUE),
                    new Membership(element, false, test.right(), test.rightIsList(), List.of()));
        }
        Expression condition = Expressions.and(
                Lists.concat(List.of(new Comparison(Comparison.Operator.EQUAL, list, distinct)), test.residual()));
        return left.around(
                new LogicalJoin(join.kind(), left.original(), pairs, condition, join.mark(), join.fixedOrder()));
    }

    /** A left join, and then the right rows that match nothing. */
    private LogicalPlan fullJoin(LogicalJoin join) {
        SharedRows left = new SharedRows(join.left(), columns);
        SharedRows right = new SharedRows(join.right(), columns);
        List<LogicalPlan> parts = new ArrayList<>();
        for (JoinKind kind : List.of(JoinKind.LEFT, JoinKind.RIGHT_ANTI)) {
            List<Column> ofLeft = Lists.map(join.left().columns(), columns::copy);
            List<Column> ofRight = Lists.map(join.right().columns(), columns::copy);
            List<Column> all = Lists.concat(ofLeft, ofRight);
            LogicalJoin part = new LogicalJoin(
                    kind,
                    left.copyOf(join.left().columns(), ofLeft),
                    right.copyOf(join.right().columns(), ofRight),
                    Expressions.substitute(join.condition(), Lists.zip(join.columns(), all)));
            List<Expression> values = Lists.map(
                    all,
                    column ->
                            kind == JoinKind.LEFT || ofRight.contains(column) ? column : Literal.nullOf(column.type()));
            parts.add(new LogicalProject(
                    rewrite(part, find(part).orElseThrow()), Nodes.assign(Lists.map(all, columns::copy), values)));
        }
        return left.around(right.around(Nodes.unionAll(parts, join.columns())));
    }

    /** Rows that are computed once and read several times. */
    private static final class SharedRows {
        private static final String NAME = "lists";

        private final int id;
        private final List<Column> visible;
        private final Map<Column, Column> sources;
        private final LogicalPlan definition;
        private final ColumnFactory columns;

        SharedRows(LogicalPlan rows, ColumnFactory columns) {
            this.columns = columns;
            this.id = columns.nextId();
            this.visible = rows.columns();
            this.sources = Lists.zip(visible, Lists.map(visible, columns::copy));
            this.definition = NodeMapper.renameInTree(rows, sources);
        }

        /** The rows under their own columns, to which the nodes above refer. */
        LogicalPlan original() {
            return copyOf(visible, visible);
        }

        LogicalPlan copyOf(List<Column> read, List<Column> copies) {
            return new LogicalSharedScan(
                    id,
                    new Alias(NAME, columns.nextId()),
                    copies,
                    Lists.map(read, column -> requireNonNull(sources.get(column))));
        }

        LogicalPlan around(LogicalPlan body) {
            return new LogicalWith(id, NAME, definition, body);
        }
    }
}
