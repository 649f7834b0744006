package dev.tenon.advice.check;

import static java.util.Objects.requireNonNull;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.WrittenQuery;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKind;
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

/** Conditions of WHERE that no padded row can pass. A bare IS NOT NULL is taken to be meant so. */
record OuterJoinMadeInner(QueryAnalysis analysis) {
    private record Place(QueryBody.Select select, FromItem.Join join) {}

    List<Finding> find() {
        List<Place> places = new ArrayList<>();
        for (QueryBody.Select select : analysis.written().selects()) {
            for (FromItem part : WrittenQuery.parts(select.from())) {
                if (part instanceof FromItem.Join join
                        && Set.of(FromItem.JoinType.LEFT, FromItem.JoinType.RIGHT, FromItem.JoinType.FULL)
                                .contains(join.type())) {
                    places.add(new Place(select, join));
                }
            }
        }
        return Checks.each(places, this::check);
    }

    private Optional<Finding> check(Place place) {
        LogicalPlan plan = analysis.written().sourceMap().rowsOf(place.join()).plan();
        while (plan instanceof LogicalProject project) {
            plan = project.input();
        }
        if (!(plan instanceof LogicalJoin join)) {
            return Optional.empty();
        }
        return (join.kind().padsRight() ? check(place, join, join.left(), join.right()) : Optional.<Finding>empty())
                .or(() -> join.kind().padsLeft() ? check(place, join, join.right(), join.left()) : Optional.empty());
    }

    private Optional<Finding> check(Place place, LogicalJoin join, LogicalPlan kept, LogicalPlan padded) {
        WrittenQuery written = analysis.written();
        List<SqlExpression> rejecting = Lists.filter(
                WrittenQuery.conjuncts(place.select().where()),
                term -> written.sourceMap()
                        .valueOf(term)
                        .filter(value -> Conditions.rejectsNulls(value, padded.columns()))
                        .isPresent());
        if (rejecting.isEmpty()
                || rejecting.stream()
                        .anyMatch(term -> term instanceof SqlExpression.Negation not
                                && not.operand() instanceof SqlExpression.NullTest)) {
            return Optional.empty();
        }
        Expression tests = Expressions.and(
                Lists.map(rejecting, term -> written.sourceMap().valueOf(term).orElseThrow()));
        boolean movable = Conditions.readsOnly(tests, join.columns());
        Expression condition = movable ? Expressions.and(List.of(join.condition(), tests)) : join.condition();
        long lost = analysis.probes().count(new LogicalJoin(JoinKind.LEFT_ANTI, kept, padded, condition), Literal.TRUE);
        if (lost == 0) {
            return Optional.empty();
        }
        String text = String.join(" AND ", Lists.map(rejecting, written::conjunct));
        Fix fix = movable && join.kind() != JoinKind.FULL && place.join().condition() instanceof FromItem.On on
                ? moved(place.select(), on.term(), rejecting, text)
                : widened(rejecting, padded);
        return Optional.of(new Finding(
                Finding.Kind.OUTER_JOIN_MADE_INNER,
                1,
                Finding.say(
                        "No row that the %s JOIN pads with NULLs passes WHERE %s, so %s rows of %s are lost. If that is meant, write INNER JOIN.",
                        join.kind(),
                        text,
                        lost,
                        String.join(" + ", Lists.map(LogicalPlans.aliases(kept), Alias::name))),
                fix));
    }

    private Fix moved(QueryBody.Select select, SqlExpression on, List<SqlExpression> rejecting, String text) {
        WrittenQuery written = analysis.written();
        List<SqlExpression> rest =
                Lists.filter(WrittenQuery.conjuncts(select.where()), term -> !rejecting.contains(term));
        SqlExpression where = requireNonNull(select.where());
        Draft draft = new Draft(analysis).replace(on, written.conjunct(on) + " AND " + text);
        return (rest.isEmpty()
                        ? draft.replace(
                                new SourceSpans.Span(
                                        written.span(select).end(),
                                        written.span(where).end()),
                                "")
                        : draft.replace(where, String.join(" AND ", Lists.map(rest, written::conjunct))))
                .fix();
    }

    private Fix widened(List<SqlExpression> rejecting, LogicalPlan padded) {
        WrittenQuery written = analysis.written();
        Draft draft = new Draft(analysis);
        for (SqlExpression term : rejecting) {
            written.namesWithin(term).stream()
                    .filter(name -> padded.columns().containsAll(written.columns(name)))
                    .findFirst()
                    .ifPresent(name ->
                            draft.replace(term, "(" + written.text(term) + " OR " + written.text(name) + " IS NULL)"));
        }
        return draft.fix();
    }
}
