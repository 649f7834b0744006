package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.sql.tree.TableClauses;
import dev.tenon.sql.tree.TableClauses.KeyKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Builds the columns and clauses of one CREATE TABLE or ALTER TABLE. Visiting a table clause records it in this
 * builder.
 */
final class DefinitionAstBuilder extends AstBuilder<@Nullable Void> {
    /** The accepted values of ENGINE: those that store rows in the database itself, as Tenon does. */
    private static final Set<String> ENGINES = Set.of("olap", "innodb", "myisam");

    private final QueryAstBuilder queries;
    private final List<TableClauses.Key> keys = new ArrayList<>();
    private final List<TableClauses.Property> properties = new ArrayList<>();
    private TableClauses.@Nullable PartitionBy partitionBy;
    private TableClauses.@Nullable DistributedBy distributedBy;
    private String comment = "";

    DefinitionAstBuilder(QueryAstBuilder queries) {
        this.queries = queries;
    }

    Statement createTable(Statement.Creation creation, TenonSqlParser.CreateTableContext context) {
        List<Statement.ColumnDefinition> columns = new ArrayList<>();
        for (TenonSqlParser.TableElementContext element : context.tableElement()) {
            if (element.columnDefinition() != null) {
                columns.add(column(element.columnDefinition()));
            } else if (element.tableKey() != null) {
                keys.add(key(element.tableKey()));
            } else {
                throw unhandled(element);
            }
        }
        Set<Class<?>> seen = new HashSet<>();
        for (TenonSqlParser.TableClauseContext clause : context.tableClause()) {
            if (!seen.add(clause.getClass())) {
                throw Tokens.syntaxError("The table has a clause like this one already", Tokens.position(clause));
            }
            visit(clause);
        }
        if (columns.isEmpty() && context.query() == null) {
            throw Tokens.syntaxError("A table needs at least one column", Tokens.position(context.qualifiedName()));
        }
        return new Statement.CreateTable(
                creation,
                columns,
                new TableClauses(keys, partitionBy, distributedBy, properties, comment),
                context.query() == null ? null : queries.build(context.query()));
    }

    Statement.ColumnDefinition addedColumn(TenonSqlParser.ColumnDefinitionContext context) {
        Statement.ColumnDefinition column = column(context);
        if (!keys.isEmpty()) {
            throw TenonException.unsupported("Adding a column that is a key")
                    .at(column.name().position());
        }
        return column;
    }

    static TableClauses.Key key(TenonSqlParser.TableKeyContext context) {
        KeyKind kind =
                context.primaryKey != null ? KeyKind.PRIMARY : context.unique != null ? KeyKind.UNIQUE : KeyKind.PLAIN;
        return key(kind, context.index != null ? context.index : context.constraint, context.indexKey());
    }

    static TableClauses.Key key(
            KeyKind kind, TenonSqlParser.@Nullable NameContext name, TenonSqlParser.IndexKeyContext context) {
        for (Name method : context.name().stream().map(Tokens::name).toList()) {
            if (!method.matches("btree")) {
                throw TenonException.unsupported("An index USING " + method.text())
                        .at(method.position());
            }
        }
        return new TableClauses.Key(
                kind,
                name == null ? null : Tokens.name(name),
                context.indexColumn().stream()
                        .map(column -> Tokens.name(column.name()))
                        .toList());
    }

    TableClauses.PartitionValues partition(TenonSqlParser.PartitionContext context) {
        Name name = Tokens.name(context.name(0));
        List<TableClauses.Property> own = context.properties() == null ? List.of() : properties(context.properties());
        if (!context.listPartitionKey().isEmpty()) {
            List<List<SqlExpression>> listed = context.listPartitionKey().stream()
                    .map(key ->
                            key.valuesRow() != null ? constants(key.valuesRow()) : List.of(constant(key.expression())))
                    .toList();
            return new TableClauses.PartitionValues(name, null, null, listed, own);
        }
        List<SqlExpression> upper = context.upper != null
                ? constants(context.upper)
                : List.of(new SqlExpression.ColumnReference(List.of(Tokens.name(context.name(1)))));
        return new TableClauses.PartitionValues(
                name, context.lower == null ? null : constants(context.lower), upper, List.of(), own);
    }

