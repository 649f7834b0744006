package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.function.json.JsonFunctions;
import dev.tenon.function.nested.ListSearchFunctions;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The part of {@link ExpressionAstBuilder} for lists, structs, maps, JSON and lambdas. */
abstract class NestedAstBuilder extends AstBuilder<SqlExpression> {
    abstract List<SqlExpression> list(TenonSqlParser.@Nullable ExpressionsContext context);

    abstract SqlExpression.Subquery subquery(TenonSqlParser.QueryContext context);

    @Nullable
    SqlExpression optional(@Nullable ParserRuleContext context) {
        return context == null ? null : visit(context);
    }

    @Override
    public SqlExpression visitList(TenonSqlParser.ListContext context) {
        return visit(context.listLiteral());
    }

    /** {@code [f(x) FOR x IN list IF c]} is a filter and then a transformation. */
    @Override
    public SqlExpression visitListLiteral(TenonSqlParser.ListLiteralContext context) {
        Position position = Tokens.position(context);
        List<SqlExpression> elements = list(context.expressions());
        if (context.list == null) {
            return new SqlExpression.ListLiteral(elements, position);
        }
        List<Name> parameters = context.name().stream().map(Tokens::name).toList();
        if (elements.size() > 1) {
            throw Tokens.syntaxError("A list comprehension has one expression before FOR", position);
        } else if (context.condition != null && parameters.size() > 1) {
            throw TenonException.unsupported("A list comprehension with both a position and IF")
                    .at(position);
        }
        SqlExpression source = visit(context.list);
        if (context.condition != null) {
            source = new SqlExpression.FunctionCall(
                    "list_filter",
                    List.of(source, new SqlExpression.Lambda(parameters, visit(context.condition), position)),
                    position);
        }
        return new SqlExpression.FunctionCall(
                "list_transform",
                List.of(source, new SqlExpression.Lambda(parameters, elements.get(0), position)),
                position);
    }

    @Override
    public SqlExpression visitStruct(TenonSqlParser.StructContext context) {
        List<Argument> entries = context.structEntry().stream()
                .map(entry -> new Argument(Tokens.name(entry.getStart()), visit(entry.expression())))
                .toList();
        return new SqlExpression.StructLiteral(entries, Tokens.position(context));
    }

    @Override
    public SqlExpression visitMap(TenonSqlParser.MapContext context) {
        Position position = Tokens.position(context);
        List<SqlExpression> keysAndValues = IntStream.of(0, 1)
                .<SqlExpression>mapToObj(side -> new SqlExpression.ListLiteral(
                        context.mapEntry().stream()
                                .map(entry -> visit(entry.expression(side)))
                                .toList(),
                        position))
                .toList();
        return new SqlExpression.FunctionCall("map", keysAndValues, position);
    }

    @Override
    public SqlExpression visitArraySubquery(TenonSqlParser.ArraySubqueryContext context) {
        return new SqlExpression.ArraySubquery(subquery(context.query()), Tokens.position(context));
    }

    @Override
    public SqlExpression visitSubscript(TenonSqlParser.SubscriptContext context) {
        return new SqlExpression.Subscript(
                visit(context.value()), visit(context.expression()), Tokens.position(context.operator));
    }

    @Override
    public SqlExpression visitSlice(TenonSqlParser.SliceContext context) {
        return new SqlExpression.Slice(
                visit(context.value()),
                optional(context.first),
                optional(context.last),
                optional(context.step),
                Tokens.position(context.operator));
    }

    @Override
    public SqlExpression visitField(TenonSqlParser.FieldContext context) {
        return new SqlExpression.FieldAccess(visit(context.value()), Tokens.name(context.label()));
    }

    @Override
    public SqlExpression visitJsonArrow(TenonSqlParser.JsonArrowContext context) {
        Position position = Tokens.position(context.operator);
        SqlExpression document = visit(context.value());
        SqlExpression path = visit(context.primary());
        return new SqlExpression.FunctionCall(
                context.operator.getText().equals("->") ? JsonFunctions.EXTRACT : JsonFunctions.EXTRACT_STRING,
                List.of(
                        document,
                        context.minus == null ? path : new SqlExpression.OperatorCall("-", List.of(path), position)),
                position);
    }

    @Override
    public SqlExpression visitInList(TenonSqlParser.InListContext context) {
        Position position = Tokens.position(context.operator);
        SqlExpression value = visit(context.predicate());
        SqlExpression list = context.listLiteral() == null
                ? new SqlExpression.ColumnReference(Tokens.parts(context.qualifiedName()))
                : visit(context.listLiteral());
        SqlExpression test =
                new SqlExpression.FunctionCall(ListSearchFunctions.CONTAINS, List.of(list, value), position);
        return context.not == null ? test : new SqlExpression.Negation(test, position);
    }

    @Override
    public SqlExpression visitLambda(TenonSqlParser.LambdaContext context) {
        List<Name> parameters = context.columnNames() == null
                ? context.name().stream().map(Tokens::name).toList()
                : Tokens.names(context.columnNames());
        return new SqlExpression.Lambda(parameters, visit(context.expression()), Tokens.position(context));
    }

    @Override
    public SqlExpression visitNamedArgument(TenonSqlParser.NamedArgumentContext context) {
        return new SqlExpression.NamedArgument(Tokens.name(context.name()), visit(context.expression()));
    }
}
