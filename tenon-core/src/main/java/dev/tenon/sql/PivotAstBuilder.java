package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds PIVOT and UNPIVOT, from the standard's form after a table or from DuckDB's, which is a query of its own. */
record PivotAstBuilder(QueryAstBuilder queries) {
    FromItem pivot(FromItem table, TenonSqlParser.PivotContext context) {
        List<FromItem.PivotKey> keys = IntStream.range(0, context.value().size())
                .mapToObj(key -> key(context.value(key), context.pivotIn(key)))
                .toList();
        return pivot(table, keys, context.pivotValues(), context.expressions(), context);
    }

    FromItem pivot(
            FromItem table,
            List<FromItem.PivotKey> keys,
            TenonSqlParser.@Nullable PivotValuesContext aggregates,
            TenonSqlParser.@Nullable ExpressionsContext groupBy,
            ParserRuleContext whole) {
        Position position = Tokens.position(whole);
        return new FromItem.Pivot(
                table,
                keys,
                aggregates == null
                        ? List.of(new SelectItem.Single(
                                new SqlExpression.FunctionCall("count", List.of(), position), null))
                        : items(aggregates.aliased()),
                groupBy == null ? null : queries.expressions().list(groupBy),
                position);
    }

    FromItem.PivotKey key(TenonSqlParser.ValueContext value, TenonSqlParser.@Nullable PivotInContext in) {
        return new FromItem.PivotKey(
                queries.expressions().visit(value),
                in == null ? List.of() : items(in.aliased()),
                in == null || in.query() == null ? null : queries.build(in.query()));
    }

    FromItem unpivot(FromItem table, TenonSqlParser.UnpivotContext context) {
        List<Name> values =
                context.name() == null ? Tokens.names(context.columnNames()) : List.of(Tokens.name(context.name()));
        return new FromItem.Unpivot(
                table,
                columns(context.unpivotItems()),
                Tokens.name(context.key),
                values,
                context.include != null,
                Tokens.position(context));
    }

    FromItem unpivot(FromItem table, TenonSqlParser.UnpivotQueryContext context) {
        Position position = Tokens.position(context);
        if (context.key != null
                && (!Tokens.name(context.nameWord).matches("name")
                        || (context.valueWord != null
                                && !Tokens.name(context.valueWord).matches("value")))) {
            throw Tokens.syntaxError(
                    "Syntax error; write INTO NAME column VALUE column", Tokens.position(context.nameWord));
        }
        List<Name> names = context.key == null
                ? List.of(new Name("name", false, position), new Name("value", false, position))
                : context.label().stream().map(Tokens::name).toList();
        return new FromItem.Unpivot(
                table, columns(context.unpivotItems()), names.get(0), names.subList(1, names.size()), false, position);
    }

    private List<SelectItem> columns(TenonSqlParser.UnpivotItemsContext context) {
        return context.aliased().isEmpty()
                ? List.of(new SelectItem.Star(
                        List.of(),
                        QueryAstBuilder.excluded(context.excludeList()),
                        List.of(),
                        List.of(),
                        Tokens.position(context)))
                : List.copyOf(items(context.aliased()));
    }

    private List<SelectItem.Single> items(List<TenonSqlParser.AliasedContext> items) {
        return items.stream()
                .map(item -> new SelectItem.Single(
                        queries.expressions().visit(item.expression()),
                        item.alias() == null ? null : Tokens.name(item.alias())))
                .toList();
    }
}
