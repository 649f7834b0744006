package dev.tenon.bind;

import dev.tenon.bind.inference.InferredTypeCheck;
import dev.tenon.bind.inference.RawTextQueries;
import dev.tenon.bind.query.BindContext;
import dev.tenon.bind.query.BoundQuery;
import dev.tenon.bind.query.BoundTable;
import dev.tenon.bind.query.ComparisonLog;
import dev.tenon.bind.query.FileAccess;
import dev.tenon.bind.query.FromBinder;
import dev.tenon.bind.query.HintBinder;
import dev.tenon.bind.query.OptionBinder;
import dev.tenon.bind.query.OuterScope;
import dev.tenon.bind.query.ParameterValue;
import dev.tenon.bind.query.PartitionBinder;
import dev.tenon.bind.query.QueryBinder;
import dev.tenon.bind.query.SharedPlans;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.function.Environment;
import dev.tenon.function.UserFunction;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Binds one statement. Every error that it throws has a position. */
public final class Binder {
    private final BindContext context;
    private final OuterScope outerScope;

    /**
     * {@code parameters} are the values of the statement's {@code ?}, in order. What its files warn of is added to {@code
     * warnings}. {@code tableNames} is for the binder to keep notes in, from one run of a prepared statement to the next.
     */
    public Binder(
            SessionCatalog catalog,
            String currentSchema,
            FileAccess files,
            Environment environment,
            ColumnFactory columns,
            Map<String, UserFunction> functions,
            List<ParameterValue> parameters,
            HintLog hints,
            Set<String> tableNames,
            Set<String> warnings,
            SourceMap sourceMap) {
        SharedPlans sharedPlans = new SharedPlans();
        this.context = new BindContext(
                catalog,
                files,
                environment,
                columns,
                functions,
                parameters,
                sharedPlans,
                new HintBinder(hints, sharedPlans),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                tableNames,
                warnings,
                new ComparisonLog(),
                sourceMap);
        this.outerScope = OuterScope.ofStatement(context, currentSchema);
    }

    public BoundStatement bind(Statement statement) {
        if (statement instanceof Statement.Select select) {
            return query(select.query()).asResult(context);
        } else if (statement instanceof Statement.Explain explain) {
            return new BoundStatement.Explain(
                    query(explain.query()).asResult(context), explain.analyze(), explain.json());
        } else if (statement instanceof Statement.Tune tune) {
            // Its trials bind it again, but only here do errors have their places in the statement.
            query(tune.query());
            return new BoundStatement.Tune(
                    tune.mode(),
                    SqlParser.withParameters(
                            tune.sql(),
                            context.parameters().stream()
                                    .map(ParameterValue::sql)
                                    .toList()));
        } else if (statement instanceof Statement.ShowProfile show) {
            return new BoundStatement.ShowProfile(show.json());
        } else if (statement instanceof Statement.Insert insert) {
            return new InsertBinder(outerScope).bind(insert);
        } else if (statement instanceof Statement.Update update) {
            return new RowChangeBinder(outerScope).bind(update);
        } else if (statement instanceof Statement.Delete delete) {
            return new RowChangeBinder(outerScope).bind(delete);
        } else if (statement instanceof Statement.Truncate truncate) {
            Table table = outerScope.table(truncate.name(), "TRUNCATE");
            return new BoundStatement.Truncate(table, PartitionBinder.ids(table, truncate.partitions()), false);
        } else if (statement instanceof Statement.Alter alter) {
            return new AlterBinder(outerScope).bind(alter);
        } else if (statement instanceof Statement.Copy copy) {
            return new CopyBinder(outerScope).bind(copy);
        } else if (statement instanceof Statement.Analyze analyze) {
            List<TableSource> files = new ArrayList<>(sources(analyze.table()));
            tablesRead().forEach(table -> files.remove(table.source()));
            return new BoundStatement.Analyze(List.copyOf(tablesRead()), files);
        } else if (statement instanceof Statement.SetVariable set) {
            return new BoundStatement.SetVariable(set.name().text(), set.value());
        } else if (statement instanceof Statement.ResetVariable reset) {
            return new BoundStatement.ResetVariable(reset.name().text());
        } else if (statement instanceof Statement.Attach attach) {
            return new BoundStatement.Attach(
                    attach.name().text(),
                    attach.ifNotExists(),
                    new OptionBinder(outerScope).text(attach.url()),
                    new OptionBinder(outerScope).texts(attach.options()));
        } else if (statement instanceof Statement.Detach detach) {
            return new BoundStatement.Detach(detach.name().text(), detach.ifExists());
        } else if (statement instanceof Statement.Use use) {
            return new BoundStatement.Use(outerScope.existingSchema(use.schema()));
        }
        return report(statement).orElseGet(() -> new DefinitionBinder(outerScope).bind(statement));
    }

