package dev.tenon.session;

import dev.tenon.advice.Advisor;
import dev.tenon.advice.JoinComparison;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.explain.Explanation;
import dev.tenon.format.FileWriters;
import dev.tenon.memory.DeepStack;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.BoundStatementVisitor;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.remote.Attachments;
import dev.tenon.remote.Server;
import dev.tenon.setting.Setting;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.DatabaseFiles;
import java.util.List;

/**
 * Runs a bound statement outside its transaction's lock, and returns its result. A change has been applied by then, so
 * only its row count is left to report.
 */
final class StatementDispatcher implements BoundStatementVisitor<Result> {
    private final Session session;
    private final Execution execution;
    private final QueryContext context;
    private final StatementPlans plans;
    private final SessionCatalog catalog;
    private final long changedRows;

    StatementDispatcher(
            Session session, Execution execution, StatementPlans plans, SessionCatalog catalog, long changedRows) {
        this.session = session;
        this.execution = execution;
        this.context = execution.context();
        this.plans = plans;
        this.catalog = catalog;
        this.changedRows = changedRows;
    }

    @Override
    public Result visitQuery(BoundStatement.Query query) {
        execution.startResult(execution.planCache().plan(query.plan(), plans), plans.replanner());
        return Result.streaming(execution, query.fields());
    }

    @Override
    public Result visitExplain(BoundStatement.Explain explain) {
        return show(explain, lines(explain(explain), explain.json()));
    }

    @Override
    public Result visitTune(BoundStatement.Tune tune) {
        try (Sandbox sandbox = new TrialSandbox(session, execution, session.settings(), catalog)) {
            if (tune.mode() == Statement.Tuning.COMPARE_JOINS) {
                JoinComparison comparison = new JoinComparison(sandbox, tune.query());
                keepProfile(comparison.baseline());
                return Result.of(execution, ResultFields.of(tune), comparison.rows(), Result.Kind.COMPARISON);
            }
            Advisor advisor = new Advisor(sandbox, tune.query());
            keepProfile(advisor.baseline());
            return Result.of(
                    execution,
                    ResultFields.of(tune),
                    tune.mode() == Statement.Tuning.ADVISE ? advisor.findings() : advisor.verifiedFindings(),
                    Result.Kind.ADVICE);
        }
    }

    @Override
    public Result visitShowProfile(BoundStatement.ShowProfile show) {
        Explanation profile = session.profile();
        // The plan is an earlier statement's, so this one's length says nothing of its depth.
        return show(show, DeepStack.call(() -> lines(profile, show.json())));
    }

    @Override
    public Result visitReport(BoundStatement.Report report) {
        return Result.of(
                execution,
                ResultFields.of(report),
                report.accept(new Reports(catalog, context)),
                report instanceof BoundStatement.ShowCreate ? Result.Kind.PLAN : Result.Kind.ROWS);
    }

    @Override
    public Result visitChange(BoundStatement.Change change) {
        return Result.ofChange(execution, changedRows);
    }

    @Override
    public Result visitCopy(BoundStatement.Copy copy) {
        if (session.confinement() != null) {
            // The refusal of a path outside comes first, and tells nothing of what is there.
            execution.platform().store().find(copy.path());
        }
        DatabaseFiles.refuseAsTarget(copy.path(), session.engine().store().path());
        TableWriter<?> file = FileWriters.begin(
                execution.platform().store(),
                copy.path(),
                copy.options(),
                copy.query().fields(),
                context.environment(),
                execution.memory());
        return Result.ofChange(execution, plans.write(copy.query().plan(), file));
    }

    @Override
    public Result visitUse(BoundStatement.Use use) {
        session.changeSchema(use.schema());
        return Result.ofChange(execution, 0);
    }

    @Override
    public Result visitAttach(BoundStatement.Attach attach) {
        attachments("ATTACH")
                .attach(
                        attach.name(),
                        Server.of(attach.url(), attach.options()),
                        attach.ifNotExists(),
                        catalog.hasSchema(attach.name()),
                        context.cancellation());
        return Result.ofChange(execution, 0);
    }

    @Override
    public Result visitDetach(BoundStatement.Detach detach) {
        attachments("DETACH").detach(detach.name(), detach.ifExists());
        session.noteDropped(detach.name());
        return Result.ofChange(execution, 0);
    }

    @Override
    public Result visitSetVariable(BoundStatement.SetVariable set) {
        session.change(set.name(), settings -> SettingValues.assign(settings, set.name(), set.value()));
        return Result.ofChange(execution, 0);
    }

    @Override
    public Result visitResetVariable(BoundStatement.ResetVariable reset) {
        session.change(reset.name(), settings -> settings.without(reset.name()));
        return Result.ofChange(execution, 0);
    }

    @Override
    public Result visitSkip(BoundStatement.Skip skip) {
        return Result.ofChange(execution, 0);
    }

    private Attachments attachments(String statement) {
        if (session.confinement() != null) {
            throw Confinement.refusal(statement);
        }
        return session.engine().attachments();
    }

    private static List<String> lines(Explanation plan, boolean json) {
        return json ? List.of(plan.json()) : plan.lines();
    }

    private Result show(BoundStatement bound, List<String> lines) {
        return Result.of(
                execution, ResultFields.of(bound), lines.stream().map(List::of).toList(), Result.Kind.PLAN);
    }

    private void keepProfile(QueryTrial trial) {
        if (context.settings().get(Setting.ENABLE_PROFILE)) {
            session.keepProfile(new Explanation(
                    trial.run().plan(), trial.run().profile(), trial.query().hints()));
        }
    }

    private Explanation explain(BoundStatement.Explain explain) {
        PhysicalPlan optimized = plans.optimize(explain.query().plan());
        PhysicalPlan expected = plans.predictedPlan(optimized);
        ProfiledPlan ran = explain.analyze() ? plans.profile(optimized) : null;
        PhysicalPlan plan = ran == null ? expected : ran.plan();
        QueryProfile profile = ran == null ? null : ran.counters();
        return new Explanation(plan, profile, execution.hints().outcomes());
    }
}
