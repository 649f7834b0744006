package dev.tenon.sql;

import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Alteration;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.sql.tree.TableClauses;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link StatementAstBuilder} for statements that change an existing table: DML, ALTER TABLE and indexes.
 */
abstract class TableChangeAstBuilder extends AstBuilder<Statement> {
    final QueryAstBuilder queries;

    TableChangeAstBuilder(QueryAstBuilder queries) {
        this.queries = queries;
    }

    @Override
    public Statement visitInsert(TenonSqlParser.InsertContext context) {
        Statement.Overwrite replaced =
                context.dynamic == null ? Statement.Overwrite.STATIC : Statement.Overwrite.DYNAMIC;
        boolean byName =
                context.matching != null && Tokens.name(context.matching).matches("name");
        if (context.matching != null
                && !byName
                && !Tokens.name(context.matching).matches("position")) {
            throw Tokens.syntaxError(
                    "INSERT matches columns BY NAME or BY POSITION", Tokens.position(context.matching));
        }
        return new Statement.Insert(
                Tokens.parts(context.qualifiedName()),
                Tokens.partitions(context.partitionNames()),
                context.overwrite == null ? Statement.Overwrite.NONE : replaced,
                Tokens.names(context.columnNames()),
                byName,
                queries.build(context.query()));
    }

    @Override
    public Statement visitUpdate(TenonSqlParser.UpdateContext context) {
        return new Statement.Update(
                tables(context.joinedTables()),
                context.from() == null ? null : tables(context.from().joinedTables()),
                context.assignment().stream().flatMap(this::assignments).toList(),
                where(context.expression()));
    }

    @Override
    public Statement visitDelete(TenonSqlParser.DeleteContext context) {
        return new Statement.Delete(
                context.qualifiedName() == null ? List.of() : Tokens.parts(context.qualifiedName()),
                tables(context.from().joinedTables()),
                context.joinedTables() == null ? null : tables(context.joinedTables()),
                where(context.expression()));
    }

    @Override
    public Statement visitTruncate(TenonSqlParser.TruncateContext context) {
        return new Statement.Truncate(
                Tokens.parts(context.qualifiedName()), Tokens.partitions(context.partitionNames()));
    }

    @Override
    public Statement visitCreateIndex(TenonSqlParser.CreateIndexContext context) {
        TableClauses.KeyKind kind = context.unique == null ? TableClauses.KeyKind.PLAIN : TableClauses.KeyKind.UNIQUE;
        return alter(
                context.qualifiedName(),
                new Alteration.AddIndex(
                        DefinitionAstBuilder.key(kind, context.name(), context.indexKey()),
                        context.ifNotExists() != null));
    }

    @Override
    public Statement visitDropIndex(TenonSqlParser.DropIndexContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.DropIndex(Tokens.name(context.name()), context.ifExists() != null));
    }

    @Override
    public Statement visitAddKey(TenonSqlParser.AddKeyContext context) {
        if (context.tableKey().primaryKey != null) {
            throw TenonException.unsupported("ADD PRIMARY KEY").at(Tokens.position(context.tableKey()));
        }
        return alter(
                context.qualifiedName(), new Alteration.AddIndex(DefinitionAstBuilder.key(context.tableKey()), false));
    }

    @Override
    public Statement visitDropKey(TenonSqlParser.DropKeyContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.DropIndex(Tokens.name(context.name()), context.ifExists() != null));
    }

    @Override
    public Statement visitAddColumn(TenonSqlParser.AddColumnContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.AddColumn(
                        new DefinitionAstBuilder(queries).addedColumn(context.columnDefinition()),
                        context.ifNotExists() != null));
    }

    @Override
    public Statement visitAddPartition(TenonSqlParser.AddPartitionContext context) {
        if (context.tableClause() != null) {
            throw TenonException.unsupported("A partition with buckets or other clauses of its own")
                    .at(Tokens.position(context.tableClause()));
        }
        return alter(
                context.qualifiedName(),
                new Alteration.AddPartition(
                        new DefinitionAstBuilder(queries).partition(context.partition()),
                        context.ifNotExists() != null));
    }

    @Override
    public Statement visitDropPartition(TenonSqlParser.DropPartitionContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.DropPartition(Tokens.name(context.name()), context.ifExists() != null));
    }

    @Override
    public Statement visitSetProperties(TenonSqlParser.SetPropertiesContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.SetProperties(DefinitionAstBuilder.properties(context.properties())));
    }

    private static Statement alter(TenonSqlParser.@Nullable QualifiedNameContext table, Alteration alteration) {
        return new Statement.Alter(table == null ? List.of() : Tokens.parts(table), alteration);
    }

    private Stream<Statement.Assignment> assignments(TenonSqlParser.AssignmentContext context) {
        if (context.qualifiedName() != null) {
            return Stream.of(assignment(Tokens.parts(context.qualifiedName()), context.expression()));
        } else if (context.query() != null) {
            throw TenonException.unsupported("SET (columns) = (query)").at(Tokens.position(context));
        } else if (context.valuesRow() == null) {
            throw unhandled(context);
        }
        List<Name> columns = Tokens.names(context.columnNames());
        List<TenonSqlParser.ExpressionContext> values =
                context.valuesRow().expressions().expression();
        if (values.size() != columns.size()) {
            throw Tokens.syntaxError("SET needs as many values as columns", Tokens.position(context.valuesRow()));
        }
        return IntStream.range(0, columns.size())
                .mapToObj(index -> assignment(List.of(columns.get(index)), values.get(index)));
    }

    private Statement.Assignment assignment(List<Name> column, TenonSqlParser.ExpressionContext value) {
        return new Statement.Assignment(
                new SqlExpression.ColumnReference(column), queries.expressions().visit(value));
    }

    private FromItem tables(TenonSqlParser.JoinedTablesContext context) {
        return new FromAstBuilder(queries, false).visit(context);
    }

    private @Nullable SqlExpression where(TenonSqlParser.@Nullable ExpressionContext condition) {
        return condition == null ? null : queries.expressions().visit(condition);
    }
}
