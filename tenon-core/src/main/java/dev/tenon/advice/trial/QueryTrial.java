package dev.tenon.advice.trial;

import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.cast.Casts;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.type.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One measured run of a query, with the checksum of its result. */
public record QueryTrial(PlannedQuery query, MeasuredRun run, ResultChecksum checksum) {
    /** A run this short is mostly noise, so it is worth repeating. */
    private static final long SHORT_NANOSECONDS = 500_000_000;

    private static final int CAP_FACTOR = 10;
    private static final Duration MIN_CAP = Duration.ofSeconds(2);

    public static QueryTrial of(Sandbox sandbox, PlannedQuery query, Duration cap) {
        return of(sandbox, query, query.plan(), cap);
    }

    public static Duration cap(Settings settings) {
        return Duration.ofSeconds(settings.get(Setting.TRIAL_SECONDS));
    }

    /**
     * Runs a rewritten form of this query. Columns that a fix has added are dropped, and retyped ones are cast back, so
     * that the checksums are comparable.
     */
    public QueryTrial runVariant(Sandbox sandbox, PlannedQuery other, Duration cap) {
        List<Field> wanted = query.bound().fields();
        List<String> names = other.bound().names();

        List<Assignment> kept = new ArrayList<>();
        for (int index = 0; index < names.size() && kept.size() < wanted.size(); index++) {
            Field field = wanted.get(kept.size());
            if (names.size() == wanted.size() || names.get(index).equalsIgnoreCase(field.name())) {
                Column column = other.plan().columns().get(index);
                kept.add(
                        column.type().equals(field.type()) || !Casts.exists(column.type(), field.type())
                                ? Assignment.keep(column)
                                : new Assignment(
                                        other.columns().create(field.name(), field.type()),
                                        new Cast(column, field.type(), true)));
            }
        }
        return of(
                sandbox,
                other,
                new PhysicalProject(other.plan(), kept, other.plan().rows()),
                cap);
    }

    /** The time cap for alternative plans: long enough to show that one is far slower. */
    public Duration capForVariants() {
        Duration far = Collections.max(List.of(MIN_CAP, Duration.ofNanos(CAP_FACTOR * run.nanoseconds())));
        return Collections.min(List.of(far, cap(query.settings())));
    }

    public boolean isShort() {
        return !run.stopped() && run.nanoseconds() < SHORT_NANOSECONDS;
    }

    public QueryTrial orFaster(QueryTrial other) {
        return other.run.nanoseconds() < run.nanoseconds() ? other : this;
    }

    /**
     * Whether both runs returned the same rows. Null if one was stopped, or if they differ and the query is
     * nondeterministic.
     */
    public @Nullable Boolean hasResultOf(QueryTrial other) {
        if (run.stopped() || other.run.stopped()) {
            return null;
        }
        if (checksum.matches(other.checksum)) {
            return true;
        }
        List<LogicalPlan> nodes = LogicalPlans.nodes(query.bound().plan());
        boolean nondeterministic = LogicalPlans.isVolatile(query.bound().plan())
                || (checksum.rows() == other.checksum.rows() && nodes.stream().anyMatch(QueryTrial::picksAmongTies));
        return nondeterministic ? null : Boolean.FALSE;
    }

    private static boolean picksAmongTies(LogicalPlan node) {
        return node instanceof LogicalLimit
                || node instanceof LogicalWindow
                || (node instanceof LogicalAggregate aggregate
                        && aggregate.aggregates().stream()
                                .anyMatch(call -> call.function() == AggregateFunction.ANY_VALUE));
    }

    private static QueryTrial of(Sandbox sandbox, PlannedQuery query, PhysicalPlan plan, Duration cap) {
        ResultChecksum checksum = new ResultChecksum(Lists.map(plan.columns(), Column::type));
        return new QueryTrial(query, sandbox.run(plan, query.settings(), cap, checksum), checksum);
    }
}