    /** Refuses what has been bound if its answer depends on a guess at the types of a text file. That may take queries of its own. */
    public void checkInferredTypes(BoundStatement bound, Function<LogicalPlan, List<Batch>> runner) {
        InferredTypeCheck.run(bound, context.comparisons(), new RawTextQueries(runner, context.columns()));
    }

    /** The tables of the catalog that the statement's queries read. */
    public Set<Table> tablesRead() {
        return context.tablesRead();
    }

    private Optional<BoundStatement> report(Statement statement) {
        if (statement instanceof Statement.Describe describe) {
            return Optional.of(describe(describe.subject()));
        } else if (statement instanceof Statement.ShowSchemas) {
            return Optional.of(new BoundStatement.ShowSchemas());
        } else if (statement instanceof Statement.ShowTables show) {
            Name schema = show.schema();
            return Optional.of(new BoundStatement.ShowTables(
                    schema == null ? outerScope.schema() : outerScope.existingSchema(schema)));
        } else if (statement instanceof Statement.ShowCreate show) {
            return Optional.of(new BoundStatement.ShowCreate(outerScope.ownRelation(show.name(), "SHOW CREATE")));
        } else if (statement instanceof Statement.ShowLayout show) {
            List<Table> tables = show.name().isEmpty()
                    ? outerScope.tables()
                    : List.of(outerScope.table(show.name(), "SHOW " + show.aspect()));
            return Optional.of(new BoundStatement.ShowLayout(show.aspect(), tables));
        } else if (statement instanceof Statement.ShowVariables show) {
            return Optional.of(new BoundStatement.ShowVariables(show.pattern()));
        } else if (statement instanceof Statement.ShowFunctions show) {
            return Optional.of(new BoundStatement.ShowFunctions(show.pattern()));
        }
        return statement instanceof Statement.ShowStatistics show
                ? Optional.of(new BoundStatement.ShowStatistics(sources(show.table())))
                : Optional.empty();
    }

    private BoundQuery query(Query query) {
        return new QueryBinder(outerScope).bind(query);
    }

    private BoundStatement describe(FromItem subject) {
        if (subject instanceof FromItem.Derived derived) {
            return new BoundStatement.Describe(
                    query(derived.query()).asResult(context).fields(), Detection.NONE);
        }
        BoundTable table = new FromBinder(outerScope).bind(subject);
        if (table.plan() instanceof LogicalScan scan) {
            return new BoundStatement.Describe(
                    scan.source().fields(), scan.source().detection());
        }
        return new BoundStatement.Describe(
                table.scope().entries().stream()
                        .map(entry -> new Field(entry.name(), entry.column().type()))
                        .toList(),
                Detection.NONE);
    }

    /** A table, or those that a view reads. */
    private List<TableSource> sources(FromItem table) {
        LogicalPlan plan = context.sharedPlans()
                .around(new FromBinder(outerScope).bind(table).plan());
        return LogicalPlans.nodes(plan).stream()
                .flatMap(node -> node instanceof LogicalScan scan ? Stream.of(scan.source()) : Stream.empty())
                .distinct()
                .toList();
    }
}
