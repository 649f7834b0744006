package dev.tenon.advice;

import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.advice.trial.Trial;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.JoinDistributionSetting;
import dev.tenon.setting.Setting;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** COMPARE JOINS: runs a query under each algorithm and each distribution that some join of it can have. */
public final class JoinComparison {
    public static final List<Field> FIELDS = headings();

    /** Short runs take turns so many times, so that none has the warmer JVM. */
    private static final int ROUNDS = 4;

    private final Sandbox sandbox;
    private final String query;
    private final Trial baseline;

    /** A plan with its fastest run so far, or else the reason that it failed. */
    private record Entry(PlannedQuery plan, @Nullable Trial trial, String failure) {}

    public JoinComparison(Sandbox sandbox, String query) {
        this.sandbox = sandbox;
        this.query = query;
        sandbox.execute("RESET " + Setting.JOIN_ALGORITHM.name());
        sandbox.execute("RESET " + Setting.JOIN_DISTRIBUTION.name());
        PlannedQuery planned = sandbox.plan(query);
        if (planned.joins().isEmpty()) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "COMPARE JOINS has nothing to compare: the plan of this query has no join");
        }
        this.baseline = Trial.of(sandbox, planned, Trial.cap(planned.settings()));
    }

    /** The first run of the optimizer's own plan. */
    public Trial baseline() {
        return baseline;
    }

    /** The optimizer's own plan comes first. */
    public List<List<@Nullable Object>> rows() {
        Map<List<String>, PlannedQuery> plans = new LinkedHashMap<>();
        plans.put(baseline.query().outline(), baseline.query());
        for (JoinAlgorithmSetting algorithm : JoinAlgorithmSetting.values()) {
            forced(Setting.JOIN_ALGORITHM, algorithm, PhysicalJoin::algorithm)
                    .ifPresent(plan -> plans.putIfAbsent(plan.outline(), plan));
        }
        for (JoinDistributionSetting distribution : JoinDistributionSetting.values()) {
            forced(
                            Setting.JOIN_DISTRIBUTION,
                            distribution,
                            join -> join.placement().distribution())
                    .ifPresent(plan -> plans.putIfAbsent(plan.outline(), plan));
        }
        List<Entry> entries = new ArrayList<>();
        plans.values()
                .forEach(plan -> entries.add(entries.isEmpty() ? new Entry(plan, baseline, "") : run(plan, null)));
        for (int round = 1; round < ROUNDS; round++) {
            entries.replaceAll(entry ->
                    entry.trial() != null && entry.trial().isShort() ? run(entry.plan(), entry.trial()) : entry);
        }
        if (!baseline.isShort() && !baseline.run().stopped()) {
            // Its first run alone had a cold JVM.
            entries.set(0, run(baseline.query(), baseline));
        }
        return entries.stream().map(this::row).toList();
    }

    /** None if no join can have what is forced. */
    private Optional<PlannedQuery> forced(Setting<?> setting, Enum<?> value, Function<PhysicalJoin, Enum<?>> aspect) {
        try (Sandbox fork = sandbox.fork()) {
            fork.execute("SET " + setting.name() + " = '" + value + "'");
            return Optional.of(fork.plan(query))
                    .filter(plan -> plan.joins().stream()
                            .anyMatch(join -> aspect.apply(join).name().equals(value.name())));
        }
    }

    private List<@Nullable Object> row(Entry entry) {
        PlannedQuery plan = entry.plan();
        Trial trial = entry.trial();
        List<@Nullable Object> row = new ArrayList<>();
        row.add(labels(plan, join -> join.algorithm().label()));
        row.add(labels(plan, join -> join.placement().distribution().label()));
        row.add(plan.equals(baseline.query()));
        row.add(trial == null ? null : Cells.milliseconds(trial.run().nanoseconds()));
        row.add(trial == null ? null : baseline.hasResultOf(trial));
        for (JoinMeasure measure : JoinMeasure.values()) {
            row.add(measure.predicted(plan));
            row.add(trial == null ? null : measure.measured(trial.run()));
        }
        row.add(trial == null ? "failed: " + entry.failure() : note(trial));
        return row;
    }

    private Entry run(PlannedQuery plan, @Nullable Trial best) {
        try {
            Trial trial = Trial.of(sandbox, plan, baseline.capForRivals());
            return new Entry(plan, best == null ? trial : best.orFaster(trial), "");
        } catch (TenonException failure) {
            sandbox.context().cancellation().check();
            return new Entry(plan, null, String.valueOf(failure.getMessage()));
        }
    }

    private String note(Trial trial) {
        if (trial.run().stopped()) {
            return "stopped at the time cap; it counted only part of its work";
        }
        return !baseline.run().stopped() && baseline.hasResultOf(trial) == null
                ? "other rows, as ties or random values allow"
                : "";
    }

    private static String labels(PlannedQuery plan, Function<PhysicalJoin, String> label) {
        return plan.joins().stream().map(label).distinct().sorted().collect(Collectors.joining(" + "));
    }

    private static List<Field> headings() {
        List<Field> fields = new ArrayList<>(List.of(
                new Field("algorithm", Type.VARCHAR),
                new Field("distribution", Type.VARCHAR),
                new Field("chosen", Type.BOOLEAN),
                new Field("time_ms", Cells.MILLISECONDS),
                new Field("same_result", Type.BOOLEAN)));
        for (JoinMeasure measure : JoinMeasure.values()) {
            String name = measure.name().toLowerCase(Locale.ROOT);
            fields.add(new Field("predicted_" + name, Type.BIGINT));
            fields.add(new Field(name, Type.BIGINT));
        }
        fields.add(new Field("note", Type.VARCHAR));
        return List.copyOf(fields);
    }
}
