package dev.tenon.session;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.bind.Binder;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.TableWriter;
import dev.tenon.explain.PlanJson;
import dev.tenon.explain.PlanText;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.format.FileWriters;
import dev.tenon.optimize.Optimizer;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.storage.MemoryTable;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one statement from its syntax tree to its result: bind, optimize, execute.
 *
 * <p>A statement changes the catalog, a table or a file in one last step, after all that can fail.
 */
final class StatementRunner {
    private static final List<Field> PLAN_FIELDS = textFields("plan");
    private static final List<Field> STATISTICS_FIELDS = textFields(Analysis.HEADINGS.toArray(String[]::new));
    private static final List<Field> DESCRIBE_FIELDS = textFields("column_name", "column_type", "null");
    private static final List<Field> TABLE_FIELDS = textFields("name");
    private static final List<Field> VARIABLE_FIELDS = textFields("name", "value", "description");

    private final Session session;
    private final Catalog catalog;
    private final Execution execution;
    private final QueryContext context;
    private final ColumnFactory columns = new ColumnFactory();

    StatementRunner(Session session, Execution execution) {
        this.session = session;
        this.catalog = session.database().catalog();
        this.execution = execution;
        this.context = execution.context();
    }

    Result run(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        BoundStatement bound = bind(statement, parameters);
        if (bound instanceof BoundStatement.Query query) {
            execution.start(optimize(query.plan()));
            return Result.streaming(execution, query.fields());
        }
        if (statement.returnsRows()) {
            return Result.ofText(execution, fieldsOf(bound), report(bound), bound instanceof BoundStatement.Explain);
        }
        return Result.ofChange(execution, change(bound));
    }

    List<Field> describe(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        return fieldsOf(bind(statement, parameters));
    }

    private BoundStatement bind(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        List<Literal> literals = Parameters.literals(parameters, statement.parameterCount());
        return new Binder(
                        catalog,
                        session.schema(),
                        session.database().files(),
                        context.environment(),
                        columns,
                        literals,
                        execution.hints())
                .bind(statement.syntax());
    }

    private PhysicalPlan optimize(LogicalPlan plan) {
        return new Optimizer(
                        context.settings(), context.environment(), columns, context.cancellation(), execution.hints())
                .plan(plan);
    }

    private static List<Field> fieldsOf(BoundStatement bound) {
        if (bound instanceof BoundStatement.Query query) {
            return query.fields();
        }
        if (bound instanceof BoundStatement.Explain) {
            return PLAN_FIELDS;
        }
        if (bound instanceof BoundStatement.Describe) {
            return DESCRIBE_FIELDS;
        }
        if (bound instanceof BoundStatement.ShowStatistics) {
            return STATISTICS_FIELDS;
        }
        if (bound instanceof BoundStatement.ShowTables) {
            return TABLE_FIELDS;
        }
        return bound instanceof BoundStatement.ShowVariables ? VARIABLE_FIELDS : List.of();
    }

    /** The rows of a statement that tells about the database. */
    private List<List<String>> report(BoundStatement bound) {
        if (bound instanceof BoundStatement.Explain explain) {
            return explain(explain).stream().map(List::of).toList();
        }
        if (bound instanceof BoundStatement.Describe describe) {
            return describe.fields().stream()
                    .map(field -> List.of(field.name(), field.type().toString(), field.nullable() ? "YES" : "NO"))
                    .toList();
        }
        if (bound instanceof BoundStatement.ShowStatistics show) {
            return show.tables().stream()
                    .flatMap(table ->
                            Analysis.report(table, context.environment().timeZone()).stream())
                    .toList();
        }
        if (bound instanceof BoundStatement.ShowTables show) {
            return catalog.relations(show.schema()).stream()
                    .map(relation -> List.of(relation.name().name()))
                    .toList();
        }
        String pattern = ((BoundStatement.ShowVariables) bound).pattern();
        return Setting.all().stream()
                .filter(setting -> matches(setting.name(), pattern))
                .map(setting -> List.of(setting.name(), context.settings().show(setting), setting.description()))
                .toList();
    }

