package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.function.Frames;
import dev.tenon.sql.generated.TenonSqlBaseVisitor;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.Term;
import dev.tenon.sql.tree.WindowSpecification;
import dev.tenon.sql.tree.WindowSpecification.Bound;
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

/** Makes a {@link Term} of a parse tree. Forms with keywords of their own, such as EXTRACT, become plain calls. */
final class TermReader extends TenonSqlBaseVisitor<Term> {
    private final QueryReader queries;
    private final List<Token> parameters;

    TermReader(QueryReader queries, List<Token> parameters) {
        this.queries = queries;
        this.parameters = parameters;
    }

    @Override
    public Term visit(ParseTree tree) {
        ParseTree node = tree;
        while (node.getChildCount() == 1 && isWrapper(node)) {
            node = node.getChild(0);
        }
        queries.nesting().enter(((ParserRuleContext) node).getStart());
        Term term = queries.spans().note(node.accept(this), (ParserRuleContext) node);
        queries.nesting().leave();
        return term;
    }

    /** The rules that only stand for a level of precedence, when they hold no operator. */
    private static boolean isWrapper(ParseTree node) {
        return node instanceof TenonSqlParser.ExpressionContext
                || node instanceof TenonSqlParser.ConjunctionContext
                || node instanceof TenonSqlParser.PlainValueContext
                || node instanceof TenonSqlParser.PlainPrimaryContext;
    }

    @Nullable
    Term optional(@Nullable ParserRuleContext context) {
        return context == null ? null : visit(context);
    }

    List<Term> list(TenonSqlParser.@Nullable ExpressionsContext context) {
        return context == null ? List.of() : all(context.expression());
    }

    private List<Term> all(List<? extends ParserRuleContext> contexts) {
        List<Term> terms = new ArrayList<>();
        for (ParserRuleContext context : contexts) {
            terms.add(visit(context));
        }
        return Collections.unmodifiableList(terms);
    }

    List<SortItem> order(TenonSqlParser.@Nullable OrderByContext context) {
        return context == null
                ? List.of()
                : context.sortItem().stream()
                        .map(item -> new SortItem(
                                visit(item.expression()), item.descending != null, item.nullsFirst != null))
                        .toList();
    }

    WindowSpecification window(TenonSqlParser.WindowContext context) {
        return new WindowSpecification(
                context.name() == null ? null : Tokens.name(context.name()),
                list(context.expressions()),
                order(context.orderBy()),
                context.frame() == null ? null : frame(context.frame()));
    }

    private WindowSpecification.Frame frame(TenonSqlParser.FrameContext context) {
        return new WindowSpecification.Frame(
                Frames.Unit.valueOf(context.unit.getText().toUpperCase(Locale.ROOT)),
                bound(context.frameBound(0)),
                context.frameBound().size() > 1
                        ? bound(context.frameBound(1))
                        : new Bound(Frames.Edge.CURRENT_ROW, null),
                exclusion(context.exclusion()),
                Tokens.position(context));
    }

    private Bound bound(TenonSqlParser.FrameBoundContext context) {
        boolean preceding = context.preceding != null;
        if (context.value() != null) {
            return new Bound(preceding ? Frames.Edge.PRECEDING : Frames.Edge.FOLLOWING, visit(context.value()));
        }
        Frames.Edge unbounded = preceding ? Frames.Edge.UNBOUNDED_PRECEDING : Frames.Edge.UNBOUNDED_FOLLOWING;
        return new Bound(context.current != null ? Frames.Edge.CURRENT_ROW : unbounded, null);
    }

    private static Frames.Exclusion exclusion(TenonSqlParser.@Nullable ExclusionContext context) {
        if (context == null) {
            return Frames.Exclusion.NO_OTHERS;
        } else if (context.row != null) {
            return Frames.Exclusion.CURRENT_ROW;
        } else if (context.group != null) {
            return Frames.Exclusion.GROUP;
        }
        return context.ties != null ? Frames.Exclusion.TIES : Frames.Exclusion.NO_OTHERS;
    }

    @Override
    public Term visitExpression(TenonSqlParser.ExpressionContext context) {
        return new Term.Disjunction(all(context.conjunction()), Tokens.position(context));
    }

