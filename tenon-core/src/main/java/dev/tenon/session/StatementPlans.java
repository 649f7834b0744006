package dev.tenon.session;

import dev.tenon.backend.PlanRunner;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.Replanner;
import dev.tenon.backend.RunningQuery;
import dev.tenon.bind.Binder;
import dev.tenon.bind.context.ParameterValue;
import dev.tenon.bind.context.SessionServices;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.cluster.ClusterBackend;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.memory.StackBudget;
import dev.tenon.optimize.Optimizer;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Optimizes the plans of one statement under some settings, and runs them to their end. */
record StatementPlans(Execution execution, Settings settings, ColumnFactory columns, HintLog hints)
        implements PlanRunner {
    StatementPlans(Execution execution) {
        this(execution, execution.context().settings(), new ColumnFactory(), execution.hints());
    }

    Binder binder(
            Session session,
            SessionCatalog catalog,
            List<ParameterValue> parameters,
            Set<String> tableNames,
            StackBudget stack,
            SourceMap sourceMap) {
        Confinement confinement = session.confinement();
        return new Binder(
                catalog,
                session.schemaIn(catalog),
                new SessionFiles(execution, confinement == null ? null : confinement.folders()),
                execution.context().environment(),
                columns,
                execution.engine().functions(),
                services(session),
                stack,
                parameters,
                hints,
                tableNames,
                execution.warnings(),
                sourceMap);
    }

    private SessionServices services(Session session) {
        return new SessionServices() {
            /** In a child execution, so that it stays out of the statement's profile. */
            @Override
            public List<Batch> fetch(LogicalPlan plan) {
                Settings own = execution.context().settings();
                try (Execution probe = execution.trial(own)) {
                    return new StatementPlans(probe, own, columns, new HintLog())
                            .unforced()
                            .fetchAll(plan);
                }
            }

            @Override
            public Sequences sequences() {
                return session.sequences();
            }
        };
    }

    PhysicalPlan optimize(LogicalPlan plan) {
        PhysicalPlan optimized = optimizer().plan(plan);
        if (settings.get(Setting.ENABLE_PROFILE) && !hints.outcomes().isEmpty()) {
            // Only planning the fragments records whether a distribution hint was used.
            predictedPlan(optimized);
        }
        return optimized;
    }

    /** For one plan that {@link #optimize} has made; null if that is to run as it is. */
    @Nullable
    Replanner replanner() {
        return optimizer().replanner().orElse(null);
    }

    /** The plan as it is expected to run: for a cluster, in fragments. */
    PhysicalPlan predictedPlan(PhysicalPlan plan) {
        QueryContext context = execution.context();
        if (settings.get(Setting.EXPLAIN_NODES) > 0) {
            return ClusterBackend.predictedPlan(plan, context, ClusterSize.forExplain(settings), hints);
        }
        return execution.platform().backend() instanceof ClusterBackend cluster
                ? ClusterBackend.predictedPlan(plan, context, cluster.size(context.cancellation()), hints)
                : plan;
    }

    ProfiledPlan profile(PhysicalPlan plan) {
        execution.admit(plan);
        long start = System.nanoTime();
        ProfiledPlan ran = run(plan, discarded -> {}, RunningQuery::profile);
        ran.counters().setElapsed(System.nanoTime() - start);
        return ran;
    }

    @Override
    public List<Batch> fetchAll(LogicalPlan plan) {
        List<Batch> batches = new ArrayList<>();
        return run(optimize(plan), batches::add, query -> batches);
    }

    @Override
    public long write(LogicalPlan plan, TableWriter<?> writer) {
        try (writer) {
            long count = execution.run(optimize(plan), settings, replanner(), query -> query.writeTo(writer));
            execution.check();
            writer.commit();
            return count;
        }
    }

    @Override
    public PlanRunner unforced() {
        return new StatementPlans(
                execution,
                settings.without(Setting.JOIN_ALGORITHM.name())
                        .without(Setting.JOIN_DISTRIBUTION.name())
                        .without(Setting.DISABLED_RULES.name())
                        .without(Setting.ENABLE_OPTIMIZER.name()),
                columns,
                new HintLog());
    }

    private Optimizer optimizer() {
        QueryContext context = execution.context();
        return new Optimizer(settings, context.environment(), columns, context.cancellation(), hints);
    }

    private <T> T run(PhysicalPlan plan, Consumer<Batch> reader, Function<RunningQuery, T> result) {
        return execution.run(plan, settings, replanner(), query -> {
            for (Batch batch = query.next(); batch != null; batch = query.next()) {
                reader.accept(batch);
            }
            return result.apply(query);
        });
    }
}
