package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.MacroDefinition;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Statement} from a parse tree. */
final class StatementAstBuilder extends TableChangeAstBuilder {
    StatementAstBuilder(QueryAstBuilder queries) {
        super(queries);
    }

    @Override
    public Statement visitQueryStatement(TenonSqlParser.QueryStatementContext context) {
        return new Statement.Select(queries.build(context.query()));
    }

    @Override
    public Statement visitExplain(TenonSqlParser.ExplainContext context) {
        boolean analyze = false;
        boolean json = false;
        for (TenonSqlParser.ExplainOptionContext option : context.explainOption()) {
            switch (Tokens.keywords(option).get(0)) {
                case "ANALYZE" -> analyze = true;
                case "FORMAT" -> json = isJson(option.name());
                default -> throw unhandled(option);
            }
        }
        return new Statement.Explain(queries.build(context.query()), analyze, json);
    }

    private static boolean isJson(TenonSqlParser.NameContext context) {
        Name format = Tokens.name(context);
        if (!format.matches("json") && !format.matches("text")) {
            throw Tokens.syntaxError("The format of EXPLAIN is TEXT or JSON", format.position());
        }
        return format.matches("json");
    }

    @Override
    public Statement visitShowProfile(TenonSqlParser.ShowProfileContext context) {
        return new Statement.ShowProfile(context.name() != null && isJson(context.name()));
    }

    @Override
    public Statement visitAdvise(TenonSqlParser.AdviseContext context) {
        return tune(context.verify == null ? Statement.Tuning.ADVISE : Statement.Tuning.ADVISE_VERIFY, context.query());
    }

    @Override
    public Statement visitCompareJoins(TenonSqlParser.CompareJoinsContext context) {
        return tune(Statement.Tuning.COMPARE_JOINS, context.query());
    }

    private Statement tune(Statement.Tuning mode, TenonSqlParser.QueryContext query) {
        return new Statement.Tune(mode, queries.build(query), Tokens.text(query));
    }

    @Override
    public Statement visitCreateTable(TenonSqlParser.CreateTableContext context) {
        Statement.Creation creation =
                creation(context.createPrefix(), context.ifNotExists(), context.qualifiedName(), context.columnNames());
        return new DefinitionAstBuilder(queries).createTable(creation, context);
    }

    @Override
    public Statement visitCreateTableLike(TenonSqlParser.CreateTableLikeContext context) {
        return new Statement.CreateTableLike(
                creation(context.createPrefix(), context.ifNotExists(), context.qualifiedName(0), null),
                Tokens.parts(context.qualifiedName(1)));
    }

    /** A view is stored as one query text, so a list of column names is folded into that text. */
    @Override
    public Statement visitCreateView(TenonSqlParser.CreateViewContext context) {
        Statement.Creation creation =
                creation(context.createPrefix(), context.ifNotExists(), context.qualifiedName(), context.columnNames());
        String sql = Tokens.text(context.query());
        if (context.columnNames() != null) {
            sql = "SELECT * FROM (" + sql + ") AS renamed " + Tokens.text(context.columnNames());
        }
        return new Statement.CreateView(creation, queries.build(context.query()), sql);
    }

    @Override
    public Statement visitCreateMacro(TenonSqlParser.CreateMacroContext context) {
        return new Statement.CreateMacro(
                creation(context.createPrefix(), context.ifNotExists(), context.qualifiedName(), null),
                macro(context.macroDefinition()),
                Tokens.text(context.macroDefinition()));
    }

    MacroDefinition macro(TenonSqlParser.MacroDefinitionContext context) {
        ExpressionAstBuilder expressions = queries.expressions();
        return new MacroDefinition(
                context.macroParameter().stream()
                        .map(parameter -> new MacroDefinition.Parameter(
                                Tokens.name(parameter.name()), expressions.optional(parameter.expression())))
                        .toList(),
                expressions.optional(context.expression()),
                context.query() == null ? null : queries.build(context.query()));
    }

