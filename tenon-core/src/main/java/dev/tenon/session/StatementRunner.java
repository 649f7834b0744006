package dev.tenon.session;

import dev.tenon.backend.QueryContext;
import dev.tenon.bind.Binder;
import dev.tenon.bind.context.ParameterValue;
import dev.tenon.catalog.Macro;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.View;
import dev.tenon.change.WriteContext;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.FileWriters;
import dev.tenon.memory.StackBudget;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.session.SessionTransaction.Bound;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.Snapshot;
import dev.tenon.type.Field;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one statement from its syntax tree to its result: bind, optimize, execute. Its changes take effect atomically, at the
 * end.
 */
final class StatementRunner {
    private final Session session;
    private final Execution execution;
    private final QueryContext context;

    private final StatementPlans plans;

    /** The first layer of the session's catalog that the statement sees. */
    private final Layer top;

    StatementRunner(Session session, Execution execution, Layer top) {
        this.session = session;
        this.top = top;
        this.execution = execution;
        this.context = execution.context();
        this.plans = new StatementPlans(execution);
    }

    Result run(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        if (statement.syntax() instanceof Statement.Transaction command) {
            session.transactions().execute(command, context.cancellation());
            return Result.ofChange(execution, 0);
        }
        if (statement.syntax() instanceof Statement.Copy copy
                && copy.path() instanceof SqlExpression.StringLiteral path
                && !session.isReadOnly()) {
            // Before binding, since the query may read the folder that a killed COPY left.
            FileWriters.recover(execution.platform().store(), path.value());
        }
        return execution.retrying(() -> {
            // Build the result after auto-commit, outside the transaction's lock.
            Supplier<Result> rest = session.transactions()
                    .run(
                            context.cancellation(),
                            transaction -> begin(transaction, catalog -> bind(statement, parameters, catalog)));
            return rest.get();
        });
    }

    List<Field> describe(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        return statement.returnsRows()
                ? session.transactions()
                        .run(
                                context.cancellation(),
                                transaction -> ResultFields.of(bind(statement, parameters, transaction.catalog())
                                        .statement()))
                : List.of();
    }

    private Supplier<Result> begin(SessionTransaction transaction, Function<SessionCatalog, Bound> binder) {
        Bound bound = transaction.bindAndLock(binder.andThen(this::checkWritable), context.cancellation());
        SessionCatalog catalog = withAttached(transaction.catalog());
        if (bound.statement() instanceof BoundStatement.Change change) {
            long rows = change(change, transaction);
            return () -> change.accept(new StatementDispatcher(session, execution, plans, catalog, rows));
        }
        Snapshot snapshot = transaction.snapshot();
        execution.hold(snapshot);
        if (!(bound.statement() instanceof BoundStatement.Tune)) {
            snapshot.keepOnly(bound.tablesRead());
        }
        return () -> bound.statement().accept(new StatementDispatcher(session, execution, plans, catalog, 0));
    }

    private Bound checkWritable(Bound bound) {
        if (session.isReadOnly() && bound.statement().writes()) {
            throw new TenonException(ErrorCode.READ_ONLY, "The session is read-only");
        }
        return bound;
    }

    private Bound bind(SqlStatement statement, List<? extends @Nullable Object> parameters, SessionCatalog catalog) {
        List<ParameterValue> values = Parameters.values(parameters, statement.parameterCount());
        SessionCatalog visible = withAttached(top == Layer.SESSION ? catalog : catalog.shared());
        Binder binder = plans.binder(
                session,
                visible,
                values,
                statement.tableNames(),
                new StackBudget(statement.length()),
                SourceMap.DISABLED);
        BoundStatement bound = binder.bind(statement.syntax());
        binder.checkInferredTypes(bound);
        Confinement confinement = session.confinement();
        if (confinement != null && bound instanceof BoundStatement.Define create) {
            if (create.relation() instanceof View view) {
                bound = new BoundStatement.Define(create.layer(), view.confinedTo(confinement.folders()));
            } else if (create.relation() instanceof Macro macro && !macro.temporary()) {
                // Another session would run its text with that session's access to files.
                throw Confinement.refusal("A macro that is not TEMP");
            }
        }
        return new Bound(bound, binder.tablesRead());
    }

    private SessionCatalog withAttached(SessionCatalog catalog) {
        return catalog.withAttached(session.engine().attachments().schemas(execution.remote()));
    }

    private long change(BoundStatement.Change change, SessionTransaction transaction) {
        long rows = transaction.apply(
                change,
                store -> new WriteContext(store, context, execution.memory(), plans.columns(), plans),
                context.cancellation());
        if (change instanceof BoundStatement.DropSchema drop) {
            session.noteDropped(drop.name());
        }
        return rows;
    }
}
