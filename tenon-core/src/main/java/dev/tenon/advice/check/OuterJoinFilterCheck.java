package dev.tenon.advice.check;

import static java.util.Objects.requireNonNull;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SourceSpans;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds null-rejecting WHERE conditions that turn an outer join into an inner join. A plain IS NOT NULL is taken as
 * intended.
 */
record OuterJoinFilterCheck(QueryAnalysis analysis) {
    private record OuterJoin(QueryBody.Select select, FromItem.Join join) {}

    List<Finding> find() {
        List<OuterJoin> outerJoins = new ArrayList<>();
        for (QueryBody.Select select : analysis.queryText().selects()) {
            for (FromItem part : QueryText.parts(select.from())) {
                if (part instanceof FromItem.Join join
                        && Set.of(FromItem.JoinType.LEFT, FromItem.JoinType.RIGHT, FromItem.JoinType.FULL)
                                .contains(join.type())) {
                    outerJoins.add(new OuterJoin(select, join));
                }
            }
        }
        return Checks.each(outerJoins, this::check);
    }

    private Optional<Finding> check(OuterJoin outerJoin) {
        LogicalPlan plan =
                analysis.queryText().sourceMap().rowsOf(outerJoin.join()).plan();
        while (plan instanceof LogicalProject project) {
            plan = project.input();
        }
        if (!(plan instanceof LogicalJoin join)) {
            return Optional.empty();
        }
        return (join.kind().padsRight() ? check(outerJoin, join, join.left(), join.right()) : Optional.<Finding>empty())
                .or(() ->
                        join.kind().padsLeft() ? check(outerJoin, join, join.right(), join.left()) : Optional.empty());
    }

    private Optional<Finding> check(OuterJoin outerJoin, LogicalJoin join, LogicalPlan kept, LogicalPlan padded) {
        QueryText queryText = analysis.queryText();
        List<SqlExpression> rejecting = Lists.filter(
                QueryText.conjuncts(outerJoin.select().where()),
                expression -> queryText
                        .sourceMap()
                        .valueOf(expression)
                        .filter(value -> Conditions.rejectsNulls(value, padded.columns()))
                        .isPresent());
        if (rejecting.isEmpty()
                || rejecting.stream()
                        .anyMatch(expression -> expression instanceof SqlExpression.Negation not
                                && not.operand() instanceof SqlExpression.NullTest)) {
            return Optional.empty();
        }
        Expression tests = Expressions.and(Lists.map(
                rejecting,
                expression -> queryText.sourceMap().valueOf(expression).orElseThrow()));
        boolean movable = Conditions.readsOnly(tests, join.columns());
        Expression condition = movable ? Expressions.and(List.of(join.condition(), tests)) : join.condition();
        long lost = analysis.diagnostics()
                .count(new LogicalJoin(JoinKind.LEFT_ANTI, kept, padded, condition), Literal.TRUE);
        if (lost == 0) {
            return Optional.empty();
        }
        String text = String.join(" AND ", Lists.map(rejecting, queryText::conjunct));
        Fix fix = movable && join.kind() != JoinKind.FULL && outerJoin.join().condition() instanceof FromItem.On on
                ? moveToOnClause(outerJoin.select(), on.expression(), rejecting, text)
                : orIsNull(rejecting, padded);
        return Optional.of(new Finding(
                Finding.Kind.OUTER_JOIN_MADE_INNER,
                1,
                Finding.sentence(
                        "No row that the %s JOIN pads with NULLs passes WHERE %s, so %s rows of %s are lost. If that is meant, write INNER JOIN.",
                        join.kind(),
                        text,
                        lost,
                        String.join(" + ", Lists.map(LogicalPlans.aliases(kept), Alias::name))),
                fix));
    }

    private Fix moveToOnClause(QueryBody.Select select, SqlExpression on, List<SqlExpression> rejecting, String text) {
        QueryText queryText = analysis.queryText();
        List<SqlExpression> rest =
                Lists.filter(QueryText.conjuncts(select.where()), expression -> !rejecting.contains(expression));
        SqlExpression where = requireNonNull(select.where());
        FixBuilder builder = new FixBuilder(analysis).replace(on, queryText.conjunct(on) + " AND " + text);
        return (rest.isEmpty()
                        ? builder.replace(
                                new SourceSpans.Span(
                                        queryText.span(select).end(),
                                        queryText.span(where).end()),
                                "")
                        : builder.replace(where, String.join(" AND ", Lists.map(rest, queryText::conjunct))))
                .build();
    }

    private Fix orIsNull(List<SqlExpression> rejecting, LogicalPlan padded) {
        QueryText queryText = analysis.queryText();
        FixBuilder builder = new FixBuilder(analysis);
        for (SqlExpression expression : rejecting) {
            queryText.namesWithin(expression).stream()
                    .filter(name -> padded.columns().containsAll(queryText.columns(name)))
                    .findFirst()
                    .ifPresent(name -> builder.replace(
                            expression,
                            "(" + queryText.text(expression) + " OR " + queryText.text(name) + " IS NULL)"));
        }
        return builder.build();
    }
}