    @Override
    public Statement visitCreateSequence(TenonSqlParser.CreateSequenceContext context) {
        Map<String, Long> options = new HashMap<>();
        boolean cycles = false;
        for (TenonSqlParser.SequenceOptionContext option : context.sequenceOption()) {
            String name = Tokens.name(option.name()).lowerCase();
            boolean takesNumber = option.no == null && !name.equals("cycle");
            BigInteger number =
                    option.NUMBER() != null && option.NUMBER().getText().matches("\\d{1,19}")
                            ? new BigInteger((option.minus == null ? "" : "-")
                                    + option.NUMBER().getText())
                            : null;
            if (!List.of("start", "increment", "minvalue", "maxvalue", "cache", "cycle")
                            .contains(name)
                    || takesNumber != (number != null && number.bitLength() < Long.SIZE)) {
                throw Tokens.syntaxError(
                        "A sequence takes START, INCREMENT, MINVALUE and MAXVALUE, each with a BIGINT, and CYCLE",
                        Tokens.position(option));
            }
            cycles |= name.equals("cycle") && option.no == null;
            if (number != null) {
                options.put(name, number.longValue());
            }
        }
        return new Statement.CreateSequence(
                creation(context.createPrefix(), context.ifNotExists(), context.qualifiedName(), null),
                Map.copyOf(options),
                cycles);
    }

    private static Statement.Creation creation(
            TenonSqlParser.CreatePrefixContext prefix,
            TenonSqlParser.@Nullable IfNotExistsContext ifNotExists,
            TenonSqlParser.QualifiedNameContext name,
            TenonSqlParser.@Nullable ColumnNamesContext columns) {
        if (prefix.replace != null && ifNotExists != null) {
            throw Tokens.syntaxError("OR REPLACE and IF NOT EXISTS exclude each other", Tokens.position(ifNotExists));
        }
        return new Statement.Creation(
                Tokens.parts(name),
                Tokens.names(columns),
                prefix.replace != null,
                ifNotExists != null,
                prefix.temporary != null);
    }

    @Override
    public Statement visitCreateSchema(TenonSqlParser.CreateSchemaContext context) {
        return new Statement.CreateSchema(Tokens.name(context.name()), context.ifNotExists() != null);
    }

    @Override
    public Statement visitDropRelation(TenonSqlParser.DropRelationContext context) {
        return new Statement.DropRelation(
                Tokens.parts(context.qualifiedName()),
                Statement.ObjectKind.valueOf(
                        context.kind.getText().toUpperCase(Locale.ROOT).replace("FUNCTION", "MACRO")),
                context.ifExists() != null);
    }

    @Override
    public Statement visitDropSchema(TenonSqlParser.DropSchemaContext context) {
        return new Statement.DropSchema(
                Tokens.name(context.name()), context.ifExists() != null, context.cascade != null);
    }

    @Override
    public Statement visitUse(TenonSqlParser.UseContext context) {
        return new Statement.Use(Tokens.name(context.name()));
    }

    @Override
    public Statement visitBegin(TenonSqlParser.BeginContext context) {
        return Statement.Transaction.BEGIN;
    }

    @Override
    public Statement visitEndTransaction(TenonSqlParser.EndTransactionContext context) {
        return context.commit == null ? Statement.Transaction.ROLLBACK : Statement.Transaction.COMMIT;
    }

    @Override
    public Statement visitShowSchemas(TenonSqlParser.ShowSchemasContext context) {
        return new Statement.ShowSchemas();
    }

    @Override
    public Statement visitShowCreate(TenonSqlParser.ShowCreateContext context) {
        return new Statement.ShowCreate(Tokens.parts(context.qualifiedName()));
    }

    @Override
    public Statement visitShowLayout(TenonSqlParser.ShowLayoutContext context) {
        String subject = context.subject.getText().toUpperCase(Locale.ROOT);
        return new Statement.ShowLayout(
                subject.equals("INDEX") ? Statement.LayoutSubject.INDEXES : Statement.LayoutSubject.valueOf(subject),
                context.qualifiedName() == null ? List.of() : Tokens.parts(context.qualifiedName()));
    }

    @Override
    public Statement visitCopy(TenonSqlParser.CopyContext context) {
        Query query = context.query() != null ? queries.build(context.query()) : tableToCopy(context);
        List<Argument> options =
                context.copyOption().stream().map(this::copyOption).toList();
        return new Statement.Copy(query, queries.expressions().literalOrParameter(context.path), options);
    }

    @Override
    public Statement visitCopyFrom(TenonSqlParser.CopyFromContext context) {
        return new Statement.CopyFrom(
                Tokens.parts(context.qualifiedName()),
                Tokens.names(context.columnNames()),
                queries.expressions().literalOrParameter(context.path),
                context.copyOption().stream().map(this::copyOption).toList());
    }

