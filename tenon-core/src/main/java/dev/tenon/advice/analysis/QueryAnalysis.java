package dev.tenon.advice.analysis;

import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.catalog.SqlText;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Settings;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the checks know about one executed query. Checks decide by row counts, which are the same in every run; times
 * only rank the findings.
 */
public final class QueryAnalysis {
    /** Fewer rows than this cost too little to tune for. */
    public static final long MANY_ROWS = 10_000;

    private static final double MIN_SHARE_OF_ROWS = 0.05;

    private final Sandbox sandbox;
    private final QueryTrial trial;
    private final QueryText queryText;
    private final Lineage lineage;
    private final DiagnosticQueries diagnostics;
    private final List<MeasuredJoin> joins;
    private final long rowsRead;

    public QueryAnalysis(Sandbox sandbox, QueryTrial trial) {
        this.sandbox = sandbox;
        this.trial = trial;
        this.queryText = new QueryText(trial.query().parsed(), trial.query().sourceMap());
        this.lineage =
                new Lineage(trial.query().plan(), TableReference.all(queryText, sandbox.catalog()), sandbox.catalog());
        this.diagnostics = new DiagnosticQueries(sandbox, trial);
        this.joins = MeasuredJoin.all(trial);
        this.rowsRead =
                trial.run().total(PhysicalPlans.nodes(trial.run().plan(), PhysicalScan.class), Counter.ROWS_READ);
    }

    public Sandbox sandbox() {
        return sandbox;
    }

    public QueryTrial trial() {
        return trial;
    }

    public MeasuredRun run() {
        return trial.run();
    }

    public Settings settings() {
        return trial.query().settings();
    }

    public QueryText queryText() {
        return queryText;
    }

    public Lineage lineage() {
        return lineage;
    }

    public DiagnosticQueries diagnostics() {
        return diagnostics;
    }

    public List<MeasuredJoin> joins() {
        return joins;
    }

    public List<PhysicalScan> scans() {
        return PhysicalPlans.nodes(trial.query().plan(), PhysicalScan.class);
    }

    /** The rows read from all tables. */
    public long rowsRead() {
        return rowsRead;
    }

    /** Whether this many rows are a significant part of the query's work. */
    public boolean isSignificant(long rows) {
        return rows >= MANY_ROWS && rows >= MIN_SHARE_OF_ROWS * rowsRead;
    }

    /** The executed copies of a planned scan. On a cluster there may be several. */
    public List<PhysicalScan> executedScans(PhysicalScan scan) {
        return Lists.filter(
                PhysicalPlans.nodes(run().plan(), PhysicalScan.class),
                other -> other.alias().equals(scan.alias()) && other.fields().equals(scan.fields()));
    }

    public long counter(PhysicalScan scan, Counter counter) {
        return executedScans(scan).stream()
                .mapToLong(node -> run().get(node, counter))
                .max()
                .orElse(0);
    }

    /** Formats a value as a SQL literal. */
    public String sqlLiteral(Type type, @Nullable Object value) {
        return SqlText.value(type, value, sandbox.context().environment().timeZone());
    }
}
