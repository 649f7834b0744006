package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.WindowSpecification;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Builds a {@link SqlExpression} from a parse tree. Special forms such as EXTRACT become plain function calls. */
final class ExpressionAstBuilder extends NestedAstBuilder {
    private final QueryAstBuilder queries;
    private final List<Token> parameters;

    ExpressionAstBuilder(QueryAstBuilder queries, List<Token> parameters) {
        this.queries = queries;
        this.parameters = parameters;
    }

    @Override
    public SqlExpression visit(ParseTree tree) {
        ParseTree node = tree;
        while (node.getChildCount() == 1 && isWrapper(node)) {
            node = node.getChild(0);
        }
        queries.depthLimit().enter(((ParserRuleContext) node).getStart());
        SqlExpression expression = queries.spans().put(node.accept(this), (ParserRuleContext) node);
        queries.depthLimit().leave();
        return expression;
    }

    /** Whether the rule exists only for operator precedence, so that a node of it with one child can be skipped. */
    private static boolean isWrapper(ParseTree node) {
        return node instanceof TenonSqlParser.ExpressionContext
                || node instanceof TenonSqlParser.ConjunctionContext
                || node instanceof TenonSqlParser.PlainValueContext
                || node instanceof TenonSqlParser.PlainArgumentContext
                || node instanceof TenonSqlParser.PlainPrimaryContext;
    }

    @Override
    List<SqlExpression> list(TenonSqlParser.@Nullable ExpressionsContext context) {
        return context == null ? List.of() : visitAll(context.expression());
    }

    private List<SqlExpression> visitAll(List<? extends ParserRuleContext> contexts) {
        List<SqlExpression> expressions = new ArrayList<>();
        for (ParserRuleContext context : contexts) {
            expressions.add(visit(context));
        }
        return Collections.unmodifiableList(expressions);
    }

    List<SortItem> order(TenonSqlParser.@Nullable OrderByContext context) {
        return context == null
                ? List.of()
                : context.sortItem().stream()
                        .map(item -> new SortItem(
                                item.expression() == null
                                        ? new SqlExpression.AllColumns(Tokens.position(item))
                                        : visit(item.expression()),
                                item.descending != null,
                                item.nullsFirst != null))
                        .toList();
    }

    @Override
    public SqlExpression visitExpression(TenonSqlParser.ExpressionContext context) {
        return new SqlExpression.Disjunction(visitAll(context.conjunction()), Tokens.position(context));
    }

    @Override
    public SqlExpression visitConjunction(TenonSqlParser.ConjunctionContext context) {
        return new SqlExpression.Conjunction(visitAll(context.predicate()), Tokens.position(context));
    }

    @Override
    public SqlExpression visitNot(TenonSqlParser.NotContext context) {
        return new SqlExpression.Negation(visit(context.predicate()), Tokens.position(context));
    }

    private static SqlExpression negatedBy(@Nullable Token not, SqlExpression expression) {
        return not == null ? expression : new SqlExpression.Negation(expression, expression.position());
    }

    @Override
    public SqlExpression visitBetween(TenonSqlParser.BetweenContext context) {
        Position position = Tokens.position(context.operator);
        return negatedBy(
                context.not,
                new SqlExpression.Between(
                        visit(context.predicate()), visit(context.low), visit(context.high), position));
    }

    @Override
    public SqlExpression visitIn(TenonSqlParser.InContext context) {
        SqlExpression operand = visit(context.predicate());
        Position position = Tokens.position(context.operator);
        return negatedBy(
                context.not,
                context.query() == null
                        ? new SqlExpression.InList(operand, list(context.expressions()), position)
                        : new SqlExpression.QuantifiedComparison(
                                operand, Operator.EQUAL, subquery(context.query()), position));
    }

    @Override
    public SqlExpression visitLike(TenonSqlParser.LikeContext context) {
        List<SqlExpression> operands = Stream.concat(
                        Stream.of(visit(context.predicate())), visitAll(context.value()).stream())
                .toList();
        return negatedBy(context.not, operation(context.operator, operands));
    }

