package dev.tenon.cli;

import dev.tenon.session.DatabaseException;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Runs statements one after another, printing their results, until one fails. Any thread may {@link #cancel}. */
final class ScriptRunner {
    private static final double NANOS_PER_SECOND = 1e9;

    private final Session session;
    private final OutputFormat format;
    private final Writer out;
    private final PrintWriter err;
    private final Terminals terminals;
    private final boolean reportsCounts;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(ScriptRunner::daemon);
    private volatile StatementControl control = new StatementControl();
    private @Nullable ReportWriter report;
    private boolean printedResult;

    ScriptRunner(
            Session session,
            OutputFormat format,
            Writer out,
            PrintWriter err,
            Terminals terminals,
            boolean reportsCounts) {
        this.session = session;
        this.format = format;
        this.out = out;
        this.err = err;
        this.terminals = terminals;
        this.reportsCounts = reportsCounts;
    }

    /** Whether every statement succeeded. The error of one that did not has been printed. */
    boolean run(Script script) throws IOException {
        control = new StatementControl();
        try {
            for (SqlStatement statement : SqlStatement.script(script.sql())) {
                if (report != null) {
                    report.before(statement, session, control);
                }
                run(statement);
                if (report != null) {
                    report.after(statement, session, control);
                }
            }
            return true;
        } catch (DatabaseException failure) {
            out.flush();
            err.println(
                    script.file() == null
                            ? "Error: " + TerminalText.visibleLines(failure.getMessage())
                            : "Error in " + script.file() + ": " + TerminalText.visibleLines(failure.getMessage()));
            return false;
        }
    }

    void reportTo(ReportWriter maker) {
        report = maker;
    }

    void cancel() {
        control.cancel();
    }

    private void run(SqlStatement statement) throws IOException {
        long start = System.nanoTime();
        String outcome;
        try (ProgressBar bar = new ProgressBar(control, err, terminals, timer);
                Result result = session.execute(statement, List.of(), control)) {
            for (String warning : result.warnings()) {
                bar.hide();
                err.println("Warning: " + TerminalText.visible(warning));
            }
            if (result.returnsRows()) {
                if (!terminals.outputIsFile()) {
                    bar.hide();
                }
                outcome = rows(print(result));
            } else {
                outcome = result.changedRows() == 0 ? "Done" : rows(result.changedRows()) + " changed";
            }
        }
        if (reportsCounts) {
            err.printf(Locale.ROOT, "%s (%.3f s)%n", outcome, (System.nanoTime() - start) / NANOS_PER_SECOND);
        }
    }

    private long print(Result result) throws IOException {
        if (printedResult && !reportsCounts && format.isForPeople()) {
            out.write('\n');
        }
        printedResult = true;
        long rows = format.print(result, out, report == null ? row -> {} : report.rowObserver(result));
        out.flush();
        return rows;
    }

    private static String rows(long count) {
        return count == 1 ? "1 row" : String.format(Locale.ROOT, "%,d rows", count);
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "tenon-progress");
        thread.setDaemon(true);
        return thread;
    }
}
