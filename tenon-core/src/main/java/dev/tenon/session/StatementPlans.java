package dev.tenon.session;

import dev.tenon.backend.PlanRunner;
import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.TableWriter;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.Optimizer;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Optimizes the plans of one statement under some settings, and runs them to their end. */
record StatementPlans(Execution execution, Settings settings, ColumnFactory columns, HintLog hints)
        implements PlanRunner {
    PhysicalPlan optimize(LogicalPlan plan) {
        QueryContext context = execution.context();
        return new Optimizer(settings, context.environment(), columns, context.cancellation(), hints).plan(plan);
    }

    QueryProfile profile(PhysicalPlan plan) {
        return run(plan, discarded -> {});
    }

    @Override
    public List<Batch> fetchAll(LogicalPlan plan) {
        List<Batch> batches = new ArrayList<>();
        run(optimize(plan), batches::add);
        return batches;
    }

    @Override
    public long write(LogicalPlan plan, TableWriter<?> writer) {
        try (writer) {
            long count = execution.run(optimize(plan), query -> query.writeTo(writer));
            execution.check();
            writer.commit();
            return count;
        }
    }

    @Override
    public PlanRunner unforced() {
        return new StatementPlans(
                execution,
                settings.without(Setting.JOIN_ALGORITHM.name()).without(Setting.ENABLE_OPTIMIZER.name()),
                columns,
                new HintLog());
    }

    private QueryProfile run(PhysicalPlan plan, Consumer<Batch> reader) {
        return execution.run(plan, query -> {
            for (Batch batch = query.next(); batch != null; batch = query.next()) {
                reader.accept(batch);
            }
            return query.profile();
        });
    }
}
