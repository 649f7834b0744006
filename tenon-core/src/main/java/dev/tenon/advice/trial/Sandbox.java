package dev.tenon.advice.trial;

import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.setting.Settings;
import dev.tenon.vector.Batch;
import java.time.Duration;
import java.util.function.Consumer;

/** A private copy of a session's settings and tables. Nothing that is done in it shows outside. */
public interface Sandbox extends AutoCloseable {
    QueryContext context();

    SessionCatalog catalog();

    /** Another that starts as this one is now, and must be closed before it. */
    Sandbox fork();

    /** Runs SET or RESET, or a statement that makes or changes a table. */
    void execute(String statement);

    /** Replaces a table with a copy that is stored as the sandbox's own tables are. */
    void copy(Table table);

    PlannedQuery plan(String query);

    /** A run that reaches the cap is stopped, and tells what it did so far. Any other failure is thrown. */
    Run run(PhysicalPlan plan, Settings settings, Duration cap, Consumer<Batch> reader);

    /** Frees the tables that were made in it. */
    @Override
    void close();
}