    @Override
    public Term visitConjunction(TenonSqlParser.ConjunctionContext context) {
        return new Term.Conjunction(all(context.predicate()), Tokens.position(context));
    }

    @Override
    public Term visitNot(TenonSqlParser.NotContext context) {
        return new Term.Negation(visit(context.predicate()), Tokens.position(context));
    }

    private static Term negatedBy(@Nullable Token not, Term term) {
        return not == null ? term : new Term.Negation(term, term.position());
    }

    @Override
    public Term visitBetween(TenonSqlParser.BetweenContext context) {
        Position position = Tokens.position(context.operator);
        return negatedBy(
                context.not,
                new Term.Between(visit(context.predicate()), visit(context.low), visit(context.high), position));
    }

    @Override
    public Term visitIn(TenonSqlParser.InContext context) {
        Term operand = visit(context.predicate());
        Position position = Tokens.position(context.operator);
        return negatedBy(
                context.not,
                context.query() == null
                        ? new Term.InValues(operand, list(context.expressions()), position)
                        : new Term.AnyRow(operand, Operator.EQUAL, subquery(context.query()), position));
    }

    @Override
    public Term visitLike(TenonSqlParser.LikeContext context) {
        List<Term> operands = Stream.concat(Stream.of(visit(context.predicate())), all(context.value()).stream())
                .toList();
        return negatedBy(context.not, operation(context.operator, operands));
    }

    @Override
    public Term visitRegexp(TenonSqlParser.RegexpContext context) {
        List<Term> operands = List.of(visit(context.predicate()), visit(context.value()));
        return negatedBy(
                context.not, new Term.FunctionCall("regexp_matches", operands, Tokens.position(context.operator)));
    }

    private static Term operation(Token operator, List<Term> operands) {
        String symbol = operator.getText().toLowerCase(Locale.ROOT);
        return symbol.equals("^") || symbol.equals("**")
                ? new Term.FunctionCall("power", operands, Tokens.position(operator))
                : new Term.Operation(symbol, operands, Tokens.position(operator));
    }

    @Override
    public Term visitQuantified(TenonSqlParser.QuantifiedContext context) {
        Operator operator = comparator(context.comparator());
        return negatedBy(
                context.all,
                new Term.AnyRow(
                        visit(context.predicate()),
                        context.all == null ? operator : operator.negated(),
                        subquery(context.query()),
                        Tokens.position(context.comparator())));
    }

    @Override
    public Term visitComparison(TenonSqlParser.ComparisonContext context) {
        return new Term.Compare(
                comparator(context.comparator()),
                visit(context.predicate(0)),
                visit(context.predicate(1)),
                Tokens.position(context.comparator()));
    }

    private static Operator comparator(TenonSqlParser.ComparatorContext context) {
        return switch (context.getText()) {
            case "=", "==" -> Operator.EQUAL;
            case "<" -> Operator.LESS;
            case "<=" -> Operator.LESS_OR_EQUAL;
            case ">" -> Operator.GREATER;
            case ">=" -> Operator.GREATER_OR_EQUAL;
            case "<=>" -> Operator.NOT_DISTINCT;
            default -> Operator.NOT_EQUAL;
        };
    }

    @Override
    public Term visitDistinctFrom(TenonSqlParser.DistinctFromContext context) {
        return new Term.Compare(
                context.not == null ? Operator.DISTINCT : Operator.NOT_DISTINCT,
                visit(context.predicate(0)),
                visit(context.predicate(1)),
                Tokens.position(context.operator));
    }

    @Override
    public Term visitIs(TenonSqlParser.IsContext context) {
        Term operand = visit(context.predicate());
        Position position = Tokens.position(context.operator);
        return negatedBy(
                context.not,
                context.truth == null
                        ? new Term.NullTest(operand, position)
                        : new Term.TruthTest(operand, Boolean.parseBoolean(context.truth.getText()), position));
    }

    @Override
    public Term visitPostfixNull(TenonSqlParser.PostfixNullContext context) {
        return negatedBy(
                context.not, new Term.NullTest(visit(context.predicate()), Tokens.position(context.getStop())));
    }