    @Override
    public Statement visitAttach(TenonSqlParser.AttachContext context) {
        List<Argument> options = context.attachOption().stream()
                .map(option -> new Argument(
                        Tokens.name(option.label()), queries.expressions().literalOrParameter(option.literal)))
                .toList();
        return new Statement.Attach(
                queries.expressions().literalOrParameter(context.url),
                Tokens.name(context.name()),
                context.ifNotExists() != null,
                options);
    }

    @Override
    public Statement visitDetach(TenonSqlParser.DetachContext context) {
        return new Statement.Detach(Tokens.name(context.name()), context.ifExists() != null);
    }

    private static Query tableToCopy(TenonSqlParser.CopyContext context) {
        FromItem table = new FromItem.Named(Tokens.parts(context.qualifiedName()), List.of());
        List<SelectItem> items = Tokens.names(context.columnNames()).stream()
                .<SelectItem>map(name -> new SelectItem.Single(new SqlExpression.ColumnReference(List.of(name)), null))
                .toList();
        Position position = table.position();
        return new Query(
                items.isEmpty() ? QueryBody.Select.all(table, position) : new QueryBody.Select(items, table, position));
    }

    /** An option without a value, such as HEADER, is true. */
    private Argument copyOption(TenonSqlParser.CopyOptionContext context) {
        Name name = Tokens.name(context.label());
        return new Argument(
                name,
                context.expression() == null
                        ? new SqlExpression.BooleanLiteral(true, name.position())
                        : queries.expressions().visit(context.expression()));
    }

    @Override
    public Statement visitDescribe(TenonSqlParser.DescribeContext context) {
        return new Statement.Describe(
                context.query() == null
                        ? new FromAstBuilder(queries, false).visit(context.source())
                        : new FromItem.Derived(queries.build(context.query()), false, Tokens.position(context)));
    }

    @Override
    public Statement visitShowColumns(TenonSqlParser.ShowColumnsContext context) {
        return new Statement.Describe(new FromAstBuilder(queries, false).visit(context.source()));
    }

    @Override
    public Statement visitShowStatistics(TenonSqlParser.ShowStatisticsContext context) {
        return new Statement.ShowStatistics(new FromAstBuilder(queries, false).visit(context.source()));
    }

    @Override
    public Statement visitAnalyze(TenonSqlParser.AnalyzeContext context) {
        return new Statement.Analyze(new FromAstBuilder(queries, false).visit(context.source()));
    }

    @Override
    public Statement visitShowTables(TenonSqlParser.ShowTablesContext context) {
        return new Statement.ShowTables(context.name() == null ? null : Tokens.name(context.name()));
    }

    @Override
    public Statement visitShowVariables(TenonSqlParser.ShowVariablesContext context) {
        return new Statement.ShowVariables(context.STRING() == null ? "%" : Tokens.unquoted(context.getStop()));
    }

    @Override
    public Statement visitShowFunctions(TenonSqlParser.ShowFunctionsContext context) {
        return new Statement.ShowFunctions(context.STRING() == null ? "%" : Tokens.unquoted(context.getStop()));
    }

    @Override
    public Statement visitShowRules(TenonSqlParser.ShowRulesContext context) {
        return new Statement.ShowRules(context.STRING() == null ? "%" : Tokens.unquoted(context.getStop()));
    }

    @Override
    public Statement visitSetVariable(TenonSqlParser.SetVariableContext context) {
        Name name = settingName(context.name(), Tokens.position(context));
        TenonSqlParser.SettingValueContext value = context.settingValue();
        if (value.getText().equalsIgnoreCase("DEFAULT")) {
            return new Statement.ResetVariable(name);
        }
        return new Statement.SetVariable(
                name, value.NUMBER() != null ? value.getText() : Tokens.unquoted(value.getStop()));
    }

    @Override
    public Statement visitResetVariable(TenonSqlParser.ResetVariableContext context) {
        return new Statement.ResetVariable(settingName(context.name(), Tokens.position(context)));
    }

    /** A missing name means the standard form, TIME ZONE. */
    private static Name settingName(TenonSqlParser.@Nullable NameContext name, Position statement) {
        return name == null ? new Name("time_zone", false, statement) : Tokens.name(name);
    }
}
