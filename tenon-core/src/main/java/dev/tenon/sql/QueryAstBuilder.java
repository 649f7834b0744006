package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.QueryBody.SetOperator;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SourceSpans;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Query} from a parse tree. One instance serves one statement, and holds the state that all its
 * builders share.
 */
final class QueryAstBuilder extends AstBuilder<QueryBody> {
    private final DepthLimit depthLimit = new DepthLimit();
    private final List<Token> parameters;
    private final List<Token> tokens;

    private final SourceSpans spans;
    private final boolean mentionsRowId;

    QueryAstBuilder(List<Token> tokens, SourceSpans spans) {
        this.spans = spans;
        this.parameters = Tokens.parameters(tokens);
        this.tokens = tokens;
        this.mentionsRowId = tokens.stream()
                .anyMatch(
                        token -> (token.getType() == TenonSqlLexer.WORD || token.getType() == TenonSqlLexer.QUOTED_NAME)
                                && Tokens.unquoted(token).equalsIgnoreCase("rowid"));
    }

    /** Whether the statement has the word anywhere. */
    boolean mentionsRowId() {
        return mentionsRowId;
    }

    SourceSpans spans() {
        return spans;
    }

    Token tokenBefore(ParserRuleContext context) {
        return tokens.get(context.getStart().getTokenIndex() - 1);
    }

    Token tokenAfter(ParserRuleContext context) {
        return tokens.get(context.getStop().getTokenIndex() + 1);
    }

    DepthLimit depthLimit() {
        return depthLimit;
    }

    ExpressionAstBuilder expressions() {
        return new ExpressionAstBuilder(this, parameters);
    }

    Query build(TenonSqlParser.QueryContext context) {
        depthLimit.enter(context.getStart());
        depthLimit.checkChain(context.namedQuery().size(), context.getStart());
        List<Query.NamedQuery> with = context.namedQuery().stream()
                .map(named -> new Query.NamedQuery(
                        Tokens.name(named.name()),
                        Tokens.names(named.columnNames()),
                        build(named.query()),
                        context.recursive != null))
                .toList();
        QueryBody body = unions(context);
        List<SortItem> order = expressions().order(context.orderBy());
        TenonSqlParser.RowLimitContext rows = context.rowLimit();
        SqlExpression offset = rows == null ? null : offset(rows);
        SqlExpression limit = rows == null || rows.limit() == null ? null : limit(rows.limit());
        depthLimit.leave();
        return spans.put(new Query(with, body, order, offset, limit, Tokens.position(context)), context);
    }

    private @Nullable SqlExpression offset(TenonSqlParser.RowLimitContext context) {
        TenonSqlParser.ValueContext skip = context.limit() == null ? null : context.limit().skip;
        if (context.offset() == null) {
            return expressions().optional(skip);
        }
        if (skip != null) {
            throw Tokens.syntaxError("LIMIT a, b already has an offset", Tokens.position(context.offset()));
        }
        return expressions().visit(context.offset().value());
    }

    private @Nullable SqlExpression limit(TenonSqlParser.LimitContext context) {
        return context.fetch != null && context.count == null
                ? new SqlExpression.NumberLiteral("1", Tokens.position(context))
                : expressions().optional(context.count);
    }

    /** Consecutive unions of the same kind become one node, so that thousands of them do not make a deep tree. */
    private QueryBody unions(TenonSqlParser.QueryContext context) {
        List<TenonSqlParser.IntersectionContext> operands = context.intersection();
        List<TenonSqlParser.UnionOperatorContext> operators = context.unionOperator();
        QueryBody body = intersections(operands.get(0));
        int next = 0;
        for (int levels = 1; next < operators.size(); levels++) {
            TenonSqlParser.UnionOperatorContext operator = operators.get(next);
            depthLimit.checkChain(levels, operator.getStart());
            List<QueryBody> inputs = new ArrayList<>(List.of(body));
            do {
                inputs.add(intersections(operands.get(++next)));
            } while (next < operators.size() && areLikeUnions(operator, operators.get(next)));
            SetOperator kind = switch (Tokens.keywords(operator).get(0)) {
                case "UNION" -> SetOperator.UNION;
                case "EXCEPT", "MINUS" -> SetOperator.EXCEPT;
                default -> throw unhandled(operator);
            };
            body = new QueryBody.SetOperation(
                    kind, operator.all != null, isByName(operator), List.copyOf(inputs), Tokens.position(operator));
        }
        return body;
    }

    private static boolean areLikeUnions(
            TenonSqlParser.UnionOperatorContext one, TenonSqlParser.UnionOperatorContext other) {
        return one.union != null
                && other.union != null
                && (one.all == null) == (other.all == null)
                && isByName(one) == isByName(other);
    }

    private static boolean isByName(TenonSqlParser.UnionOperatorContext operator) {
        if (operator.byName != null
                && (operator.union == null || !Tokens.name(operator.byName).matches("name"))) {
            throw Tokens.syntaxError("Only UNION takes BY, as in UNION ALL BY NAME", Tokens.position(operator.byName));
        }
        return operator.byName != null;
    }

    private QueryBody intersections(TenonSqlParser.IntersectionContext context) {
        List<TenonSqlParser.QueryPrimaryContext> operands = context.queryPrimary();
        depthLimit.checkChain(operands.size() - 1, context.getStart());
        QueryBody body = visit(operands.get(0));
        for (int i = 1; i < operands.size(); i++) {
            TenonSqlParser.IntersectOperatorContext operator = context.intersectOperator(i - 1);
            body = new QueryBody.SetOperation(
                    SetOperator.INTERSECT,
                    operator.all != null,
                    false,
                    List.of(body, visit(operands.get(i))),
                    Tokens.position(operator));
        }
        return body;
    }

