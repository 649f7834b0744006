package dev.tenon.advice;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.check.Checks;
import dev.tenon.advice.check.Finding;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.advice.trial.Trial;
import dev.tenon.error.TenonException;
import dev.tenon.optimize.tree.Lists;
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

/** ADVISE: runs a query once, has every check look at the run, and ranks what they find. */
public final class Advisor {
    private static final List<Field> FINDING = List.of(
            new Field("finding", Type.VARCHAR),
            new Field("concern", Type.VARCHAR),
            new Field("time_share", Cells.RATIO),
            new Field("evidence", Type.VARCHAR),
            new Field("fix", Type.VARCHAR));

    private static final List<Field> PROOF = List.of(
            new Field("before_ms", Cells.MILLISECONDS),
            new Field("after_ms", Cells.MILLISECONDS),
            new Field("speedup", Cells.RATIO),
            new Field("setup_ms", Cells.MILLISECONDS),
            new Field("same_result", Type.BOOLEAN));

    private final Sandbox sandbox;
    private final Trial baseline;

    public Advisor(Sandbox sandbox, String query) {
        this.sandbox = sandbox;
        PlannedQuery planned = sandbox.plan(query);
        this.baseline = Trial.of(sandbox, planned, Trial.cap(planned.settings()));
    }

    public static List<Field> fields(boolean verified) {
        return verified ? Lists.concat(FINDING, PROOF) : FINDING;
    }

    public Trial baseline() {
        return baseline;
    }

    public List<List<@Nullable Object>> findings() {
        return find().stream().map(Advisor::row).toList();
    }

    /** A finding whose fix cannot be tried stays, without figures. */
    public List<List<@Nullable Object>> verifiedFindings() {
        Map<Fix, Proof> proofs = new HashMap<>();
        return find().stream()
                .flatMap(finding -> verified(finding, proofs).stream())
                .toList();
    }

    private Optional<List<@Nullable Object>> verified(Finding finding, Map<Fix, Proof> proofs) {
        Fix fix = finding.fix();
        if (fix == null || finding.kind().concern() == Finding.Concern.ADVICE) {
            return Optional.of(unproven(finding));
        }
        try {
            Proof proof = proofs.computeIfAbsent(fix, unused -> Proof.of(fix, sandbox, baseline));
            List<@Nullable Object> row = row(finding);
            row.addAll(cells(proof));
            return proof.bearsOut(finding) ? Optional.of(row) : Optional.empty();
        } catch (TenonException failure) {
            sandbox.context().cancellation().check();
            return Optional.of(unproven(new Finding(
                    finding.kind(),
                    finding.share(),
                    finding.evidence() + " The fix could not be tried: " + failure.getMessage(),
                    fix)));
        }
    }

    private static List<@Nullable Object> unproven(Finding finding) {
        List<@Nullable Object> row = row(finding);
        PROOF.forEach(field -> row.add(null));
        return row;
    }

    private List<Finding> find() {
        return Checks.all(new QueryAnalysis(sandbox, baseline)).stream()
                .sorted(Comparator.comparingDouble(Finding::share).reversed())
                .toList();
    }

    private static List<@Nullable Object> row(Finding finding) {
        Fix fix = finding.fix();
        return new ArrayList<>(Arrays.asList(
                finding.kind().label(),
                finding.kind().concern().name().toLowerCase(Locale.ROOT),
                Cells.ratio(finding.share()),
                finding.evidence(),
                fix == null ? null : fix.sql()));
    }

    private static List<@Nullable Object> cells(Proof proof) {
        return Arrays.asList(
                Cells.milliseconds(proof.before().run().nanoseconds()),
                Cells.milliseconds(proof.after().run().nanoseconds()),
                Cells.ratio(proof.speedup()),
                Cells.milliseconds(proof.setupNanoseconds()),
                proof.sameResult());
    }
}