    @Override
    public SqlExpression visitRegexp(TenonSqlParser.RegexpContext context) {
        List<SqlExpression> operands = List.of(visit(context.predicate()), visit(context.value()));
        return negatedBy(
                context.not,
                new SqlExpression.FunctionCall("regexp_matches", operands, Tokens.position(context.operator)));
    }

    private static SqlExpression operation(Token operator, List<SqlExpression> operands) {
        String symbol = operator.getText().toLowerCase(Locale.ROOT);
        Position position = Tokens.position(operator);
        return switch (symbol) {
            case "^", "**" -> new SqlExpression.FunctionCall("power", operands, position);
            case "@>" -> new SqlExpression.FunctionCall("list_has_all", operands, position);
            case "<@" ->
                new SqlExpression.FunctionCall("list_has_all", List.of(operands.get(1), operands.get(0)), position);
            default -> new SqlExpression.OperatorCall(symbol, operands, position);
        };
    }

    @Override
    public SqlExpression visitQuantified(TenonSqlParser.QuantifiedContext context) {
        Operator written = comparator(context.comparisonOperator());
        Operator operator = context.all == null ? written : written.negated();
        SqlExpression operand = visit(context.predicate());
        Position position = Tokens.position(context.comparisonOperator());
        return negatedBy(
                context.all,
                context.query() == null
                        ? new SqlExpression.ListComparison(operand, operator, visit(context.expression()), position)
                        : new SqlExpression.QuantifiedComparison(
                                operand, operator, subquery(context.query()), position));
    }

    @Override
    public SqlExpression visitComparison(TenonSqlParser.ComparisonContext context) {
        return new SqlExpression.Comparison(
                comparator(context.comparisonOperator()),
                visit(context.predicate(0)),
                visit(context.predicate(1)),
                Tokens.position(context.comparisonOperator()));
    }

    private static Operator comparator(TenonSqlParser.ComparisonOperatorContext context) {
        return switch (context.getText()) {
            case "=", "==" -> Operator.EQUAL;
            case "<" -> Operator.LESS;
            case "<=" -> Operator.LESS_OR_EQUAL;
            case ">" -> Operator.GREATER;
            case ">=" -> Operator.GREATER_OR_EQUAL;
            case "<=>" -> Operator.NOT_DISTINCT;
            case "<>", "!=" -> Operator.NOT_EQUAL;
            default -> throw unhandled(context);
        };
    }

    @Override
    public SqlExpression visitDistinctFrom(TenonSqlParser.DistinctFromContext context) {
        return new SqlExpression.Comparison(
                context.not == null ? Operator.DISTINCT : Operator.NOT_DISTINCT,
                visit(context.predicate(0)),
                visit(context.predicate(1)),
                Tokens.position(context.operator));
    }

    @Override
    public SqlExpression visitIs(TenonSqlParser.IsContext context) {
        SqlExpression operand = visit(context.predicate());
        Position position = Tokens.position(context.operator);
        return negatedBy(
                context.not,
                context.truth == null
                        ? new SqlExpression.NullTest(operand, position)
                        : new SqlExpression.BooleanTest(
                                operand, Boolean.parseBoolean(context.truth.getText()), position));
    }

    @Override
    public SqlExpression visitPostfixNull(TenonSqlParser.PostfixNullContext context) {
        return negatedBy(
                context.not,
                new SqlExpression.NullTest(visit(context.predicate()), Tokens.position(context.getStop())));
    }

    @Override
    public SqlExpression visitPostfixCast(TenonSqlParser.PostfixCastContext context) {
        return new SqlExpression.Cast(
                visit(context.value()), TypeNames.resolve(context.type()), false, Tokens.position(context.operator));
    }

    @Override
    public SqlExpression visitAtTimeZone(TenonSqlParser.AtTimeZoneContext context) {
        SqlExpression time = visit(context.value(0));
        return new SqlExpression.FunctionCall(
                "timezone", List.of(visit(context.value(1)), time), Tokens.position(context.operator));
    }

    @Override
    public SqlExpression visitSign(TenonSqlParser.SignContext context) {
        return signed(context.operator, visit(context.value()));
    }

