package dev.tenon.session;

import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.change.Changes;
import dev.tenon.change.WriteContext;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.explain.DefinitionText;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.memory.StackBudget;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.ParsedQuery;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.Store;
import dev.tenon.storage.TableVersion;
import dev.tenon.vector.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * The {@link Sandbox} of ADVISE and COMPARE JOINS: a private copy of the session's settings and catalog. The tables that it
 * creates are temporary, and exist only in that catalog, each in the layer of the table that it replaces.
 */
final class TrialSandbox implements Sandbox {
    private final Session session;
    private final Execution statement;
    private final List<TableVersion> made = new ArrayList<>();
    private Settings settings;
    private SessionCatalog catalog;

    TrialSandbox(Session session, Execution statement, Settings settings, SessionCatalog catalog) {
        this.session = session;
        this.statement = statement;
        this.settings = settings.without(Setting.EXPLAIN_NODES.name());
        this.catalog = catalog;
    }

    @Override
    public QueryContext context() {
        return statement.context().with(settings);
    }

    @Override
    public SessionCatalog catalog() {
        return catalog;
    }

    @Override
    public Sandbox fork() {
        return new TrialSandbox(session, statement, settings, catalog);
    }

    @Override
    public void execute(String sql) {
        try (Execution execution = statement.trial(settings)) {
            StatementPlans plans = new StatementPlans(execution);
            BoundStatement bound = bind(SqlParser.parse(sql), plans, SourceMap.DISABLED);
            if (bound instanceof BoundStatement.SetVariable set) {
                settings = SettingValues.assign(settings, set.name(), set.value());
            } else if (bound instanceof BoundStatement.ResetVariable reset) {
                settings = settings.without(reset.name());
            } else if (bound instanceof BoundStatement.CreateTable create) {
                apply(
                        new BoundStatement.CreateTable(
                                create.layer(), create.definition().asTemporary(), create.rows()),
                        plans,
                        !create.temporary());
            } else if (bound instanceof BoundStatement.TableChange change
                    && made.stream().noneMatch(change.table()::equals)) {
                copy(change.table());
                execute(sql);
            } else {
                apply((BoundStatement.Change) bound, plans, false);
            }
        }
    }

    @Override
    public void copy(Table table) {
        try (Execution execution = statement.trial(settings)) {
            StatementPlans plans = new StatementPlans(execution);
            Statement all = SqlParser.parse(
                    "SELECT * FROM " + DefinitionText.name(table.name().schema()) + "."
                            + DefinitionText.name(table.name().name()));
            LogicalPlan rows = ((BoundStatement.Query) bind(all, plans, SourceMap.DISABLED)).plan();
            apply(
                    new BoundStatement.CreateTable(
                            catalog.layerOf(table), table.definition().asTemporary(), rows),
                    plans,
                    !table.temporary());
        }
    }

    @Override
    public PlannedQuery plan(String query) {
        ParsedQuery parsed = SqlParser.parseQuery(query);
        HintLog hints = new HintLog();
        Settings hinted = SettingHints.apply(parsed.hints(), settings, hints);
        try (Execution execution = statement.trial(hinted)) {
            StatementPlans plans = new StatementPlans(execution, hinted, new ColumnFactory(), hints);
            SourceMap sourceMap = new SourceMap();
            BoundStatement.Query bound =
                    (BoundStatement.Query) bind(new Statement.Select(parsed.query()), plans, sourceMap);
            PhysicalPlan plan = plans.optimize(bound.plan());
            return new PlannedQuery(
                    parsed,
                    sourceMap,
                    bound,
                    plan,
                    plans.predictedPlan(plan),
                    hinted,
                    hints.outcomes(),
                    plans.columns());
        }
    }

    @Override
    public MeasuredRun run(PhysicalPlan plan, Settings under, Duration cap, Consumer<Batch> reader) {
        TenonException expired = new TenonException(ErrorCode.TIMED_OUT, "The trial reached its cap");
        try (Execution execution = statement.trial(under)) {
            Cancellation cancellation = execution.context().cancellation();
            // Connecting to a cluster and waiting for admission are no part of the run.
            execution.platform();
            execution.admit(plan);
            long start = System.nanoTime();
            // Advice is about the plan that the optimizer made, so that plan runs to its end.
            RunningQuery query = execution.start(plan, under, null);
            Future<?> timeout = session.engine().schedule(() -> cancellation.cancel(expired), cap.toNanos());
            boolean stopped = false;
            try (query) {
                for (Batch batch = query.next(); batch != null; batch = query.next()) {
                    reader.accept(batch);
                }
            } catch (TenonException failure) {
                statement.check();
                if (failure.code() != ErrorCode.TIMED_OUT) {
                    throw failure;
                }
                stopped = true;
            } finally {
                timeout.cancel(false);
            }
            ProfiledPlan ran = query.profile();
            ran.counters().setElapsed(System.nanoTime() - start);
            return new MeasuredRun(ran.plan(), ran.counters(), stopped);
        }
    }

    @Override
    public void close() {
        session.engine().store().retire(made);
    }

    private BoundStatement bind(Statement syntax, StatementPlans plans, SourceMap sourceMap) {
        return plans.binder(session, catalog, List.of(), new HashSet<>(), StackBudget.unchecked(), sourceMap)
                .bind(syntax);
    }

    /** With {@code replacesPersistent}, the table is stored as a persistent one would be, so that the timing is comparable. */
    private void apply(BoundStatement.Change change, StatementPlans plans, boolean replacesPersistent) {
        Store store = session.engine().store();
        Execution execution = plans.execution();
        WriteContext context =
                new WriteContext(store, execution.context(), execution.memory(), plans.columns(), plans.unforced());
        if (replacesPersistent && store.hasFolder()) {
            context.keepAllInFiles();
        }
        try {
            catalog = Changes.apply(change, catalog, context).catalog();
        } finally {
            made.addAll(context.made());
        }
    }
}
