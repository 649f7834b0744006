package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds NOT IN over NULLs. It is never true if its list has a NULL, nor for a value that is NULL. */
record NotInNullCheck(QueryAnalysis analysis) {
    List<Finding> find() {
        return Checks.each(
                analysis.queryText().expressions(SqlExpression.Negation.class),
                not -> not.operand() instanceof SqlExpression.InList in
                        ? check(not, in)
                        : not.operand() instanceof SqlExpression.QuantifiedComparison in
                                        && in.operator() == Comparison.Operator.EQUAL
                                ? check(not, in)
                                : Optional.empty());
    }

    private Optional<Finding> check(SqlExpression not, SqlExpression.InList in) {
        QueryText queryText = analysis.queryText();
        List<SqlExpression> values =
                Lists.filter(in.candidates(), candidate -> !(candidate instanceof SqlExpression.NullLiteral));
        return values.size() == in.candidates().size() || values.isEmpty()
                ? Optional.empty()
                : Optional.of(new Finding(
                        Finding.Kind.NOT_IN_OVER_NULLS,
                        1,
                        Finding.sentence(
                                "Of the %s values in the list of %s NOT IN, %s NULL, so it is true for no row.",
                                in.candidates().size(),
                                queryText.text(in.operand()),
                                in.candidates().size() - values.size() == 1
                                        ? "1 is"
                                        : in.candidates().size() - values.size() + " are"),
                        new FixBuilder(analysis)
                                .replace(
                                        not,
                                        queryText.text(in.operand()) + " NOT IN ("
                                                + String.join(", ", Lists.map(values, queryText::text)) + ")")
                                .build()));
    }

    private Optional<Finding> check(SqlExpression not, SqlExpression.QuantifiedComparison in) {
        List<SqlExpression> operands =
                in.operand() instanceof SqlExpression.Row row ? row.fields() : List.of(in.operand());
        LogicalPlan list = analysis.queryText().sourceMap().planOf(in.subquery());
        long listed = LogicalPlans.freeColumns(list).isEmpty()
                ? analysis.diagnostics().count(list, Expressions.or(Lists.map(list.columns(), IsNull::new)))
                : storedNulls(selected(in.subquery()));
        long tested = listed > 0 ? 0 : storedNulls(operands);
        if (listed == 0 && tested == 0) {
            return Optional.empty();
        }
        String value = String.join(", ", Lists.map(operands, analysis.queryText()::text));
        // NOT EXISTS would evaluate a volatile operand for each pair, and the subquery for each row.
        boolean isVolatile =
                LogicalPlans.isVolatile(analysis.trial().query().bound().plan());
        String form = isVolatile ? "IS NOT TRUE" : "NOT EXISTS";
        String evidence = listed > 0
                ? Finding.sentence(
                        "The subquery of %s NOT IN gives NULL in %s of its rows, and beside a NULL, NOT IN is true for no row. %s keeps the rows that have no partner.",
                        value, listed, form)
                : Finding.sentence(
                        "%s is NULL in %s rows, which NOT IN drops though they have no partner. %s keeps them.",
                        value, tested, form);
        String replacement = isVolatile
                ? "(((" + value + ") IN ("
                        + analysis.queryText().text(in.subquery().query()) + ")) IS NOT TRUE)"
                : "NOT EXISTS (" + correlated(operands, in.subquery()) + ")";
        return Optional.of(new Finding(
                Finding.Kind.NOT_IN_OVER_NULLS,
                1,
                evidence,
                new FixBuilder(analysis).replace(not, replacement).build()));
    }

    /** The most NULLs in any of these table columns, among the rows that pass the scan's filters. */
    private long storedNulls(List<SqlExpression> expressions) {
        return expressions.stream()
                .flatMap(expression ->
                        analysis
                                .queryText()
                                .sourceMap()
                                .valueOf(expression)
                                .flatMap(analysis.lineage()::bareOriginOf)
                                .stream())
                .filter(origin -> origin.scan().columns().contains(origin.column()))
                .mapToLong(origin -> analysis.diagnostics().count(origin.scan(), new IsNull(origin.column())))
                .max()
                .orElse(0);
    }

    private static List<SqlExpression> selected(SqlExpression.Subquery subquery) {
        return subquery.query().body() instanceof QueryBody.Select select
                ? select.items().stream()
                        .flatMap(item -> item instanceof SelectItem.Single single
                                ? Stream.of(single.expression())
                                : Stream.empty())
                        .toList()
                : List.of();
    }

    /**
     * The subquery for NOT EXISTS. The equalities go into its own WHERE if no name can be captured there; otherwise it
     * is wrapped in a derived table.
     */
    private String correlated(List<SqlExpression> operands, SqlExpression.Subquery subquery) {
        QueryText queryText = analysis.queryText();
        List<SqlExpression> selected = selected(subquery);
        Set<String> inner = LogicalPlans.aliases(queryText.sourceMap().planOf(subquery)).stream()
                .map(alias -> alias.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        List<String> outer = operands.stream()
                .flatMap(expression -> qualified(expression, inner).stream())
                .toList();
        if (subquery.query().isBare()
                && subquery.query().body() instanceof QueryBody.Select select
                && isPlain(select)
                && outer.size() == operands.size()
                && selected.size() == operands.size()
                && selected.stream().allMatch(SqlExpression.ColumnReference.class::isInstance)) {
            Stream<String> equalities = IntStream.range(0, outer.size())
                    .mapToObj(index -> queryText.text(selected.get(index)) + " = " + outer.get(index));
            return "SELECT 1 " + queryText.text(select) + " WHERE "
                    + Stream.concat(
                                    equalities,
                                    Stream.ofNullable(select.where()).map(queryText::conjunct))
                            .collect(Collectors.joining(" AND "));
        }
        List<String> names = IntStream.rangeClosed(1, operands.size())
                .mapToObj(index -> "listed_" + index)
                .toList();
        return "SELECT 1 FROM (" + queryText.text(subquery.query()) + ") AS listed (" + String.join(", ", names)
                + ") WHERE "
                + IntStream.range(0, names.size())
                        .mapToObj(index -> names.get(index) + " = " + queryText.operand(operands.get(index)))
                        .collect(Collectors.joining(" AND "));
    }

    private boolean isPlain(QueryBody.Select select) {
        return analysis.queryText().has(select)
                && select.groupBy() == null
                && !select.groupByAll()
                && select.having() == null
                && select.qualify() == null;
    }

    private Optional<String> qualified(SqlExpression expression, Set<String> hidden) {
        return analysis.lineage().tables().stream()
                .filter(reference -> expression instanceof SqlExpression.ColumnReference
                        && !hidden.contains(reference.alias().toLowerCase(Locale.ROOT)))
                .filter(reference -> analysis.queryText().readsDirectly(expression, reference))
                .findFirst()
                .map(reference -> reference.sql(
                        ((SqlExpression.ColumnReference) expression).column().text()));
    }
}