    @Override
    public Term visitPostfixCast(TenonSqlParser.PostfixCastContext context) {
        return new Term.Conversion(
                visit(context.value()), TypeNames.resolve(context.type()), false, Tokens.position(context.operator));
    }

    @Override
    public Term visitAtTimeZone(TenonSqlParser.AtTimeZoneContext context) {
        Term time = visit(context.value(0));
        return new Term.FunctionCall(
                "timezone", List.of(visit(context.value(1)), time), Tokens.position(context.operator));
    }

    @Override
    public Term visitSign(TenonSqlParser.SignContext context) {
        return signed(context.operator, visit(context.value()));
    }

    /** A sign becomes part of a number, because the least integer of a type has no positive counterpart. */
    private static Term signed(Token sign, Term operand) {
        if (operand instanceof Term.NumberValue number && !number.text().startsWith("-")) {
            String prefix = sign.getText().equals("-") ? "-" : "";
            return new Term.NumberValue(prefix + number.text(), Tokens.position(sign));
        }
        return operation(sign, List.of(operand));
    }

    @Override
    public Term visitArithmetic(TenonSqlParser.ArithmeticContext context) {
        ForeignSpellings.checkConcatenation(context);
        return operation(context.operator, all(context.value()));
    }

    @Override
    public Term visitNumber(TenonSqlParser.NumberContext context) {
        Token next = queries.after(context);
        Term.NumberValue number = (Term.NumberValue) simpleValue(context.getStart());
        return next.getType() == TenonSqlParser.UNIT
                ? new Term.NumberValue(number.text(), next.getText(), number.position())
                : number;
    }

    @Override
    public Term visitString(TenonSqlParser.StringContext context) {
        return simpleValue(context.getStart());
    }

    @Override
    public Term visitParameter(TenonSqlParser.ParameterContext context) {
        return simpleValue(context.getStart());
    }

    Term simpleValue(Token token) {
        Position position = Tokens.position(token);
        return switch (token.getType()) {
            case TenonSqlParser.NUMBER -> new Term.NumberValue(token.getText().replace("_", ""), position);
            case TenonSqlParser.PARAMETER ->
                new Term.Parameter(
                        Collections.binarySearch(parameters, token, Comparator.comparingInt(Token::getStartIndex)),
                        position);
            default -> new Term.StringValue(Tokens.unquoted(token), position);
        };
    }

    @Override
    public Term visitNull(TenonSqlParser.NullContext context) {
        return new Term.NullValue(Tokens.position(context));
    }

    @Override
    public Term visitBoolean(TenonSqlParser.BooleanContext context) {
        return new Term.BooleanValue(Boolean.parseBoolean(context.getText()), Tokens.position(context));
    }

    @Override
    public Term visitInterval(TenonSqlParser.IntervalContext context) {
        TenonSqlParser.IntervalAmountContext amount = context.intervalAmount();
        Term value;
        if (amount.expression() != null) {
            value = visit(amount.expression());
        } else if (amount.qualifiedName() != null) {
            value = new Term.ColumnName(Tokens.parts(amount.qualifiedName()));
        } else {
            value = simpleValue(amount.getStop());
        }
        String unit = context.UNIT().getText().toLowerCase(Locale.ROOT);
        return new Term.IntervalValue(
                amount.minus == null ? value : signed(amount.minus, value),
                unit.endsWith("s") ? unit.substring(0, unit.length() - 1) : unit,
                Tokens.position(context));
    }

    @Override
    public Term visitTypedLiteral(TenonSqlParser.TypedLiteralContext context) {
        Name type = Tokens.name(context.getStart());
        ForeignSpellings.checkPrefix(type);
        return new Term.TypedValue(
                TypeNames.resolve(type, context.timeZone()), Tokens.unquoted(context.getStop()), type.position());
    }

    @Override
    public Term visitSubquery(TenonSqlParser.SubqueryContext context) {
        return subquery(context.query());
    }

    private Term.Subquery subquery(TenonSqlParser.QueryContext context) {
        return new Term.Subquery(queries.read(context), Tokens.text(context), Tokens.position(context));
    }

    @Override
    public Term visitParenthesized(TenonSqlParser.ParenthesizedContext context) {
        List<Term> terms = list(context.expressions());
        Term term = terms.size() == 1 ? terms.get(0) : new Term.Row(terms, Tokens.position(context));
        queries.spans().noteEnclosed(term);
        return term;
    }

