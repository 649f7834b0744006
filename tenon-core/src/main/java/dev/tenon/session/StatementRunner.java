package dev.tenon.session;

import dev.tenon.advice.Advisor;
import dev.tenon.advice.JoinComparison;
import dev.tenon.advice.trial.Sandbox;
import dev.tenon.advice.trial.Trial;
import dev.tenon.backend.QueryContext;
import dev.tenon.bind.Binder;
import dev.tenon.bind.query.ParameterValue;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.change.Changes;
import dev.tenon.change.WriteContext;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.explain.Explanation;
import dev.tenon.format.FileWriters;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.remote.Attachments;
import dev.tenon.remote.Server;
import dev.tenon.setting.Setting;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.DatabaseFiles;
import dev.tenon.storage.Snapshot;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one statement from its syntax tree to its result: bind, optimize, execute. Whatever it changes takes effect in one last step. */
final class StatementRunner {
    private final Session session;
    private final Execution execution;
    private final QueryContext context;

    private final StatementPlans plans;

    /** The first layer of the session's catalog that the statement sees. */
    private final Layer top;

    /** {@code catalog} is the transaction's when it was bound. */
    private record Bound(BoundStatement statement, SessionCatalog catalog, Set<Table> tablesRead) {}

    StatementRunner(Session session, Execution execution, Layer top) {
        this.session = session;
        this.top = top;
        this.execution = execution;
        this.context = execution.context();
        this.plans = new StatementPlans(execution);
    }

    Result run(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        if (statement.syntax() instanceof Statement.Transaction command) {
            session.transactions().obey(command);
            return Result.ofChange(execution, 0);
        }
        if (statement.syntax() instanceof Statement.Copy copy
                && copy.path() instanceof SqlExpression.StringValue path
                && !session.isReadOnly()) {
            // Before binding, since the query may read the folder that a killed COPY left.
            FileWriters.recover(execution.platform().store(), path.value());
        }
        return execution.retrying(() -> {
            // The rest waits until a change has committed, and keeps no other statement of the transaction waiting.
            Supplier<Result> rest = session.transactions()
                    .run(transaction -> begin(transaction, () -> bind(statement, parameters, transaction.catalog())));
            return rest.get();
        });
    }

    List<Field> describe(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        return statement.returnsRows()
                ? session.transactions()
                        .run(transaction -> fieldsOf(bind(statement, parameters, transaction.catalog())
                                .statement()))
                : List.of();
    }

    private Supplier<Result> begin(SessionTransaction transaction, Supplier<Bound> binder) {
        Bound bound = binder.get();
        if (session.isReadOnly()
                && (bound.statement() instanceof BoundStatement.Change
                        || bound.statement() instanceof BoundStatement.Copy)) {
            throw new TenonException(ErrorCode.READ_ONLY, "The session is read-only");
        }
        if (bound.statement() instanceof BoundStatement.Change change) {
            Set<Layer> layers = Changes.layers(change, bound.catalog());
            transaction.startWriting(layers, !change.temporary(), context.cancellation());
            if (!transaction.isAt(bound.catalog())) {
                return begin(transaction, binder);
            }
            transaction.noteRead(bound.tablesRead());
            long rows = change(change, layers, transaction);
            return () -> Result.ofChange(execution, rows);
        }
        Snapshot snapshot = transaction.snapshot();
        execution.hold(snapshot);
        if (!(bound.statement() instanceof BoundStatement.Report || bound.statement() instanceof BoundStatement.Tune)) {
            snapshot.keepOnly(bound.tablesRead());
        }
        transaction.noteRead(bound.tablesRead());
        return () -> read(bound.statement(), withAttached(bound.catalog()));
    }

    private Bound bind(SqlStatement statement, List<? extends @Nullable Object> parameters, SessionCatalog catalog) {
        List<ParameterValue> values = Parameters.values(parameters, statement.parameterCount());
        SessionCatalog visible = withAttached(top == Layer.SESSION ? catalog : catalog.shared());
        Binder binder = plans.binder(session, visible, values, statement.tableNames(), SourceMap.UNKEPT);
        BoundStatement bound = binder.bind(statement.syntax());
        binder.checkInferredTypes(bound, this::probe);
        Confinement confinement = session.confinement();
        if (confinement != null && bound instanceof BoundStatement.CreateView create) {
            bound = new BoundStatement.CreateView(create.layer(), create.view().confinedTo(confinement.folders()));
        }
        return new Bound(bound, catalog, binder.tablesRead());
    }

    /** Runs a plan that is no part of the statement's profile. */
    private List<Batch> probe(LogicalPlan plan) {
        try (Execution probe = execution.trial(context.settings())) {
            return new StatementPlans(probe, context.settings(), plans.columns(), new HintLog())
                    .unforced()
                    .fetchAll(plan);
        }
    }

    private SessionCatalog withAttached(SessionCatalog catalog) {
        return catalog.beside(session.engine().attachments().schemas(execution.remote()));
    }

