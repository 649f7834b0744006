package dev.tenon.advice.trial;

import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.setting.Settings;
import dev.tenon.vector.Batch;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A private copy of a session's settings and catalog. Changes to it are invisible outside. */
public interface Sandbox extends AutoCloseable {
    QueryContext context();

    SessionCatalog catalog();

    /** A copy of this sandbox in its current state, which must be closed before this one. */
    Sandbox fork();

    /** Runs SET or RESET, or a statement that makes or changes a table. */
    void execute(String statement);

    /** Replaces a table with a copy that is stored as the sandbox's own tables are. */
    void copy(Table table);

    PlannedQuery plan(String query);

    /** Plans a query in a fork that has run the statements. They must create no table, as the fork is closed on return. */
    default PlannedQuery planAfter(List<String> statements, String query) {
        try (Sandbox fork = fork()) {
            statements.forEach(fork::execute);
            return fork.plan(query);
        }
    }

    /** Runs a plan. At the time cap it is stopped, and returns its partial counters. Any other failure is thrown. */
    MeasuredRun run(PhysicalPlan plan, Settings settings, Duration cap, Consumer<Batch> reader);

    /** Frees the tables that were made in it. */
    @Override
    void close();
}