    @Override
    public Term visitRow(TenonSqlParser.RowContext context) {
        return new Term.Row(list(context.expressions()), Tokens.position(context));
    }

    @Override
    public Term visitExists(TenonSqlParser.ExistsContext context) {
        return new Term.Exists(subquery(context.query()), Tokens.position(context));
    }

    @Override
    public Term visitCase(TenonSqlParser.CaseContext context) {
        List<Term.Branch> branches = new ArrayList<>();
        for (TenonSqlParser.WhenContext when : context.when()) {
            branches.add(new Term.Branch(visit(when.expression(0)), visit(when.expression(1))));
        }
        return new Term.Conditional(
                optional(context.subject),
                List.copyOf(branches),
                optional(context.otherwise),
                Tokens.position(context));
    }

    @Override
    public Term visitCast(TenonSqlParser.CastContext context) {
        return new Term.Conversion(
                visit(context.expression()),
                TypeNames.resolve(context.type()),
                context.orNull != null,
                Tokens.position(context));
    }

    @Override
    public Term visitExtract(TenonSqlParser.ExtractContext context) {
        Name part = Tokens.name(
                context.name() == null
                        ? context.STRING().getSymbol()
                        : context.name().getStart());
        Term partName = new Term.StringValue(part.lowerCase(), part.position());
        return call(context, "date_part", partName, visit(context.expression()));
    }

    @Override
    public Term visitPosition(TenonSqlParser.PositionContext context) {
        return call(context, "strpos", visit(context.value(1)), visit(context.value(0)));
    }

    @Override
    public Term visitSubstring(TenonSqlParser.SubstringContext context) {
        Term first = context.first == null ? new Term.NumberValue("1", Tokens.position(context)) : visit(context.first);
        return call(context, "substring", visit(context.value(0)), first, optional(context.length));
    }

    @Override
    public Term visitTrim(TenonSqlParser.TrimContext context) {
        String oneSided = context.leading != null ? "ltrim" : "rtrim";
        String function = context.leading == null && context.trailing == null ? "trim" : oneSided;
        Term subject = visit(context.subject);
        Term part = optional(context.characters);
        if (part != null
                && !(part instanceof Term.StringValue string && string.value().length() <= 1)) {
            function = "trim_" + (context.leading != null ? "leading" : context.trailing != null ? "trailing" : "both");
        }
        return call(context, function, subject, part);
    }

    /** Leaves out the optional arguments that were not given. */
    private static Term call(ParserRuleContext context, String function, @Nullable Term... arguments) {
        List<Term> given = Stream.of(arguments).filter(Objects::nonNull).toList();
        return new Term.FunctionCall(function, given, Tokens.position(context));
    }

    @Override
    public Term visitCall(TenonSqlParser.CallContext context) {
        ForeignSpellings.checkCall(
                Tokens.name(context.functionName()),
                context.expressions() == null
                        ? 0
                        : context.expressions().expression().size());
        WindowSpecification window = context.window() == null ? null : window(context.window());
        if (context.name() != null) {
            window = new WindowSpecification(Tokens.name(context.name()), List.of(), List.of(), null);
        }
        return new Term.FunctionCall(
                Tokens.name(context.functionName()),
                list(context.expressions()),
                order(context.orderBy()),
                context.star != null,
                context.distinct != null,
                context.nullRule().stream().anyMatch(rule -> rule.ignore != null),
                optional(context.filter),
                window);
    }

    @Override
    public Term visitColumn(TenonSqlParser.ColumnContext context) {
        return new Term.ColumnName(Tokens.parts(context.qualifiedName()));
    }

    @Override
    public Term visitList(TenonSqlParser.ListContext context) {
        return new Term.ListValue(list(context.expressions()), Tokens.position(context));
    }

    @Override
    public Term visitStruct(TenonSqlParser.StructContext context) {
        List<Argument> entries = context.entry().stream()
                .map(entry -> new Argument(Tokens.name(entry.getStart()), visit(entry.expression())))
                .toList();
        return new Term.StructValue(entries, Tokens.position(context));
    }
}
