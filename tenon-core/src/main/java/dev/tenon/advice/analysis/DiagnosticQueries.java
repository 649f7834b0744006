package dev.tenon.advice.analysis;

import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.backend.QueryContext;
import dev.tenon.cluster.plan.UsableFilters;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.Optimizer;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.plan.physical.PhysicalWorkTableScan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs small queries over subplans to gather evidence for a finding, such as counts and frequent keys. Each method may
 * throw {@link InconclusiveException}.
 */
public final class DiagnosticQueries {
    private static final JoinDecision FIXED_DECISION = new JoinDecision("a probe", 0, List.of(), true);

    private final Sandbox sandbox;
    private final QueryTrial trial;
    private final Settings settings;
    private final ColumnFactory columns;

    /** A key value with its row count, and for a join also its row count on the other side. */
    public record KeyFrequency(List<@Nullable Object> values, long rows, long otherRows) {}

    /** The number of keys that two inputs have in common, and the number of row pairs that match on them. */
    public record Overlap(long keys, double pairs) {}

    DiagnosticQueries(Sandbox sandbox, QueryTrial trial) {
        this.sandbox = sandbox;
        this.trial = trial;
        this.columns = trial.query().columns();
        Settings plain = trial.query().settings();
        for (Setting<?> setting : Setting.steeringJoins()) {
            plain = plain.without(setting.name());
        }
        this.settings = plain;
    }

    public long count(PhysicalPlan plan) {
        return count(plan, Literal.TRUE);
    }

    public long count(PhysicalPlan plan, Expression condition) {
        return number(fetch(new PhysicalAggregate(
                                plan, List.of(), List.of(call(AggregateFunction.COUNT_ROWS, List.of(), condition)), 1))
                        .get(0)
                        .get(0))
                .longValue();
    }

    /** Counts the rows of a bound, unoptimized subplan that pass the condition. */
    public long count(LogicalPlan plan, Expression condition) {
        LogicalPlan counted = new LogicalAggregate(
                new LogicalFilter(plan, condition),
                List.of(),
                List.of(call(AggregateFunction.COUNT_ROWS, List.of(), Literal.TRUE)));
        if (!LogicalPlans.freeColumns(counted).isEmpty()) {
            throw new InconclusiveException(null);
        }
        QueryContext context = sandbox.context();
        Optimizer optimizer =
                new Optimizer(settings, context.environment(), columns, context.cancellation(), new HintLog());
        return number(fetch(optimizer.plan(SubplanCtes.attach(
                                counted, trial.query().bound().plan())))
                        .get(0)
                        .get(0))
                .longValue();
    }

    /** Computes one aggregate. Returns null if the input is empty. */
    public @Nullable Object aggregate(PhysicalPlan plan, AggregateFunction function, Expression value) {
        return fetch(new PhysicalAggregate(plan, List.of(), List.of(call(function, List.of(value), Literal.TRUE)), 1))
                .get(0)
                .get(0);
    }

    public double averageLength(PhysicalPlan plan, Column text) {
        String measure = text.type().equals(Type.BLOB) ? "octet_length" : "length";
        return number(aggregate(plan, AggregateFunction.AVG, TypedExpressions.call(measure, List.of(text))))
                .doubleValue();
    }

    /** A sample value from the rows that pass the condition. */
    public @Nullable Object example(PhysicalPlan plan, Expression value, Expression condition) {
        return aggregate(new PhysicalFilter(plan, condition, plan.rows()), AggregateFunction.MIN, value);
    }

    public long distinct(PhysicalPlan plan, List<? extends Expression> keys) {
        return count(grouped(plan, keys));
    }

    /** The keys with the most rows, NULL included. */
    public List<KeyFrequency> mostFrequent(PhysicalPlan plan, List<? extends Expression> keys, int limit) {
        PhysicalAggregate groups = grouped(plan, keys);
        return Lists.map(
                top(groups, groups.aggregates().get(0).column(), groups.keys(), limit),
                row -> new KeyFrequency(
                        row.subList(0, keys.size()),
                        number(row.get(keys.size())).longValue(),
                        0));
    }

    public Overlap overlap(
            PhysicalPlan one, PhysicalPlan other, List<JoinKey> keys, UnaryOperator<Expression> normalize) {
        PhysicalPlan shared = sharedKeys(one, other, keys, normalize);
        List<AggregateCall> calls = List.of(
                call(AggregateFunction.COUNT_ROWS, List.of(), Literal.TRUE),
                call(AggregateFunction.SUM, List.of(shared.columns().get(keys.size() + 2)), Literal.TRUE));
        List<@Nullable Object> row =
                fetch(new PhysicalAggregate(shared, List.of(), calls, 1)).get(0);
        return new Overlap(number(row.get(0)).longValue(), number(row.get(1)).doubleValue());
    }

    /** The keys that make the most pairs. */
    public List<KeyFrequency> mostPaired(PhysicalPlan one, PhysicalPlan other, List<JoinKey> keys, int limit) {
        PhysicalPlan shared = sharedKeys(one, other, keys, UnaryOperator.identity());
        int width = keys.size();
        return Lists.map(
                top(shared, shared.columns().get(width + 2), shared.columns().subList(0, width), limit),
                row -> new KeyFrequency(
                        row.subList(0, width),
                        number(row.get(width)).longValue(),
                        number(row.get(width + 1)).longValue()));
    }

