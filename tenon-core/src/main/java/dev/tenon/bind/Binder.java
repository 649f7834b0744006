package dev.tenon.bind;

import dev.tenon.bind.context.Analysis;
import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.context.FileAccess;
import dev.tenon.bind.context.ParameterValue;
import dev.tenon.bind.context.SessionServices;
import dev.tenon.bind.expression.OptionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.inference.InferredTypeCheck;
import dev.tenon.bind.inference.RawTextQueries;
import dev.tenon.bind.query.FromBinder;
import dev.tenon.bind.query.QueryBinder;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.TableElementResolver;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.NumberedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.function.Environment;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.memory.StackBudget;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.ParameterText;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.Statement;
import dev.tenon.sql.tree.StatementVisitor;
import dev.tenon.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Binds one statement: resolves its names and types, and builds its logical plans. Every error that it throws has a
 * position. Not thread-safe.
 */
public final class Binder implements StatementVisitor<BoundStatement> {
    private final BindContext context;
    private final OuterScope outerScope;

    /**
     * Creates the binder for one run of a statement.
     *
     * @param parameters the values of the statement's {@code ?}, in order
     * @param tableNames state that the binder keeps between the runs of a prepared statement: see {@link Analysis}
     * @param warnings receives the warnings about the files that the statement reads
     */
    public Binder(
            SessionCatalog catalog,
            String currentSchema,
            FileAccess files,
            Environment environment,
            ColumnFactory columns,
            FunctionRegistry functions,
            SessionServices services,
            StackBudget stack,
            List<ParameterValue> parameters,
            HintLog hints,
            Set<String> tableNames,
            Set<String> warnings,
            SourceMap sourceMap) {
        this.context = new BindContext(
                catalog,
                files,
                new HashMap<>(),
                environment,
                columns,
                functions,
                services,
                stack,
                parameters,
                Analysis.start(hints, tableNames, warnings, sourceMap));
        this.outerScope = OuterScope.ofStatement(context, currentSchema);
    }

    public BoundStatement bind(Statement statement) {
        return statement.accept(this);
    }

    /**
     * Rejects the bound statement if its result depends on the inferred types of a text file. The check may run queries
     * .
     */
    public void checkInferredTypes(BoundStatement bound) {
        InferredTypeCheck.run(
                bound,
                context.analysis().comparisons(),
                new RawTextQueries(context.services()::fetch, context.columns()));
    }

    /** The tables of the catalog that the statement's queries read. */
    public Set<Table> tablesRead() {
        return context.analysis().tablesRead();
    }

    @Override
    public BoundStatement visitSelect(Statement.Select select) {
        return query(select.query()).asResult(outerScope.analysis().ctes());
    }

    @Override
    public BoundStatement visitExplain(Statement.Explain explain) {
        return new BoundStatement.Explain(
                query(explain.query()).asResult(outerScope.analysis().ctes()), explain.analyze(), explain.json());
    }

    @Override
    public BoundStatement visitTune(Statement.Tune tune) {
        // The advisor binds the query again, but only this pass reports errors at their positions in the statement.
        query(tune.query());
        List<ParameterText> values =
                context.parameters().stream().map(ParameterValue::sql).toList();
        return new BoundStatement.Tune(tune.mode(), SqlParser.withParameters(tune.sql(), values));
    }

    @Override
    public BoundStatement visitShowProfile(Statement.ShowProfile show) {
        return new BoundStatement.ShowProfile(show.json());
    }

    @Override
    public BoundStatement visitDescribe(Statement.Describe describe) {
        return describe(describe.subject());
    }

    @Override
    public BoundStatement visitShowSchemas(Statement.ShowSchemas show) {
        return new BoundStatement.ShowSchemas();
    }

    @Override
    public BoundStatement visitShowTables(Statement.ShowTables show) {
        Name schema = show.schema();
        return new BoundStatement.ShowTables(schema == null ? outerScope.schema() : outerScope.existingSchema(schema));
    }

    @Override
    public BoundStatement visitShowCreate(Statement.ShowCreate show) {
        return new BoundStatement.ShowCreate(DefinitionBinder.withRows(
                outerScope.localRelation(show.name(), "SHOW CREATE"),
                show.name().get(0).position()));
    }

    @Override
    public BoundStatement visitShowLayout(Statement.ShowLayout show) {
        List<Table> tables = show.name().isEmpty()
                ? outerScope.tables()
                : List.of(outerScope.table(show.name(), "SHOW " + show.subject()));
        return new BoundStatement.ShowLayout(show.subject(), tables);
    }

    @Override
    public BoundStatement visitShowVariables(Statement.ShowVariables show) {
        return new BoundStatement.ShowVariables(show.pattern());
    }

    @Override
    public BoundStatement visitShowFunctions(Statement.ShowFunctions show) {
        return new BoundStatement.ShowFunctions(show.pattern());
    }

    @Override
    public BoundStatement visitShowRules(Statement.ShowRules show) {
        return new BoundStatement.ShowRules(show.pattern());
    }

    @Override
    public BoundStatement visitShowStatistics(Statement.ShowStatistics show) {
        return new BoundStatement.ShowStatistics(sources(show.table()));
    }