    private long change(BoundStatement.Change change, Set<Layer> layers, SessionTransaction transaction) {
        WriteContext write =
                new WriteContext(transaction.storeFor(layers), context, execution.memory(), plans.columns(), plans);
        SessionCatalog next = transaction.catalog();
        try {
            Changes.Outcome outcome = Changes.apply(change, next, write);
            execution.check();
            next = outcome.catalog();
            if (change instanceof BoundStatement.DropSchema drop) {
                session.noteDropped(drop.name());
            }
            return outcome.rows();
        } finally {
            transaction.update(layers, next, write.made());
        }
    }

    /** Runs a statement that changes nothing in the database. */
    private Result read(BoundStatement bound, SessionCatalog catalog) {
        if (bound instanceof BoundStatement.Query query) {
            execution.startResult(plans.optimize(query.plan()));
            return Result.streaming(execution, query.fields());
        } else if (bound instanceof BoundStatement.Explain explain) {
            return show(bound, explain(explain), explain.json());
        } else if (bound instanceof BoundStatement.ShowProfile show) {
            return show(bound, session.profile(), show.json());
        } else if (bound instanceof BoundStatement.Tune tune) {
            return tune(tune, catalog);
        } else if (bound instanceof BoundStatement.Report report) {
            return Result.of(
                    execution,
                    fieldsOf(bound),
                    new Reports(catalog, context).rows(report),
                    report instanceof BoundStatement.ShowCreate ? Result.Kind.PLAN : Result.Kind.ROWS);
        } else if (bound instanceof BoundStatement.Copy copy) {
            return copy(copy);
        } else if (bound instanceof BoundStatement.SetVariable set) {
            session.change(set.name(), settings -> settings.with(set.name(), set.value()));
        } else if (bound instanceof BoundStatement.ResetVariable reset) {
            session.change(reset.name(), settings -> settings.without(reset.name()));
        } else if (bound instanceof BoundStatement.Use use) {
            session.changeSchema(use.schema());
        } else if (bound instanceof BoundStatement.Attach attach) {
            attachments("ATTACH")
                    .attach(
                            attach.name(),
                            Server.of(attach.url(), attach.options()),
                            attach.ifNotExists(),
                            catalog.hasSchema(attach.name()),
                            context.cancellation());
        } else if (bound instanceof BoundStatement.Detach detach) {
            attachments("DETACH").detach(detach.name(), detach.ifExists());
            session.noteDropped(detach.name());
        }
        return Result.ofChange(execution, 0);
    }

    private Result copy(BoundStatement.Copy copy) {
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

    private Attachments attachments(String statement) {
        if (session.confinement() != null) {
            throw Confinement.refusal(statement);
        }
        return session.engine().attachments();
    }

    private static List<Field> fieldsOf(BoundStatement bound) {
        if (bound instanceof BoundStatement.Query query) {
            return query.fields();
        } else if (bound instanceof BoundStatement.Tune tune) {
            return tune.mode() == Statement.Tuning.COMPARE_JOINS
                    ? JoinComparison.FIELDS
                    : Advisor.fields(tune.mode() == Statement.Tuning.ADVISE_VERIFY);
        }
        List<String> names = bound instanceof BoundStatement.Report report ? Reports.headings(report) : List.of("plan");
        return names.stream().map(name -> new Field(name, Type.VARCHAR, false)).toList();
    }

    private Result show(BoundStatement bound, Explanation plan, boolean json) {
        List<String> lines = json ? List.of(plan.json()) : plan.lines();
        return Result.of(
                execution, fieldsOf(bound), lines.stream().map(List::of).toList(), Result.Kind.PLAN);
    }

    private Result tune(BoundStatement.Tune tune, SessionCatalog catalog) {
        try (Sandbox sandbox = new TrialSandbox(session, execution, session.settings(), catalog)) {
            if (tune.mode() == Statement.Tuning.COMPARE_JOINS) {
                JoinComparison comparison = new JoinComparison(sandbox, tune.query());
                keepProfile(comparison.baseline());
                return Result.of(execution, fieldsOf(tune), comparison.rows(), Result.Kind.COMPARISON);
            }
            Advisor advisor = new Advisor(sandbox, tune.query());
            keepProfile(advisor.baseline());
            return Result.of(
                    execution,
                    fieldsOf(tune),
                    tune.mode() == Statement.Tuning.ADVISE ? advisor.findings() : advisor.verifiedFindings(),
                    Result.Kind.ADVICE);
        }
    }

    private void keepProfile(Trial trial) {
        if (context.settings().get(Setting.ENABLE_PROFILE)) {
            session.keepProfile(new Explanation(
                    trial.run().plan(), trial.run().profile(), trial.query().hints()));
        }
    }

    private Explanation explain(BoundStatement.Explain explain) {
        PhysicalPlan optimized = plans.optimize(explain.query().plan());
        PhysicalPlan expected = plans.forecast(optimized);
        ProfiledPlan ran = explain.analyze() ? plans.profile(optimized) : null;
        PhysicalPlan plan = ran == null ? expected : ran.plan();
        QueryProfile profile = ran == null ? null : ran.counters();
        return new Explanation(plan, profile, execution.hints().outcomes());
    }
}