    /** One row per common key: the key columns, its row count on each side, and the product of the counts. */
    private PhysicalPlan sharedKeys(
            PhysicalPlan one, PhysicalPlan other, List<JoinKey> keys, UnaryOperator<Expression> normalize) {
        PhysicalAggregate left = grouped(one, Lists.map(keys, key -> normalize.apply(key.probe())));
        PhysicalAggregate right = grouped(other, Lists.map(keys, key -> normalize.apply(key.build())));
        List<JoinKey> paired = IntStream.range(0, keys.size())
                .mapToObj(index -> new JoinKey(
                        left.keys().get(index),
                        right.keys().get(index),
                        keys.get(index).nulls() == JoinKey.NullRule.MATCHES_NULL
                                ? JoinKey.NullRule.MATCHES_NULL
                                : JoinKey.NullRule.NO_MATCH))
                .toList();
        List<Column> counts = List.of(
                left.aggregates().get(0).column(), right.aggregates().get(0).column());
        PhysicalPlan joined = new PhysicalJoin(
                JoinAlgorithm.HASH,
                JoinKind.INNER,
                left,
                right,
                new JoinSearch(paired, List.of(), List.of()),
                Literal.TRUE,
                null,
                Lists.concat(left.keys(), counts),
                List.of(),
                FIXED_DECISION,
                Placement.NONE,
                Math.min(left.rows(), right.rows()));
        Expression pairs = TypedExpressions.call("*", Lists.map(counts, count -> new Cast(count, Type.DOUBLE, false)));
        return project(
                joined,
                Stream.concat(joined.columns().stream(), Stream.of(pairs)).toList());
    }

    private PhysicalAggregate grouped(PhysicalPlan plan, List<? extends Expression> keys) {
        PhysicalPlan values = project(plan, keys);
        return new PhysicalAggregate(
                values,
                values.columns(),
                List.of(call(AggregateFunction.COUNT_ROWS, List.of(), Literal.TRUE)),
                plan.rows());
    }

    private PhysicalPlan project(PhysicalPlan plan, List<? extends Expression> values) {
        return new PhysicalProject(
                plan,
                values.stream()
                        .map(value -> new Assignment(columns.create("value", value.type()), value))
                        .toList(),
                plan.rows());
    }

    private List<List<@Nullable Object>> top(PhysicalPlan plan, Column greatest, List<Column> ties, int limit) {
        List<SortKey> order = Lists.concat(
                List.of(new SortKey(greatest, true, false)), Lists.map(ties, tie -> new SortKey(tie, false, true)));
        return fetch(new PhysicalSort(plan, order, 0, limit, limit));
    }

    private AggregateCall call(AggregateFunction function, List<Expression> arguments, Expression filter) {
        return new AggregateCall(
                columns.create(function.sqlName(), function.resultType(Lists.map(arguments, Expression::type))),
                function,
                arguments,
                false,
                filter);
    }

    private List<List<@Nullable Object>> fetch(PhysicalPlan part) {
        PhysicalPlan plan =
                UsableFilters.only(SubplanCtes.attach(part, trial.query().plan()), Set.of());
        if (readsOuterWorkTable(plan)) {
            // A work table has rows only while its whole query runs.
            throw new InconclusiveException(null);
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        MeasuredRun run;
        try {
            run = sandbox.run(
                    plan,
                    settings,
                    QueryTrial.cap(settings),
                    batch -> IntStream.range(0, batch.size())
                            .forEach(row -> rows.add(values(plan.columns(), batch, row))));
        } catch (TenonException failure) {
            if (failure.code() == ErrorCode.INTERNAL) {
                throw failure;
            }
            // This query may read rows that the user's never did, and fail to convert one.
            throw new InconclusiveException(failure);
        }
        if (run.stopped()) {
            throw new InconclusiveException(null);
        }
        return rows;
    }

    /** A recursion's own anchor and step may read one too: that of a volatile WITH item outside it. */
    private static boolean readsOuterWorkTable(PhysicalPlan plan) {
        Set<Integer> defined = new HashSet<>();
        Set<Integer> read = new HashSet<>();
        for (PhysicalPlan node : PhysicalPlans.nodesWithSubplans(plan)) {
            if (node instanceof PhysicalRecursiveUnion union) {
                defined.add(union.id());
            } else if (node instanceof PhysicalWith with) {
                defined.add(with.id());
            } else if (node instanceof PhysicalWorkTableScan scan) {
                read.add(scan.id());
            }
        }
        return !defined.containsAll(read);
    }

    private static List<@Nullable Object> values(List<Column> columns, Batch batch, int row) {
        List<@Nullable Object> values = new ArrayList<>();
        columns.forEach(column -> values.add(Vectors.get(column.type(), batch.column(values.size()), row)));
        return values;
    }

    private static Number number(@Nullable Object value) {
        return value == null ? 0 : (Number) value;
    }
}