    @Override
    public QueryBody visitSelect(TenonSqlParser.SelectContext context) {
        Position position = Tokens.position(context);
        ExpressionAstBuilder expressions = expressions();
        List<SelectItem> items = context.selectItems() == null
                ? List.of(new SelectItem.Star(position))
                : context.selectItems().selectItem().stream()
                        .map(new SelectItemBuilder()::visit)
                        .toList();
        List<QueryBody.NamedWindow> windows = context.namedWindow().stream()
                .map(named -> new QueryBody.NamedWindow(
                        Tokens.name(named.name()), new WindowAstBuilder(expressions).build(named.window())))
                .toList();
        List<Hint> hints = hintsOf(context);
        boolean straight = context.straight != null || hints.stream().anyMatch(Hint::fixesOrder);
        QueryBody select = new QueryBody.Select(
                hints,
                context.distinct != null && context.distinctOn == null,
                expressions.list(context.distinctOn),
                items,
                from(context, straight),
                expressions.optional(context.where),
                context.groupBy() == null ? null : new GroupingAstBuilder(this).build(context.groupBy()),
                context.allKeys != null,
                expressions.optional(context.having),
                windows,
                expressions.optional(context.qualify),
                expressions.list(context.distributeBy),
                position);
        return context.from() == null ? select : spans.put(select, context.from());
    }

    private @Nullable FromItem from(TenonSqlParser.SelectContext context, boolean straight) {
        if (context.from() == null && context.sample() != null) {
            throw Tokens.syntaxError("USING SAMPLE needs a FROM clause", Tokens.position(context.sample()));
        }
        return context.from() == null
                ? null
                : FromAstBuilder.sampled(new FromAstBuilder(this, straight).visit(context.from()), context.sample());
    }

    @Override
    public QueryBody visitPivotQuery(TenonSqlParser.PivotQueryContext context) {
        FromItem table = new FromAstBuilder(this, false).visit(context.tablePrimary());
        PivotAstBuilder pivots = new PivotAstBuilder(this);
        List<FromItem.PivotKey> keys = context.pivotKey().stream()
                .map(key -> pivots.key(key.value(), key.pivotIn()))
                .toList();
        return QueryBody.Select.all(
                pivots.pivot(table, keys, context.pivotValues(), context.expressions(), context),
                Tokens.position(context));
    }

    @Override
    public QueryBody visitUnpivotQuery(TenonSqlParser.UnpivotQueryContext context) {
        FromItem table = new FromAstBuilder(this, false).visit(context.tablePrimary());
        return QueryBody.Select.all(new PivotAstBuilder(this).unpivot(table, context), Tokens.position(context));
    }

    @Override
    public QueryBody visitSummarize(TenonSqlParser.SummarizeContext context) {
        Position position = Tokens.position(context);
        FromItem table = context.query() == null
                ? new FromAstBuilder(this, false).visit(context.source())
                : new FromItem.Derived(build(context.query()), false, position);
        return QueryBody.Select.all(new FromItem.Summary(table, position), position);
    }

    static List<SqlExpression.ColumnReference> excluded(TenonSqlParser.@Nullable ExcludeListContext context) {
        return context == null
                ? List.of()
                : context.qualifiedName().stream()
                        .map(name -> new SqlExpression.ColumnReference(Tokens.parts(name)))
                        .toList();
    }

    /** The hints between SELECT and its first item. */
    private List<Hint> hintsOf(TenonSqlParser.SelectContext context) {
        int last = context.selectItems() == null || context.getStart().getType() == TenonSqlLexer.FROM
                ? 0
                : context.selectItems().getStart().getTokenIndex();
        return IntStream.rangeClosed(context.getStart().getTokenIndex() + 1, last)
                .mapToObj(index -> HintAstBuilder.before(tokens, index, SourceSpans.DISABLED))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public QueryBody visitValues(TenonSqlParser.ValuesContext context) {
        return values(context.valuesRow(), Tokens.position(context));
    }

    QueryBody values(List<TenonSqlParser.ValuesRowContext> rows, Position position) {
        ExpressionAstBuilder expressions = expressions();
        return new QueryBody.Values(
                rows.stream()
                        .map(row -> new SqlExpression.Row(expressions.list(row.expressions()), Tokens.position(row)))
                        .toList(),
                position);
    }

    /** Parentheses around a bare body are dropped, so an ORDER BY after them still sees its tables. */
    @Override
    public QueryBody visitNestedQuery(TenonSqlParser.NestedQueryContext context) {
        Query query = build(context.query());
        return query.isBare() ? query.body() : query;
    }

    /** Builds the items of a select list. */
    final class SelectItemBuilder extends AstBuilder<SelectItem> {
        @Override
        public SelectItem visitSingleColumn(TenonSqlParser.SingleColumnContext context) {
            Name alias = context.alias() == null ? null : Tokens.name(context.alias());
            return new SelectItem.Single(expressions().visit(context.expression()), alias);
        }

        @Override
        public SelectItem visitAllColumns(TenonSqlParser.AllColumnsContext context) {
            return new SelectItem.Star(
                    context.qualifiedName() == null ? List.of() : Tokens.parts(context.qualifiedName()),
                    excluded(context.excludeList()),
                    context.replaceList() == null
                            ? List.of()
                            : items(context.replaceList().replacement()),
                    context.renameList() == null
                            ? List.of()
                            : items(context.renameList().replacement()),
                    Tokens.position(context));
        }

        private List<SelectItem.Single> items(List<TenonSqlParser.ReplacementContext> replacements) {
            return replacements.stream()
                    .map(each ->
                            new SelectItem.Single(expressions().visit(each.expression()), Tokens.name(each.label())))
                    .toList();
        }
    }
}
