package dev.tenon.sql;

import dev.tenon.sql.generated.TenonSqlBaseVisitor;
import dev.tenon.sql.generated.TenonSqlParser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@link StatementReader} for the statements that change a table that exists. */
abstract class ChangeReader extends TenonSqlBaseVisitor<Statement> {
    final QueryReader queries;

    ChangeReader(QueryReader queries) {
        this.queries = queries;
    }

    @Override
    public Statement visitInsert(TenonSqlParser.InsertContext context) {
        Statement.Overwrite replaced = context.filled == null ? Statement.Overwrite.NAMED : Statement.Overwrite.FILLED;
        return new Statement.Insert(
                Tokens.parts(context.qualifiedName()),
                Tokens.partitions(context.partitionNames()),
                context.overwrite == null ? Statement.Overwrite.NOTHING : replaced,
                Tokens.names(context.columnNames()),
                queries.read(context.query()));
    }

    @Override
    public Statement visitUpdate(TenonSqlParser.UpdateContext context) {
        List<Statement.Assignment> assignments = context.assignment().stream()
                .map(assignment -> new Statement.Assignment(
                        new Term.ColumnName(Tokens.parts(assignment.qualifiedName())),
                        queries.terms().visit(assignment.expression())))
                .toList();
        return new Statement.Update(
                tables(
                        context.joinedTables(),
                        context.from() == null ? null : context.from().joinedTables()),
                assignments,
                where(context.expression()));
    }

    @Override
    public Statement visitDelete(TenonSqlParser.DeleteContext context) {
        return new Statement.Delete(
                context.name() == null ? null : Tokens.name(context.name()),
                tables(context.from().joinedTables(), context.joinedTables()),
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
                        DefinitionReader.key(kind, context.name(), context.indexKey()), context.ifNotExists() != null));
    }

    @Override
    public Statement visitDropIndex(TenonSqlParser.DropIndexContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.DropIndex(Tokens.name(context.name()), context.ifExists() != null));
    }

    @Override
    public Statement visitAddColumn(TenonSqlParser.AddColumnContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.AddColumn(
                        new DefinitionReader(queries).addedColumn(context.columnDefinition()),
                        context.ifNotExists() != null));
    }

    @Override
    public Statement visitAddPartition(TenonSqlParser.AddPartitionContext context) {
        return alter(
                context.qualifiedName(),
                new Alteration.AddPartition(
                        new DefinitionReader(queries).partition(context.partition()), context.ifNotExists() != null));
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
                new Alteration.SetProperties(DefinitionReader.properties(context.properties())));
    }

    private static Statement alter(TenonSqlParser.@Nullable QualifiedNameContext table, Alteration alteration) {
        return new Statement.Alter(table == null ? List.of() : Tokens.parts(table), alteration);
    }

    private FromItem tables(
            TenonSqlParser.JoinedTablesContext first, TenonSqlParser.@Nullable JoinedTablesContext more) {
        FromReader reader = new FromReader(queries, false);
        FromItem tables = reader.visit(first);
        return more == null ? tables : FromItem.Join.product(tables, reader.visit(more), false, Tokens.position(more));
    }

    private @Nullable Term where(TenonSqlParser.@Nullable ExpressionContext condition) {
        return condition == null ? null : queries.terms().visit(condition);
    }
}
