package dev.tenon.bind.planner;

import dev.tenon.bind.scope.Projection;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.PartialAggregates;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Plans grouping sets as one plain aggregation. Each row is copied once per set, with NULL for the keys that the set
 * lacks, and with the set's number to tell those NULLs from NULLs in the data.
 *
 * <pre>
 * GROUP BY ROLLUP (a, b)   =>   Aggregate[a', b', set; sum(s)]
 *                                 UnionAll
 *                                   Expand[(a, b, 0, s), (a, NULL, 1, s), (NULL, NULL, 2, s)]
 *                                     Aggregate[a, b; s = sum(x)]
 *                                   Values[(NULL, NULL, 2, NULL)]
 * </pre>
 *
 * The lower Aggregate pre-aggregates, so that groups are copied instead of rows; it is omitted if an aggregate cannot
 * be split, as with DISTINCT. The Values give each empty set its row when the input is empty; aggregates skip their
 * NULLs.
 */
final class GroupingSetsPlanner {
    private final ColumnFactory factory;
    private final List<Column> keys;
    private final List<Set<Column>> sets;

    /**
     * The output columns of the Expand, each with its value per set: first the grouping columns, then the aggregate
     * arguments.
     */
    private final Map<Column, List<Expression>> copies = new LinkedHashMap<>();

    /** For each column of the Expand, the corresponding column above the union. */
    private final Map<Column, Column> unionColumns = new HashMap<>();

    GroupingSetsPlanner(List<Column> keys, List<Set<Column>> sets, ColumnFactory factory) {
        this.factory = factory;
        this.keys = keys;
        this.sets = sets;
    }

    /** Adds a key, and returns its output column. All keys must be added before {@link #plan}. */
    Column addKey(Column key) {
        List<Expression> values = sets.stream()
                .<Expression>map(set -> set.contains(key) ? key : Literal.nullOf(key.type()))
                .toList();
        return addCopy(key.name(), values);
    }

    /** Defines the column of {@code GROUPING(arguments)}: one bit per argument, set where the grouping set lacks it. */
    void addGroupingCall(Column result, List<Column> arguments) {
        List<Expression> values = new ArrayList<>();
        for (Set<Column> set : sets) {
            long bits = 0;
            for (Column argument : arguments) {
                bits = bits << 1 | (set.contains(argument) ? 0 : 1);
            }
            values.add(new Literal(Type.BIGINT, bits));
        }
        addCopy(result, hasEmptySet() ? factory.copy(result) : result, values);
    }

    LogicalPlan plan(LogicalPlan input, List<AggregateCall> calls) {
        if (!calls.stream().allMatch(PartialAggregates::canSplit)) {
            return groupCopies(input, calls);
        }
        PartialAggregates split = new PartialAggregates(calls, factory);
        LogicalPlan merged = groupCopies(new LogicalAggregate(input, keys, split.parts()), split.merges());
        List<Assignment> kept = merged.columns().stream().map(Assignment::keep).toList();
        return new LogicalProject(merged, Lists.concat(kept, split.counts()));
    }

    private LogicalPlan groupCopies(LogicalPlan input, List<AggregateCall> calls) {
        addCopy(
                "grouping_set",
                IntStream.range(0, sets.size())
                        .<Expression>mapToObj(number -> new Literal(Type.INTEGER, (long) number))
                        .toList());
        List<Column> groupedBy = unionOutputs();
        Projection projection = Projection.extending(input, factory);
        Map<Column, Column> arguments = new HashMap<>();
        List<AggregateCall> overCopies = new ArrayList<>();
        for (AggregateCall call : calls) {
            List<Expression> copied = new ArrayList<>();
            for (Expression argument : call.filteredArguments()) {
                boolean isParameter = call.function().isHolistic() && !copied.isEmpty();
                copied.add(
                        isParameter
                                ? argument
                                : arguments.computeIfAbsent(
                                        projection.columnOf(argument),
                                        column -> addCopy(column.name(), Collections.nCopies(sets.size(), column))));
            }
            overCopies.add(new AggregateCall(
                    call.column(),
                    call.isCount() ? AggregateFunction.COUNT : call.function(),
                    List.copyOf(copied),
                    call.distinct(),
                    Literal.TRUE));
        }
        List<List<Expression>> rows =
                IntStream.range(0, sets.size()).mapToObj(this::valuesIn).toList();
        LogicalPlan expanded = new LogicalExpand(projection.plan(), List.copyOf(copies.keySet()), rows);
        return new LogicalAggregate(
                hasEmptySet() ? withTotalRows(expanded) : expanded, groupedBy, List.copyOf(overCopies));
    }

    private LogicalPlan withTotalRows(LogicalPlan expanded) {
        List<List<Expression>> rows = IntStream.range(0, sets.size())
                .filter(number -> sets.get(number).isEmpty())
                .mapToObj(number -> valuesIn(number).stream()
                        .map(value -> value instanceof Column ? Literal.nullOf(value.type()) : value)
                        .toList())
                .toList();
        LogicalPlan totals =
                new LogicalValues(expanded.columns().stream().map(factory::copy).toList(), rows);
        return new LogicalSetOperation(LogicalSetOperation.Kind.UNION, true, List.of(expanded, totals), unionOutputs());
    }

    /** A column with the same value in all sets keeps its identity, so that filters on it can be pushed down. */
    private Column addCopy(String name, List<Expression> values) {
        Column copy =
                values.get(0) instanceof Column column && Set.copyOf(values).size() == 1
                        ? column
                        : factory.create(name, values.get(0).type());
        Column result = unionColumns.getOrDefault(copy, hasEmptySet() ? factory.copy(copy) : copy);
        addCopy(result, copy, values);
        return result;
    }

    private void addCopy(Column result, Column copy, List<Expression> values) {
        copies.put(copy, values);
        unionColumns.put(copy, result);
    }

    private List<Column> unionOutputs() {
        return copies.keySet().stream()
                .map(copy -> Objects.requireNonNull(unionColumns.get(copy)))
                .toList();
    }

    private List<Expression> valuesIn(int set) {
        return copies.values().stream().map(values -> values.get(set)).toList();
    }

    private boolean hasEmptySet() {
        return sets.contains(Set.<Column>of());
    }
}
