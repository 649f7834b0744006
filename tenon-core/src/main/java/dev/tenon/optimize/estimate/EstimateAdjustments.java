package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKind;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the row estimates of some scans and joins: by what a running query has projected for them or, in a test, by wrong
 * ones. A join is known by the scans below it, whatever their order, through the sum of their {@linkplain #signature signatures}.
 *
 * <p>With {@code estimate_error_seed}, each filtered scan and each join is off by a factor of its own, drawn log-uniformly
 * from 1/1000 to 1000. A join inherits the errors of its inputs too, up to that factor in all.
 */
public final class EstimateAdjustments {
    private static final double MAX_ERROR = 1000;

    private final int seed;
    private final Map<Long, Double> scans = new HashMap<>();
    private final Map<Long, Double> joins = new HashMap<>();

    /**
     * Where an estimate comes from.
     *
     * @param error the factor by which it has been made wrong
     */
    record Provenance(EstimateAdjustments adjustments, long signature, double error) {}

    public EstimateAdjustments(Settings settings) {
        this.seed = settings.get(Setting.ESTIMATE_ERROR_SEED);
    }

    /** Identifies a scan in every plan of a statement. */
    public static long signature(String alias, List<Expression> filters) {
        return new SplittableRandom(31L * alias.hashCode() + columnsOf(filters).hashCode()).nextLong();
    }

    public void projectScan(long signature, double rows) {
        scans.put(signature, rows);
    }

    public void projectJoin(long signature, double rows) {
        joins.put(signature, rows);
    }

    /** The estimate of rows that have been counted, and that scans with this signature have made. */
    public Estimate counted(Estimate rows, long signature) {
        return rows.from(new Provenance(this, signature, 1));
    }

    /** {@code withRows} gives the scan's estimate for another number of rows. */
    Estimate ofScan(
            Estimate estimate,
            String alias,
            List<Expression> filters,
            double tableRows,
            DoubleFunction<Estimate> withRows) {
        if (seed == 0 && scans.isEmpty() && joins.isEmpty()) {
            return estimate;
        }
        long signature = signature(alias, filters);
        if (filters.isEmpty()) {
            return counted(estimate, signature);
        }
        Double projected = scans.get(signature);
        Estimate adjusted = withRows.apply(
                Math.min(tableRows, projected != null ? projected : estimate.rows() * errorOf(signature)));
        return adjusted.from(
                new Provenance(this, signature, projected != null ? 1 : adjusted.rows() / estimate.rows()));
    }

    /** No estimate is moved past the bounds that the kind of join sets. */
    static Estimate ofJoin(Estimate estimate, JoinKind kind, Estimate left, Estimate right) {
        Provenance inputs = combined(List.of(left, right));
        if (inputs == null) {
            return estimate;
        }
        EstimateAdjustments adjustments = inputs.adjustments();
        Double projected = adjustments.joins.get(inputs.signature());
        double error = inputs.error() * adjustments.errorOf(~inputs.signature());
        double unspoiled = estimate.rows() / inputs.error();
        double wanted = projected != null ? projected : unspoiled * Math.max(1 / MAX_ERROR, Math.min(MAX_ERROR, error));
        boolean multiplies = kind.outputsRight() && kind != JoinKind.SINGLE;
        double least = Math.max(
                kind.padsRight() || kind == JoinKind.MARK ? left.rows() : 1, kind.padsLeft() ? right.rows() : 1);
        double rows = Math.max(least, Math.min(wanted, left.rows() * (multiplies ? right.rows() : 1)));
        return estimate.scaled(rows / estimate.rows())
                .from(new Provenance(adjustments, inputs.signature(), projected != null ? 1 : rows / unspoiled));
    }

    /** The provenance of a node with these inputs; null if nothing is being adjusted. */
    static @Nullable Provenance combined(List<Estimate> inputs) {
        Provenance all = null;
        for (Estimate input : inputs) {
            Provenance one = input.provenance();
            if (one != null) {
                all = all == null
                        ? one
                        : new Provenance(
                                one.adjustments(), all.signature() + one.signature(), all.error() * one.error());
            }
        }
        return all;
    }

    private double errorOf(long signature) {
        return seed == 0 ? 1 : Math.pow(MAX_ERROR, new SplittableRandom(signature + seed).nextDouble(-1, 1));
    }
}