    static List<TableClauses.Property> properties(TenonSqlParser.PropertiesContext context) {
        return context.property().stream()
                .map(property -> new TableClauses.Property(Tokens.name(property.key), text(property)))
                .toList();
    }

    private Statement.ColumnDefinition column(TenonSqlParser.ColumnDefinitionContext context) {
        Name name = Tokens.name(context.name());
        boolean nullable = true;
        SqlExpression defaultValue = null;
        String columnComment = "";
        for (TenonSqlParser.ColumnOptionContext option : context.columnOption()) {
            switch (String.join(" ", Tokens.keywords(option))) {
                case "NULL" -> {}
                case "NOT NULL" -> nullable = false;
                case "PRIMARY KEY" -> keys.add(new TableClauses.Key(KeyKind.PRIMARY, null, List.of(name)));
                case "UNIQUE", "UNIQUE KEY" -> keys.add(new TableClauses.Key(KeyKind.UNIQUE, null, List.of(name)));
                case "DEFAULT" -> defaultValue = constant(option.value());
                case "COMMENT" -> columnComment = text(option);
                default -> throw unhandled(option);
            }
        }
        return new Statement.ColumnDefinition(
                name, TypeNames.resolve(context.type()), nullable, defaultValue, columnComment);
    }

    @Override
    public @Nullable Void visitEngineClause(TenonSqlParser.EngineClauseContext context) {
        Name name = Tokens.name(context.name());
        if (!ENGINES.contains(name.lowerCase())) {
            throw TenonException.unsupported("ENGINE = " + name.text()).at(name.position());
        }
        return null;
    }

    @Override
    public @Nullable Void visitKeyClause(TenonSqlParser.KeyClauseContext context) {
        keys.add(new TableClauses.Key(keyModel(context), null, Tokens.names(context.columnNames())));
        return null;
    }

    @Override
    public @Nullable Void visitCommentClause(TenonSqlParser.CommentClauseContext context) {
        comment = text(context);
        return null;
    }

    @Override
    public @Nullable Void visitPartitionClause(TenonSqlParser.PartitionClauseContext context) {
        partitionBy = new TableClauses.PartitionBy(
                context.list != null,
                Tokens.names(context.columnNames()),
                context.partition().stream().map(this::partition).toList());
        return null;
    }

    @Override
    public @Nullable Void visitBucketClause(TenonSqlParser.BucketClauseContext context) {
        SqlExpression count = context.NUMBER() == null
                ? null
                : new SqlExpression.NumberLiteral(
                        context.NUMBER().getText().replace("_", ""), Tokens.position(context.getStop()));
        distributedBy =
                new TableClauses.DistributedBy(Tokens.names(context.columnNames()), count, Tokens.position(context));
        return null;
    }

    @Override
    public @Nullable Void visitPropertiesClause(TenonSqlParser.PropertiesClauseContext context) {
        properties.addAll(properties(context.properties()));
        return null;
    }

    private static KeyKind keyModel(TenonSqlParser.KeyClauseContext key) {
        String model = key.model.getText().toUpperCase(Locale.ROOT);
        if (model.equals("UNIQUE") || model.equals("AGGREGATE")) {
            throw new TenonException(
                    ErrorCode.UNSUPPORTED,
                    "The " + model
                            + " KEY model, which merges rows with one key, is not supported; PRIMARY KEY refuses them, and DUPLICATE KEY keeps them",
                    Tokens.position(key));
        }
        return KeyKind.valueOf(model);
    }

    private List<SqlExpression> constants(TenonSqlParser.ValuesRowContext row) {
        return row.expressions().expression().stream().map(this::constant).toList();
    }

    private SqlExpression constant(ParserRuleContext context) {
        return context.getText().equals("\"\"")
                ? new SqlExpression.StringLiteral("", Tokens.position(context))
                : unquoted(queries.expressions().visit(context));
    }

    /** A column reference makes no sense in a table definition, so a double-quoted name is a string, as in Doris. */
    private static SqlExpression unquoted(SqlExpression expression) {
        return expression instanceof SqlExpression.ColumnReference name
                        && name.qualifier().isEmpty()
                        && name.column().quoted()
                ? new SqlExpression.StringLiteral(name.column().text(), name.position())
                : expression;
    }

    private static String text(ParserRuleContext context) {
        return Tokens.unquoted(context.getStop());
    }
}
