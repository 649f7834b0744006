package dev.tenon.session;

import dev.tenon.backend.QueryContext;
import dev.tenon.bind.Binder;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableWriter;
import dev.tenon.change.Changes;
import dev.tenon.change.Workbench;
import dev.tenon.explain.PlanJson;
import dev.tenon.explain.PlanText;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Literal;
import dev.tenon.format.FileWriters;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.sql.Statement;
import dev.tenon.storage.Snapshot;
import dev.tenon.storage.Transaction;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one statement from its syntax tree to its result: bind, optimize, execute. Whatever it changes takes effect in one last step. */
final class StatementRunner {
    private final Session session;
    private final Execution execution;
    private final QueryContext context;
    private final ColumnFactory columns = new ColumnFactory();
    private final StatementPlans plans;

    /** {@code catalog} is the one against which it was bound. */
    private record Bound(BoundStatement statement, Catalog catalog, Set<Table> tablesRead) {}

    StatementRunner(Session session, Execution execution) {
        this.session = session;
        this.execution = execution;
        this.context = execution.context();
        this.plans = new StatementPlans(execution, context.settings(), columns, execution.hints());
    }

    Result run(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        if (statement.syntax() instanceof Statement.Transaction command) {
            session.transactions().obey(command);
            return Result.ofChange(execution, 0);
        }
        // The rest waits until a change has committed, and keeps no other statement of the transaction waiting.
        Supplier<Result> rest = session.transactions()
                .run(transaction -> begin(transaction, () -> bind(statement, parameters, transaction.catalog())));
        return rest.get();
    }

    List<Field> describe(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        return statement.returnsRows()
                ? session.transactions()
                        .run(transaction -> fieldsOf(bind(statement, parameters, transaction.catalog())
                                .statement()))
                : List.of();
    }

    private Supplier<Result> begin(Transaction transaction, Supplier<Bound> binder) {
        Bound bound = binder.get();
        if (bound.statement() instanceof BoundStatement.Change change) {
            transaction.startWriting(!change.temporary(), context.cancellation());
            if (!transaction.catalog().equals(bound.catalog())) {
                return begin(transaction, binder);
            }
            long rows = change(change, transaction);
            return () -> Result.ofChange(execution, rows);
        }
        Snapshot snapshot = transaction.snapshot();
        execution.hold(snapshot);
        if (!(bound.statement() instanceof BoundStatement.Report)) {
            snapshot.keepOnly(bound.tablesRead());
        }
        transaction.noteRead(bound.tablesRead());
        return () -> read(bound.statement(), bound.catalog());
    }

    private Bound bind(SqlStatement statement, List<? extends @Nullable Object> parameters, Catalog catalog) {
        List<Literal> literals = Parameters.literals(parameters, statement.parameterCount());
        Binder binder = new Binder(
                catalog,
                session.schemaIn(catalog),
                () -> execution.platform().files(),
                context.environment(),
                columns,
                literals,
                execution.hints());
        return new Bound(binder.bind(statement.syntax()), catalog, binder.tablesRead());
    }

    private long change(BoundStatement.Change change, Transaction transaction) {
        Workbench bench = new Workbench(session.engine().store(), context, execution.memory(), columns, plans);
        Catalog next = transaction.catalog();
        try {
            Changes.Outcome outcome = Changes.apply(change, next, bench);
            execution.check();
            next = outcome.catalog();
            return outcome.rows();
        } finally {
            transaction.update(next, bench.made());
        }
    }

    /** Runs a statement that changes nothing in the database. */
    private Result read(BoundStatement bound, Catalog catalog) {
        if (bound instanceof BoundStatement.Query query) {
            execution.start(plans.optimize(query.plan()), context.settings());
            return Result.streaming(execution, query.fields());
        } else if (bound instanceof BoundStatement.Explain explain) {
            return Result.ofText(
                    execution,
                    fieldsOf(bound),
                    explain(explain).stream().map(List::of).toList(),
                    true);
        } else if (bound instanceof BoundStatement.Report report) {
            return Result.ofText(
                    execution,
                    fieldsOf(bound),
                    new Reports(catalog, context).rows(report),
                    report instanceof BoundStatement.ShowCreate);
        } else if (bound instanceof BoundStatement.Copy copy) {
            TableWriter<?> file = FileWriters.begin(
                    execution.platform().store(),
                    copy.path(),
                    copy.options(),
                    copy.query().fields(),
                    context.environment(),
                    execution.memory());
            return Result.ofChange(execution, plans.write(copy.query().plan(), file));
        } else if (bound instanceof BoundStatement.SetVariable set) {
            session.change(set.name(), settings -> settings.with(set.name(), set.value()));
        } else if (bound instanceof BoundStatement.ResetVariable reset) {
            session.change(reset.name(), settings -> settings.without(reset.name()));
        } else if (bound instanceof BoundStatement.Use use) {
            session.changeSchema(use.schema());
        }
        return Result.ofChange(execution, 0);
    }

    private static List<Field> fieldsOf(BoundStatement bound) {
        if (bound instanceof BoundStatement.Query query) {
            return query.fields();
        }
        List<String> names = bound instanceof BoundStatement.Report report ? Reports.headings(report) : List.of("plan");
        return names.stream().map(name -> new Field(name, Type.VARCHAR, false)).toList();
    }

    private List<String> explain(BoundStatement.Explain explain) {
        PhysicalPlan optimized = plans.optimize(explain.query().plan());
        PhysicalPlan expected = plans.forecast(optimized);
        ProfiledPlan ran = explain.analyze() ? plans.profile(optimized) : null;
        PhysicalPlan plan = ran == null ? expected : ran.plan();
        QueryProfile profile = ran == null ? null : ran.counters();
        List<HintLog.Outcome> hints = execution.hints().outcomes();
        return explain.json() ? List.of(PlanJson.render(plan, profile, hints)) : PlanText.render(plan, profile, hints);
    }
}
