package dev.tenon.bind.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.context.ComparisonLog;
import dev.tenon.bind.context.ParameterValue;
import dev.tenon.bind.planner.SubqueryPlanner;
import dev.tenon.bind.query.QueryBinder;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.function.nested.ListSearchFunctions;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.SqlExpressionVisitor;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Binds a {@link SqlExpression} to a typed {@link Expression}, by the typing rules of {@link TypedExpressions}. Callers
 * use {@link #bind}, which adds checks and error positions to the visit methods.
 */
public final class ExpressionBinder implements SqlExpressionVisitor<Expression> {
    private static final int MONTHS_PER_QUARTER = 3;

    private final NameResolver resolver;
    private final BindContext context;
    private final ForeignSemanticsCheck foreignSemantics = new ForeignSemanticsCheck();

    public ExpressionBinder(NameResolver resolver) {
        this.resolver = resolver;
        this.context = resolver.context();
    }

    NameResolver resolver() {
        return resolver;
    }

    public Expression bind(SqlExpression syntax) {
        try {
            int before = context.columns().volatileCalls();
            Expression value = foreignSemantics.check(syntax, syntax.accept(this));
            // BETWEEN, IN, a simple CASE and a comparison of rows all repeat an operand.
            boolean repeats =
                    context.columns().volatileCalls() > before && VolatileFunction.isRepeatedIn(List.of(value));
            Expression result = repeats ? resolver.block().subqueries().hoistVolatile(value) : value;
            return context.analysis().sourceMap().note(syntax, result);
        } catch (TenonException error) {
            throw error.at(syntax.position());
        }
    }

    /**
     * Binds an expression that the block may bind again, such as an aliased select item. A volatile one has the same
     * value in all uses.
     */
    Expression bindShared(SqlExpression syntax, @Nullable Name alias) {
        IdentityHashMap<SqlExpression, Expression> shared = resolver.block().volatileValues();
        if (resolver.locals().depth() > 0) {
            return bind(syntax);
        }
        Expression known = shared.get(syntax);
        if (known != null) {
            return known;
        }
        int before = context.columns().volatileCalls();
        Expression value = bind(syntax);
        if (context.columns().volatileCalls() > before) {
            SubqueryPlanner subqueries = resolver.block().subqueries();
            value = alias != null && VolatileFunction.isCall(value)
                    ? subqueries.hoistVolatile((Call) value, alias.text())
                    : subqueries.hoistVolatile(value);
            shared.put(syntax, value);
        }
        return value;
    }

    public List<Expression> bindAll(List<SqlExpression> expressions) {
        List<Expression> values = new ArrayList<>();
        for (SqlExpression syntax : expressions) {
            values.add(bind(syntax));
        }
        return List.copyOf(values);
    }

    public Expression condition(SqlExpression syntax) {
        Expression value = bind(syntax);
        return BindErrors.at(syntax.position(), () -> TypedExpressions.condition(value));
    }

    BoundQuery subquery(SqlExpression.Subquery subquery) {
        BoundQuery rows =
                new QueryBinder(resolver.block().outerScope().withInnermost(List.of(resolver))).bind(subquery.query());
        context.analysis()
                .sourceMap()
                .note(subquery, () -> context.analysis().ctes().wrap(rows.plan()));
        return rows;
    }

    @Override
    public Expression visitNullLiteral(SqlExpression.NullLiteral literal) {
        return Literal.nullOf(Type.NULL);
    }

    @Override
    public Expression visitBooleanLiteral(SqlExpression.BooleanLiteral literal) {
        return literal.value() ? Literal.TRUE : Literal.FALSE;
    }

    @Override
    public Expression visitNumberLiteral(SqlExpression.NumberLiteral literal) {
        return ConstantBinder.number(literal.text());
    }

    @Override
    public Expression visitStringLiteral(SqlExpression.StringLiteral literal) {
        return new Literal(Type.VARCHAR, literal.value());
    }

    @Override
    public Expression visitTypedLiteral(SqlExpression.TypedLiteral literal) {
        Literal text = new Literal(Type.VARCHAR, literal.text());
        // TIME and TIMESTAMP have the precision that their text needs.
        Type type = literal.type().isTime() || literal.type().isTimestamp()
                ? TypedExpressions.widenedFor(literal.text(), literal.type())
                : literal.type();
        return ConstantFolder.evaluate(TypedExpressions.cast(text, type, false), context.environment());
    }

    @Override
    public Expression visitIntervalLiteral(SqlExpression.IntervalLiteral literal) {
        return ConstantFolder.fold(interval(bind(literal.amount()), literal.unit()), context.environment());
    }

    @Override
    public Expression visitListLiteral(SqlExpression.ListLiteral literal) {
        return NestedExpressions.list(bindAll(literal.elements()));
    }

    @Override
    public Expression visitStructLiteral(SqlExpression.StructLiteral literal) {
        return NestedExpressions.struct(
                Lists.map(
                        literal.entries(), entry -> requireNonNull(entry.name()).text()),
                bindAll(Lists.map(literal.entries(), Argument::value)));
    }

    @Override
    public Expression visitSubscript(SqlExpression.Subscript subscript) {
        return NestedExpressions.subscript(bind(subscript.operand()), bind(subscript.index()));
    }

    @Override
    public Expression visitSlice(SqlExpression.Slice slice) {
        return new NestedBinder(this).slice(slice);
    }

    @Override
    public Expression visitFieldAccess(SqlExpression.FieldAccess access) {
        return NestedExpressions.field(bind(access.operand()), access.field().text());
    }

    @Override
    public Expression visitArraySubquery(SqlExpression.ArraySubquery array) {
        return new NestedBinder(this).array(array);
    }

    @Override
    public Expression visitLambda(SqlExpression.Lambda lambda) {
        throw BindErrors.invalid("Only list_transform, list_filter and list_reduce take a lambda", lambda.position());
    }

    @Override
    public Expression visitNamedArgument(SqlExpression.NamedArgument argument) {
        throw BindErrors.invalid("This function takes no argument by name", argument.position());
    }

    @Override
    public Expression visitAllColumns(SqlExpression.AllColumns all) {
        throw BindErrors.invalid("ALL can only be the whole ORDER BY of a query", all.position());
    }

    @Override
    public Expression visitParameter(SqlExpression.Parameter parameter) {
        ParameterValue value = context.valueOf(parameter);
        if (value instanceof ParameterValue.Many many) {
            return NestedExpressions.list(List.copyOf(many.values()));
        }
        return ((ParameterValue.One) value).value();
    }

    @Override
    public Expression visitColumnReference(SqlExpression.ColumnReference reference) {
        return resolver.resolve(reference)
                .or(() -> niladicFunction(reference))
                .orElseThrow(() -> resolver.unknown(reference));
    }

    @Override
    public Expression visitOperatorCall(SqlExpression.OperatorCall call) {
        List<Expression> operands = bindAll(call.operands());
        boolean overlaps = call.function().equals("&&");
        if (overlaps && operands.stream().noneMatch(operand -> operand.type().isList())) {
            throw TenonException.unsupported("The operator && (write AND)");
        }
        return TypedExpressions.call(
                context.functions().scalar(overlaps ? ListSearchFunctions.OVERLAPS : call.function()), operands);
    }

    @Override
    public Expression visitFunctionCall(SqlExpression.FunctionCall call) {
        return new CallBinder(this, call).bind();
    }

    @Override
    public Expression visitCast(SqlExpression.Cast cast) {
        return TypedExpressions.cast(bind(cast.operand()), cast.type(), cast.orNull());
    }

    @Override
    public Expression visitCase(SqlExpression.Case caseExpression) {
        SqlExpression subjectSyntax = caseExpression.subject();
        Expression subject = subjectSyntax == null ? null : ExpressionSizeLimit.bounded(bind(subjectSyntax));
        ComparisonLog comparisons = context.analysis().comparisons();
        List<Case.When> branches = new ArrayList<>();
        for (SqlExpression.WhenClause branch : caseExpression.branches()) {
            SqlExpression test = branch.test();
            Expression condition = subject == null
                    ? condition(test)
                    : BindErrors.at(test.position(), () -> comparisons.compare(Operator.EQUAL, subject, bind(test)));
            branches.add(new Case.When(condition, bind(branch.result())));
        }
        SqlExpression otherwise = caseExpression.otherwise();
        return TypedExpressions.caseOf(branches, otherwise == null ? Literal.nullOf(Type.NULL) : bind(otherwise));
    }

    @Override
    public Expression visitSubquery(SqlExpression.Subquery subquery) {
        return resolver.block()
                .subqueries()
                .addSingleJoin(singleColumn(subquery).plan())
                .get(0);
    }

    BoundQuery singleColumn(SqlExpression.Subquery subquery) {
        BoundQuery query = subquery(subquery);
        if (query.names().size() != 1) {
            throw BindErrors.invalid(
                    "A subquery that stands for a value must have 1 column, not "
                            + query.names().size(),
                    subquery.position());
        }
        return query;
    }

    @Override
    public Expression visitRow(SqlExpression.Row row) {
        return NestedExpressions.row(bindAll(row.fields()));
    }

    @Override
    public Expression visitPredicate(SqlExpression.Predicate predicate) {
        return predicate.accept(new PredicateBinder(this));
    }

    /** The functions that are written without parentheses. A column of the same name takes precedence. */
    private static Optional<Expression> niladicFunction(SqlExpression.ColumnReference name) {
        if (!name.qualifier().isEmpty() || name.column().quoted()) {
            return Optional.empty();
        }
        return switch (name.column().lowerCase()) {
            case "current_date" -> Optional.of(TypedExpressions.call("current_date", List.of()));
            case "current_timestamp" -> Optional.of(TypedExpressions.call("now", List.of()));
            case "localtimestamp" -> Optional.of(localTimestamp());
            case "current_time", "localtime" -> Optional.of(TypedExpressions.cast(localTimestamp(), Type.TIME, false));
            default -> Optional.empty();
        };
    }

    private static Expression localTimestamp() {
        return TypedExpressions.cast(TypedExpressions.call("now", List.of()), Type.TIMESTAMP, false);
    }

    /** Only seconds and milliseconds may have a fraction; larger units are truncated. */
    private static Expression interval(Expression amount, String unit) {
        if (unit.equals("second") || unit.equals("millisecond")) {
            return TypedExpressions.call(
                    "to_" + unit + "s", List.of(TypedExpressions.cast(amount, Type.DOUBLE, false)));
        }
        Expression whole = amount.type().isInteger()
                ? amount
                : TypedExpressions.call("trunc", List.of(TypedExpressions.cast(amount, Type.DOUBLE, false)));
        Expression count = TypedExpressions.cast(whole, Type.BIGINT, false);
        if (unit.equals("quarter")) {
            Literal months = new Literal(Type.BIGINT, (long) MONTHS_PER_QUARTER);
            return interval(TypedExpressions.call("*", List.of(count, months)), "month");
        }
        return TypedExpressions.call("to_" + unit + "s", List.of(count));
    }

    /** Binds an argument of UNNEST in FROM. */
    public Expression list(SqlExpression syntax) {
        Expression value = bind(syntax);
        return BindErrors.at(syntax.position(), () -> NestedBinder.asList(value, "UNNEST"));
    }
}
