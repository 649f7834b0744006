package dev.tenon.sql;

import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.GroupingElement;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;

/** Builds the {@link GroupingElement}s of a GROUP BY, in standard, MySQL or Hive syntax. */
final class GroupingAstBuilder extends AstBuilder<GroupingElement> {
    private final ExpressionAstBuilder expressions;
    private final DepthLimit depthLimit;

    GroupingAstBuilder(QueryAstBuilder queries) {
        this.expressions = queries.expressions();
        this.depthLimit = queries.depthLimit();
    }

    List<GroupingElement> build(TenonSqlParser.GroupByContext context) {
        List<GroupingElement> elements = elements(context.groupingElements());
        if (context.rollup == null && context.cube == null && context.groupingSets() == null) {
            return elements;
        }
        if (!elements.stream().allMatch(GroupingElement.Keys.class::isInstance)) {
            throw Tokens.syntaxError(
                    "Only plain keys can come before WITH ROLLUP, WITH CUBE or GROUPING SETS",
                    Tokens.position(context));
        }
        List<GroupingElement.Keys> parts =
                elements.stream().map(GroupingElement.Keys.class::cast).toList();
        if (context.groupingSets() != null) {
            // In Hive's form, the first list only declares the keys of the sets.
            return List.of(sets(context.groupingSets()));
        }
        return List.of(context.rollup != null ? new GroupingElement.Rollup(parts) : new GroupingElement.Cube(parts));
    }

    private List<GroupingElement> elements(TenonSqlParser.GroupingElementsContext context) {
        return context.groupingElement().stream().map(this::visit).toList();
    }

    private GroupingElement sets(TenonSqlParser.GroupingSetsContext context) {
        depthLimit.enter(context.getStart());
        List<GroupingElement> elements = elements(context.groupingElements());
        depthLimit.leave();
        return new GroupingElement.Sets(elements);
    }

    @Override
    public GroupingElement visitEmptyGrouping(TenonSqlParser.EmptyGroupingContext context) {
        return new GroupingElement.Keys(List.of());
    }

    @Override
    public GroupingElement visitSetsGrouping(TenonSqlParser.SetsGroupingContext context) {
        return sets(context.groupingSets());
    }

    @Override
    public GroupingElement visitExpressionGrouping(TenonSqlParser.ExpressionGroupingContext context) {
        SqlExpression expression = expressions.visit(context.expression());
        if (expression instanceof SqlExpression.FunctionCall call
                && call.isPlain()
                && !call.arguments().isEmpty()) {
            List<GroupingElement.Keys> parts =
                    call.arguments().stream().map(GroupingAstBuilder::keys).toList();
            if (call.name().matches("rollup")) {
                return new GroupingElement.Rollup(parts);
            } else if (call.name().matches("cube")) {
                return new GroupingElement.Cube(parts);
            }
        }
        return keys(expression);
    }

    private static GroupingElement.Keys keys(SqlExpression expression) {
        return new GroupingElement.Keys(
                expression instanceof SqlExpression.Row row ? row.fields() : List.of(expression));
    }
}