    private List<String> explain(BoundStatement.Explain explain) {
        PhysicalPlan plan = optimize(explain.query().plan());
        QueryProfile profile = explain.analyze() ? profile(plan) : null;
        List<HintLog.Outcome> hints = execution.hints().outcomes();
        return explain.json() ? List.of(PlanJson.render(plan, profile, hints)) : PlanText.render(plan, profile, hints);
    }

    private QueryProfile profile(PhysicalPlan plan) {
        RunningQuery query = execution.start(plan);
        while (execution.nextBatch() != null) {
            execution.check();
        }
        return query.profile();
    }

    private List<Batch> fetchAll(LogicalPlan plan) {
        execution.start(optimize(plan));
        List<Batch> batches = new ArrayList<>();
        for (Batch batch = execution.nextBatch(); batch != null; batch = execution.nextBatch()) {
            batches.add(batch);
        }
        return batches;
    }

    /** With a backslash as the escape, as MySQL users type {@code 'join\_%'}. */
    private boolean matches(String name, String pattern) {
        List<Expression> arguments = Stream.of(name, pattern, "\\")
                .<Expression>map(text -> new Literal(Type.VARCHAR, text))
                .toList();
        return ConstantFolder.evaluate(TypedExpressions.call("ilike", arguments), context.environment())
                .equals(Literal.TRUE);
    }

    /** Carries out a statement that returns no rows, and counts the rows that it wrote. */
    private long change(BoundStatement bound) {
        if (bound instanceof BoundStatement.Insert insert) {
            return write(insert.rows(), insert.table()::beginInsert);
        }
        if (bound instanceof BoundStatement.Copy copy) {
            BoundStatement.Query query = copy.query();
            return write(
                    query.plan(),
                    () -> FileWriters.begin(
                            copy.path(), copy.options(), query.fields(), context.environment(), execution.memory()));
        }
        if (bound instanceof BoundStatement.CreateTable create) {
            return createTable(create);
        }
        if (bound instanceof BoundStatement.SetVariable set) {
            session.change(set.name(), settings -> settings.with(set.name(), set.value()));
        } else if (bound instanceof BoundStatement.ResetVariable reset) {
            session.change(reset.name(), settings -> settings.without(reset.name()));
        } else if (bound instanceof BoundStatement.Analyze analyze) {
            analyze.tables().forEach(new Analysis(columns, this::fetchAll)::analyze);
        } else if (bound instanceof BoundStatement.Use use) {
            session.changeSchema(use.schema());
        } else {
            new CatalogChanges(catalog).apply(bound);
        }
        return 0;
    }

    private long createTable(BoundStatement.CreateTable create) {
        CatalogChanges changes = new CatalogChanges(catalog);
        MemoryTable table = new MemoryTable(
                create.name(), create.fields(), session.database().memory(), context.temporaryFiles());
        boolean added = false;
        try {
            if (!changes.shouldAdd(table, create.ifExists())) {
                return 0;
            }
            long rows = create.rows() == null ? 0 : write(create.rows(), table::beginInsert);
            added = changes.add(table, create.ifExists());
            return added ? rows : 0;
        } finally {
            if (!added) {
                table.discard();
            }
        }
    }

    private long write(LogicalPlan rows, Supplier<TableWriter<?>> destination) {
        PhysicalPlan plan = optimize(rows);
        try (TableWriter<?> writer = destination.get()) {
            long count;
            // The query's threads must be done with the writer before it commits or closes.
            try (RunningQuery query = execution.start(plan)) {
                count = query.writeTo(writer);
            }
            execution.check();
            writer.commit();
            return count;
        }
    }

    private static List<Field> textFields(String... names) {
        return Stream.of(names)
                .map(name -> new Field(name, Type.VARCHAR, false))
                .toList();
    }
}
