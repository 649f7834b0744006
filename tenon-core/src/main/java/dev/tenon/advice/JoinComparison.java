package dev.tenon.advice;

import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.JoinDistributionSetting;
import dev.tenon.setting.Setting;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Implements COMPARE JOINS: runs a query with each join algorithm and each distribution that one of its joins supports.
 */
public final class JoinComparison {
    public static final List<Field> FIELDS = resultFields();

    /** Short runs are interleaved for this many rounds, so that JIT warm-up favours no plan. */
    private static final int ROUNDS = 4;

    private final Sandbox sandbox;
    private final String query;
    private final QueryTrial baseline;

    /** A plan with its fastest run so far, or else the reason that it failed. */
    private record Candidate(PlannedQuery plan, @Nullable QueryTrial trial, String failure) {}

    public JoinComparison(Sandbox sandbox, String query) {
        this.sandbox = sandbox;
        this.query = query;
        sandbox.execute("RESET " + Setting.JOIN_ALGORITHM.name());
        sandbox.execute("RESET " + Setting.JOIN_DISTRIBUTION.name());
        PlannedQuery planned = sandbox.plan(query);
        if (planned.joins().isEmpty() && planned.multiwayJoins().isEmpty()) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "COMPARE JOINS has nothing to compare: the plan of this query has no join");
        }
        this.baseline = QueryTrial.of(sandbox, planned, QueryTrial.cap(planned.settings()));
    }

    /** The first run of the optimizer's own plan. */
    public QueryTrial baseline() {
        return baseline;
    }

    /** One row per distinct plan, starting with the optimizer's own. */
    public List<List<@Nullable Object>> rows() {
        Map<List<String>, PlannedQuery> plans = new LinkedHashMap<>();
        plans.put(baseline.query().outline(), baseline.query());
        Stream.concat(forcedAlgorithms(), forcedDistributions())
                .forEach(plan -> plans.putIfAbsent(plan.outline(), plan));
        List<Candidate> candidates = new ArrayList<>();
        plans.values()
                .forEach(plan ->
                        candidates.add(candidates.isEmpty() ? new Candidate(plan, baseline, "") : run(plan, null)));
        for (int round = 1; round < ROUNDS; round++) {
            candidates.replaceAll(
                    candidate -> candidate.trial() != null && candidate.trial().isShort()
                            ? run(candidate.plan(), candidate.trial())
                            : candidate);
        }
        if (!baseline.isShort() && !baseline.run().stopped()) {
            // Only this plan has run on a cold JVM, so run it again.
            candidates.set(0, run(baseline.query(), baseline));
        }
        return candidates.stream().map(this::row).toList();
    }

    /** The plan under each value of {@code join_algorithm} that takes effect in some join. */
    private Stream<PlannedQuery> forcedAlgorithms() {
        return plansUnder(Setting.JOIN_ALGORITHM, JoinAlgorithmSetting.values())
                .filter(plan -> JoinAlgorithm.forcedBy(plan.settings())
                        .map(Lists.map(plan.joins(), PhysicalJoin::algorithm)::contains)
                        .orElse(!plan.multiwayJoins().isEmpty()));
    }

    /** The plan under each value of {@code join_distribution} that takes effect in some join. */
    private Stream<PlannedQuery> forcedDistributions() {
        return plansUnder(Setting.JOIN_DISTRIBUTION, JoinDistributionSetting.values())
                .filter(plan -> plan.joins().stream()
                        .anyMatch(
                                join -> join.placement().distribution() == JoinDistribution.forcedBy(plan.settings())));
    }

    private Stream<PlannedQuery> plansUnder(Setting<?> setting, Enum<?>[] values) {
        return Arrays.stream(values)
                .map(value -> sandbox.planAfter(List.of("SET " + setting.name() + " = '" + value + "'"), query));
    }

    private List<@Nullable Object> row(Candidate candidate) {
        PlannedQuery plan = candidate.plan();
        QueryTrial trial = candidate.trial();
        List<@Nullable Object> row = new ArrayList<>();
        row.add(labels(plan, join -> join.algorithm().label(), join -> "multiway"));
        row.add(labels(
                plan,
                join -> join.placement().distribution().label(),
                join -> join.distribution().isEmpty() ? JoinDistribution.NONE.label() : "hypercube"));
        row.add(plan.equals(baseline.query()));
        row.add(trial == null ? null : ReportValues.milliseconds(trial.run().nanoseconds()));
        row.add(trial == null ? null : baseline.hasResultOf(trial));
        for (JoinMetric metric : JoinMetric.values()) {
            row.add(metric.predicted(plan));
            row.add(trial == null ? null : metric.measured(trial.run()));
        }
        row.add(trial == null ? "failed: " + candidate.failure() : note(trial));
        return row;
    }

    private Candidate run(PlannedQuery plan, @Nullable QueryTrial best) {
        try {
            QueryTrial trial = QueryTrial.of(sandbox, plan, baseline.capForVariants());
            return new Candidate(plan, best == null ? trial : best.orFaster(trial), "");
        } catch (TenonException failure) {
            sandbox.context().cancellation().check();
            return new Candidate(plan, null, String.valueOf(failure.getMessage()));
        }
    }

    private String note(QueryTrial trial) {
        if (trial.run().stopped()) {
            return "stopped at the time cap; it counted only part of its work";
        }
        return !baseline.run().stopped() && baseline.hasResultOf(trial) == null
                ? "other rows, as ties or random values allow"
                : "";
    }

    private static String labels(
            PlannedQuery plan,
            Function<PhysicalJoin, String> ofBinary,
            Function<PhysicalMultiwayJoin, String> ofMultiway) {
        return Stream.concat(
                        plan.joins().stream().map(ofBinary),
                        plan.multiwayJoins().stream().map(ofMultiway))
                .distinct()
                .sorted()
                .collect(Collectors.joining(" + "));
    }

    private static List<Field> resultFields() {
        List<Field> fields = new ArrayList<>(List.of(
                new Field("algorithm", Type.VARCHAR),
                new Field("distribution", Type.VARCHAR),
                new Field("chosen", Type.BOOLEAN),
                new Field("time_ms", ReportValues.MILLISECONDS),
                new Field("same_result", Type.BOOLEAN)));
        for (JoinMetric metric : JoinMetric.values()) {
            String name = metric.name().toLowerCase(Locale.ROOT);
            fields.add(new Field("predicted_" + name, Type.BIGINT));
            fields.add(new Field(name, Type.BIGINT));
        }
        fields.add(new Field("note", Type.VARCHAR));
        return List.copyOf(fields);
    }
}