    /** A sign is folded into a numeric literal, because the minimum of an integer type has no positive counterpart. */
    private static SqlExpression signed(Token sign, SqlExpression operand) {
        if (operand instanceof SqlExpression.NumberLiteral number
                && !number.text().startsWith("-")) {
            String prefix = sign.getText().equals("-") ? "-" : "";
            return new SqlExpression.NumberLiteral(prefix + number.text(), Tokens.position(sign));
        }
        return operation(sign, List.of(operand));
    }

    @Override
    public SqlExpression visitArithmetic(TenonSqlParser.ArithmeticContext context) {
        ForeignSyntaxCheck.checkConcatenation(context);
        return operation(context.operator, visitAll(context.value()));
    }

    @Override
    public SqlExpression visitNumber(TenonSqlParser.NumberContext context) {
        Token next = queries.tokenAfter(context);
        SqlExpression.NumberLiteral number = (SqlExpression.NumberLiteral) literalOrParameter(context.getStart());
        return next.getType() == TenonSqlParser.UNIT
                ? new SqlExpression.NumberLiteral(number.text(), next.getText(), number.position())
                : number;
    }

    @Override
    public SqlExpression visitString(TenonSqlParser.StringContext context) {
        return literalOrParameter(context.getStart());
    }

    @Override
    public SqlExpression visitParameter(TenonSqlParser.ParameterContext context) {
        return literalOrParameter(context.getStart());
    }

    SqlExpression literalOrParameter(Token token) {
        Position position = Tokens.position(token);
        return switch (token.getType()) {
            case TenonSqlParser.NUMBER ->
                new SqlExpression.NumberLiteral(token.getText().replace("_", ""), position);
            case TenonSqlParser.PARAMETER ->
                new SqlExpression.Parameter(
                        Collections.binarySearch(parameters, token, Comparator.comparingInt(Token::getStartIndex)),
                        position);
            case TenonSqlParser.STRING -> new SqlExpression.StringLiteral(Tokens.unquoted(token), position);
            default -> throw new IllegalStateException("The token at " + position + " is not a literal or a parameter");
        };
    }

    @Override
    public SqlExpression visitNull(TenonSqlParser.NullContext context) {
        return new SqlExpression.NullLiteral(Tokens.position(context));
    }

    @Override
    public SqlExpression visitBoolean(TenonSqlParser.BooleanContext context) {
        return new SqlExpression.BooleanLiteral(Boolean.parseBoolean(context.getText()), Tokens.position(context));
    }

    @Override
    public SqlExpression visitInterval(TenonSqlParser.IntervalContext context) {
        TenonSqlParser.IntervalAmountContext amount = context.intervalAmount();
        SqlExpression value;
        if (amount.expression() != null) {
            value = visit(amount.expression());
        } else if (amount.qualifiedName() != null) {
            value = new SqlExpression.ColumnReference(Tokens.parts(amount.qualifiedName()));
        } else {
            value = literalOrParameter(amount.getStop());
        }
        String unit = context.UNIT().getText().toLowerCase(Locale.ROOT);
        return new SqlExpression.IntervalLiteral(
                amount.minus == null ? value : signed(amount.minus, value),
                unit.endsWith("s") ? unit.substring(0, unit.length() - 1) : unit,
                Tokens.position(context));
    }

    @Override
    public SqlExpression visitTypedLiteral(TenonSqlParser.TypedLiteralContext context) {
        Name type = Tokens.name(context.getStart());
        ForeignSyntaxCheck.checkPrefix(type);
        return new SqlExpression.TypedLiteral(
                TypeNames.resolve(type, context.timeZone()), Tokens.unquoted(context.getStop()), type.position());
    }

    @Override
    public SqlExpression visitSubquery(TenonSqlParser.SubqueryContext context) {
        return subquery(context.query());
    }

    @Override
    SqlExpression.Subquery subquery(TenonSqlParser.QueryContext context) {
        return new SqlExpression.Subquery(queries.build(context), Tokens.text(context), Tokens.position(context));
    }

    @Override
    public SqlExpression visitParenthesized(TenonSqlParser.ParenthesizedContext context) {
        List<SqlExpression> expressions = list(context.expressions());
        SqlExpression expression = expressions.size() == 1
                ? expressions.get(0)
                : new SqlExpression.Row(expressions, Tokens.position(context));
        queries.spans().markParenthesized(expression);
        return expression;
    }

