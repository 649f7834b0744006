package dev.tenon.cli;

import static java.util.Objects.requireNonNull;

import dev.tenon.cli.report.Advice;
import dev.tenon.cli.report.ReportPage;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code --report}: observes the statements as they run, and writes the HTML report of the last one that has
 * a query.
 */
final class ReportWriter {
    private final Path file;
    private final List<Advice> advice = new ArrayList<>();
    private int statementsAhead;
    private boolean hasAdvice;
    private boolean hasProfile;

    /** Validates the file and finds the last query, before any statement runs. */
    ReportWriter(Path file, List<Script> scripts) {
        this.file = file.toAbsolutePath();
        if (Files.isDirectory(file) || !Files.isDirectory(requireNonNull(this.file.getParent()))) {
            throw new UsageException("--report needs a file in a folder that exists, which " + file + " is not");
        }
        if (!file.toString().matches("(?is).*\\.html?")) {
            throw new UsageException(
                    "--report writes a page, so its file must end in .html, which " + file + " does not");
        }
        int count = 0;
        for (Script script : scripts) {
            for (SqlStatement statement : SqlStatement.script(script.sql())) {
                count++;
                statementsAhead = statement.query().isPresent() ? count : statementsAhead;
            }
        }
        if (statementsAhead == 0) {
            throw new UsageException("--report needs a query to report on; give one with -c, -f or on stdin");
        }
    }

    /** A statement that writes may change what its query reads, so its report is made before it runs. */
    void before(SqlStatement statement, Session session, StatementControl control) throws IOException {
        if (--statementsAhead == 0) {
            session.set("enable_profile", "true");
            if (!statement.returnsRows()) {
                write(statement, session, control);
            }
        }
    }

    /** An observer of the result's rows, which collects the findings if the statement is itself an ADVISE. */
    Consumer<@Nullable String[]> rowObserver(Result result) {
        hasAdvice = statementsAhead == 0 && result.kind() == Result.Kind.ADVICE;
        hasProfile = result.kind() != Result.Kind.PLAN;
        return hasAdvice ? row -> advice.add(Advice.of(result.columns(), row)) : row -> {};
    }

    void after(SqlStatement statement, Session session, StatementControl control) throws IOException {
        if (statementsAhead == 0 && statement.returnsRows()) {
            write(statement, session, control);
        }
    }

    private void write(SqlStatement statement, Session session, StatementControl control) throws IOException {
        String query = statement.query().orElseThrow();
        String profile = hasProfile && statement.returnsRows() ? profile(session) : null;
        if (!hasAdvice) {
            try (Result result = session.execute(SqlStatement.parse("ADVISE " + query), List.of(), control)) {
                while (result.next()) {
                    advice.add(Advice.of(result.columns(), OutputFormat.texts(result)));
                }
            }
        }
        Files.writeString(file, ReportPage.render(query, profile == null ? profile(session) : profile, advice));
    }

    private static String profile(Session session) {
        try (Result result = session.execute("SHOW PROFILE FORMAT=JSON")) {
            result.next();
            return requireNonNull(result.getString(0));
        }
    }
}
