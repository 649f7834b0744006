package dev.tenon.advice;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.check.Checks;
import dev.tenon.advice.check.Finding;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.error.TenonException;
import dev.tenon.plan.Lists;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Implements ADVISE: runs a query once, applies every check to the run, and ranks the findings by their share of the
 * time.
 */
public final class Advisor {
    private static final List<Field> FINDING = List.of(
            new Field("finding", Type.VARCHAR),
            new Field("concern", Type.VARCHAR),
            new Field("time_share", ReportValues.RATIO),
            new Field("evidence", Type.VARCHAR),
            new Field("fix", Type.VARCHAR));

    private static final List<Field> VERIFICATION = List.of(
            new Field("before_ms", ReportValues.MILLISECONDS),
            new Field("after_ms", ReportValues.MILLISECONDS),
            new Field("speedup", ReportValues.RATIO),
            new Field("setup_ms", ReportValues.MILLISECONDS),
            new Field("same_result", Type.BOOLEAN));

    private final Sandbox sandbox;
    private final QueryTrial baseline;

    public Advisor(Sandbox sandbox, String query) {
        this.sandbox = sandbox;
        PlannedQuery planned = sandbox.plan(query);
        this.baseline = QueryTrial.of(sandbox, planned, QueryTrial.cap(planned.settings()));
    }

    public static List<Field> fields(boolean verified) {
        return verified ? Lists.concat(FINDING, VERIFICATION) : FINDING;
    }

    public QueryTrial baseline() {
        return baseline;
    }

    public List<List<@Nullable Object>> findings() {
        return find().stream().map(Advisor::row).toList();
    }

    /** The findings that a run of their fix confirms. One whose fix cannot be run is kept, without measurements. */
    public List<List<@Nullable Object>> verifiedFindings() {
        Map<Fix, FixVerification> verifications = new HashMap<>();
        return find().stream()
                .flatMap(finding -> verified(finding, verifications).stream())
                .toList();
    }

    private Optional<List<@Nullable Object>> verified(Finding finding, Map<Fix, FixVerification> verifications) {
        Fix fix = finding.fix();
        if (fix == null || finding.kind().concern() == Finding.Concern.ADVICE) {
            return Optional.of(unverified(finding));
        }
        try {
            FixVerification verification =
                    verifications.computeIfAbsent(fix, unused -> FixVerification.of(fix, sandbox, baseline));
            List<@Nullable Object> row = row(finding);
            row.addAll(measurements(verification));
            return verification.confirms(finding) ? Optional.of(row) : Optional.empty();
        } catch (TenonException failure) {
            sandbox.context().cancellation().check();
            return Optional.of(unverified(new Finding(
                    finding.kind(),
                    finding.timeShare(),
                    finding.evidence() + " The fix could not be tried: " + failure.getMessage(),
                    fix)));
        }
    }

    private static List<@Nullable Object> unverified(Finding finding) {
        List<@Nullable Object> row = row(finding);
        VERIFICATION.forEach(field -> row.add(null));
        return row;
    }

    private List<Finding> find() {
        return Checks.all(new QueryAnalysis(sandbox, baseline)).stream()
                .sorted(Comparator.comparingDouble(Finding::timeShare).reversed())
                .toList();
    }

    private static List<@Nullable Object> row(Finding finding) {
        Fix fix = finding.fix();
        return new ArrayList<>(Arrays.asList(
                finding.kind().label(),
                finding.kind().concern().name().toLowerCase(Locale.ROOT),
                ReportValues.ratio(finding.timeShare()),
                finding.evidence(),
                fix == null ? null : fix.sql()));
    }

    private static List<@Nullable Object> measurements(FixVerification verification) {
        return Arrays.asList(
                ReportValues.milliseconds(verification.before().run().nanoseconds()),
                ReportValues.milliseconds(verification.after().run().nanoseconds()),
                ReportValues.ratio(verification.speedup()),
                ReportValues.milliseconds(verification.setupNanoseconds()),
                verification.sameResult());
    }
}
