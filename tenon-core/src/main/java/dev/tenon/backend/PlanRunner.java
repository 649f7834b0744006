package dev.tenon.backend;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.vector.Batch;
import java.util.List;

/** Optimizes and runs the plans of which a statement is made, one after another. */
public interface PlanRunner {
    /** For a plan with few rows. */
    List<Batch> fetchAll(LogicalPlan plan);

    /** Commits and closes the writer, and counts the rows. */
    long write(LogicalPlan plan, TableWriter<?> writer);

    /** A runner for plans that the user did not write, and whose joins are therefore left to the optimizer. */
    PlanRunner unforced();
}
