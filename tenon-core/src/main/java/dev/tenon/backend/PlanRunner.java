package dev.tenon.backend;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.vector.Batch;
import java.util.List;

/** Optimizes and runs the plans that make up one statement, such as the steps of an UPDATE, one after another. */
public interface PlanRunner {
    /** Runs a plan whose result is small enough to hold in memory. */
    List<Batch> fetchAll(LogicalPlan plan);

    /** Writes the plan's rows, commits and closes the writer, and returns the number of rows. */
    long write(LogicalPlan plan, TableWriter<?> writer);

    /** A runner for internal plans, which ignores the settings that force a join algorithm or turn off the optimizer. */
    PlanRunner unforced();
}