    @Override
    public SqlExpression visitRow(TenonSqlParser.RowContext context) {
        return new SqlExpression.Row(list(context.expressions()), Tokens.position(context));
    }

    @Override
    public SqlExpression visitExists(TenonSqlParser.ExistsContext context) {
        return new SqlExpression.Exists(subquery(context.query()), Tokens.position(context));
    }

    @Override
    public SqlExpression visitCase(TenonSqlParser.CaseContext context) {
        List<SqlExpression.WhenClause> branches = new ArrayList<>();
        for (TenonSqlParser.WhenClauseContext when : context.whenClause()) {
            branches.add(new SqlExpression.WhenClause(visit(when.expression(0)), visit(when.expression(1))));
        }
        return new SqlExpression.Case(
                optional(context.subject),
                List.copyOf(branches),
                optional(context.otherwise),
                Tokens.position(context));
    }

    @Override
    public SqlExpression visitCast(TenonSqlParser.CastContext context) {
        return new SqlExpression.Cast(
                visit(context.expression()),
                TypeNames.resolve(context.type()),
                context.orNull != null,
                Tokens.position(context));
    }

    @Override
    public SqlExpression visitExtract(TenonSqlParser.ExtractContext context) {
        Name part = Tokens.name(
                context.name() == null
                        ? context.STRING().getSymbol()
                        : context.name().getStart());
        SqlExpression partName = new SqlExpression.StringLiteral(part.lowerCase(), part.position());
        return call(context, "date_part", partName, visit(context.expression()));
    }

    @Override
    public SqlExpression visitPosition(TenonSqlParser.PositionContext context) {
        return call(context, "strpos", visit(context.value(1)), visit(context.value(0)));
    }

    @Override
    public SqlExpression visitSubstring(TenonSqlParser.SubstringContext context) {
        SqlExpression first = context.first == null
                ? new SqlExpression.NumberLiteral("1", Tokens.position(context))
                : visit(context.first);
        return call(context, "substring", visit(context.value(0)), first, optional(context.length));
    }

    @Override
    public SqlExpression visitTrim(TenonSqlParser.TrimContext context) {
        String oneSided = context.leading != null ? "ltrim" : "rtrim";
        String function = context.leading == null && context.trailing == null ? "trim" : oneSided;
        SqlExpression subject = visit(context.subject);
        SqlExpression part = optional(context.characters);
        if (part != null
                && !(part instanceof SqlExpression.StringLiteral string
                        && string.value().length() <= 1)) {
            function = "trim_" + (context.leading != null ? "leading" : context.trailing != null ? "trailing" : "both");
        }
        return call(context, function, subject, part);
    }

    /** Leaves out the optional arguments that were not given. */
    private static SqlExpression call(
            ParserRuleContext context, String function, @Nullable SqlExpression... arguments) {
        List<SqlExpression> given =
                Stream.of(arguments).filter(Objects::nonNull).toList();
        return new SqlExpression.FunctionCall(function, given, Tokens.position(context));
    }

    @Override
    public SqlExpression visitCall(TenonSqlParser.CallContext context) {
        List<SqlExpression> arguments = context.callArguments() == null
                ? List.of()
                : visitAll(context.callArguments().callArgument());
        ForeignSyntaxCheck.checkCall(Tokens.name(context.functionName()), arguments.size());
        if (context.orderBy().size() > 1) {
            throw Tokens.syntaxError(
                    "A call with WITHIN GROUP has no other ORDER BY", Tokens.position(context.withinGroup));
        }
        WindowSpecification window =
                context.window() == null ? null : new WindowAstBuilder(this).build(context.window());
        if (context.name() != null) {
            window = new WindowSpecification(Tokens.name(context.name()), List.of(), List.of(), null);
        }
        return new SqlExpression.FunctionCall(
                Tokens.name(context.functionName()),
                arguments,
                order(context.orderBy(0)),
                context.star != null,
                context.distinct != null,
                context.nullTreatment().stream().anyMatch(rule -> rule.ignore != null),
                optional(context.filter),
                window);
    }

    @Override
    public SqlExpression visitColumn(TenonSqlParser.ColumnContext context) {
        return new SqlExpression.ColumnReference(Tokens.parts(context.qualifiedName()));
    }
}