    @Override
    public BoundStatement visitCreateTable(Statement.CreateTable create) {
        return new DefinitionBinder(outerScope).bind(create);
    }

    @Override
    public BoundStatement visitCreateTableLike(Statement.CreateTableLike create) {
        return new DefinitionBinder(outerScope).bind(create);
    }

    @Override
    public BoundStatement visitCreateView(Statement.CreateView create) {
        return new DefinitionBinder(outerScope).bind(create);
    }

    @Override
    public BoundStatement visitCreateMacro(Statement.CreateMacro create) {
        return new DefinitionBinder(outerScope).bind(create);
    }

    @Override
    public BoundStatement visitCreateSequence(Statement.CreateSequence create) {
        return new DefinitionBinder(outerScope).bind(create);
    }

    @Override
    public BoundStatement visitCreateSchema(Statement.CreateSchema create) {
        return new DefinitionBinder(outerScope).bind(create);
    }

    @Override
    public BoundStatement visitAlter(Statement.Alter alter) {
        return new AlterBinder(outerScope).bind(alter);
    }

    @Override
    public BoundStatement visitDropRelation(Statement.DropRelation drop) {
        return new DefinitionBinder(outerScope).bind(drop);
    }

    @Override
    public BoundStatement visitDropSchema(Statement.DropSchema drop) {
        return new DefinitionBinder(outerScope).bind(drop);
    }

    @Override
    public BoundStatement visitInsert(Statement.Insert insert) {
        return new InsertBinder(outerScope).bind(insert);
    }

    @Override
    public BoundStatement visitUpdate(Statement.Update update) {
        return new UpdateDeleteBinder(outerScope).bind(update);
    }

    @Override
    public BoundStatement visitDelete(Statement.Delete delete) {
        return new UpdateDeleteBinder(outerScope).bind(delete);
    }

    @Override
    public BoundStatement visitTruncate(Statement.Truncate truncate) {
        Table table = outerScope.table(truncate.name(), "TRUNCATE");
        return new BoundStatement.Truncate(
                table, TableElementResolver.partitionIds(table, truncate.partitions()), false);
    }

    @Override
    public BoundStatement visitCopy(Statement.Copy copy) {
        return new CopyBinder(outerScope).bind(copy);
    }

    @Override
    public BoundStatement visitCopyFrom(Statement.CopyFrom copy) {
        return new CopyFromBinder(outerScope, copy).bind();
    }

    @Override
    public BoundStatement visitAnalyze(Statement.Analyze analyze) {
        List<TableSource> files = new ArrayList<>(sources(analyze.table()));
        tablesRead().forEach(table -> files.remove(table.source()));
        return new BoundStatement.Analyze(List.copyOf(tablesRead()), files);
    }

    @Override
    public BoundStatement visitUse(Statement.Use use) {
        return new BoundStatement.Use(outerScope.existingSchema(use.schema()));
    }

    @Override
    public BoundStatement visitAttach(Statement.Attach attach) {
        OptionBinder options = new OptionBinder(outerScope);
        return new BoundStatement.Attach(
                attach.name().text(),
                attach.ifNotExists(),
                options.text(attach.url()),
                options.texts(attach.options()));
    }

    @Override
    public BoundStatement visitDetach(Statement.Detach detach) {
        return new BoundStatement.Detach(detach.name().text(), detach.ifExists());
    }

    @Override
    public BoundStatement visitSetVariable(Statement.SetVariable set) {
        return new BoundStatement.SetVariable(set.name().text(), set.value());
    }

    @Override
    public BoundStatement visitResetVariable(Statement.ResetVariable reset) {
        return new BoundStatement.ResetVariable(reset.name().text());
    }

    @Override
    public BoundStatement visitTransaction(Statement.Transaction command) {
        throw new IllegalArgumentException(
                command + " chooses the catalog to bind against, so the session runs it unbound");
    }

    private BoundQuery query(Query query) {
        return new QueryBinder(outerScope).bind(query);
    }

    private BoundStatement describe(FromItem subject) {
        if (subject instanceof FromItem.Derived derived) {
            return new BoundStatement.Describe(
                    query(derived.query())
                            .asResult(outerScope.analysis().ctes())
                            .fields(),
                    Detection.NONE);
        }
        BoundTable table = new FromBinder(outerScope).bind(subject);
        if (table.plan() instanceof LogicalScan scan) {
            return new BoundStatement.Describe(
                    scan.source().fields().stream()
                            .filter(field -> !field.isSubfield() && !field.equals(NumberedSource.ROW_ID))
                            .toList(),
                    scan.source().detection());
        }
        return new BoundStatement.Describe(
                table.scope().star(List.of()).stream()
                        .map(entry -> new Field(entry.name(), entry.column().type()))
                        .toList(),
                Detection.NONE);
    }

    /** The source of a table, or the sources that a view reads. */
    private List<TableSource> sources(FromItem table) {
        LogicalPlan plan = context.analysis()
                .ctes()
                .wrap(new FromBinder(outerScope).bind(table).plan());
        return LogicalPlans.nodes(plan).stream()
                .flatMap(node -> node instanceof LogicalScan scan ? Stream.of(scan.source()) : Stream.empty())
                .distinct()
                .toList();
    }
}
