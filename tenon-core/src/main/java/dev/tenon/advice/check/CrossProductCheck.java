package dev.tenon.advice.check;

import static java.util.Objects.requireNonNull;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.analysis.TableReference;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds tables of one FROM clause that no condition connects. It reads the query text, since the optimizer may count
 * such a product without executing it. An explicit CROSS JOIN is taken as intended.
 */
record CrossProductCheck(QueryAnalysis analysis) {
    List<Finding> find() {
        return Checks.each(analysis.queryText().selects(), this::check);
    }

    private Optional<Finding> check(QueryBody.Select select) {
        List<FromItem> parts = QueryText.parts(select.from());
        List<Set<FromItem>> groups = new ArrayList<>();
        List<FromItem> tables = tables(select.from());
        tables.forEach(table -> groups.add(Set.of(table)));
        List<SqlExpression> conditions = new ArrayList<>(QueryText.conjuncts(select.where()));
        for (FromItem part : parts) {
            if (part instanceof FromItem.Join join && join.condition() instanceof FromItem.On on) {
                conditions.addAll(QueryText.conjuncts(on.expression()));
                // ON TRUE is as explicit as CROSS JOIN.
                connect(
                        groups,
                        on.expression() instanceof SqlExpression.BooleanLiteral
                                        || join.type() != FromItem.JoinType.INNER
                                ? tables(join)
                                : List.of());
            } else if (part instanceof FromItem.Join join) {
                connect(groups, join.condition() != null || isExplicitCrossJoin(join) ? tables(join) : List.of());
            } else {
                connect(
                        groups,
                        Lists.concat(
                                List.of(part),
                                tablesWith(
                                        tables,
                                        LogicalPlans.freeColumns(rowsOf(part).plan()))));
            }
        }
        conditions.forEach(condition -> connect(groups, tablesWith(tables, columnsWithin(condition))));
        List<Set<FromItem>> sizable = groups.size() < 2 ? List.of() : Lists.filter(groups, group -> rows(group) > 1);
        if (sizable.size() < 2
                || sizable.stream().mapToDouble(this::rows).reduce(1, (one, other) -> one * other)
                        < QueryAnalysis.MANY_ROWS) {
            return Optional.empty();
        }
        return Optional.of(finding(select, sizable.get(0), sizable.get(1)));
    }

    private Finding finding(QueryBody.Select select, Set<FromItem> one, Set<FromItem> other) {
        String evidence = Finding.sentence(
                "No condition connects %s (%s rows) and %s (%s rows), which makes %s pairs.",
                names(one), rows(one), names(other), rows(other), (double) rows(one) * rows(other));
        Optional<String> key = visibleTables(one, select)
                .flatMap(
                        left -> visibleTables(other, select).flatMap(right -> LikelyKeys.between(left, right).stream()))
                .findFirst()
                .map(LikelyKeys.Pair::sql);
        if (key.isPresent()) {
            return new Finding(
                    Finding.Kind.CROSS_PRODUCT,
                    1,
                    evidence + " The fix guesses the key from the names of the columns.",
                    new FixBuilder(analysis).where(select, key.get()).build());
        }
        FixBuilder builder = new FixBuilder(analysis);
        QueryText.parts(select.from()).stream()
                .filter(part -> part instanceof FromItem.Join join
                        && join.condition() == null
                        && analysis.queryText().has(join))
                .forEach(join -> builder.replace(
                        join, analysis.queryText().text(join).equals(",") ? " CROSS JOIN" : "CROSS JOIN"));
        return new Finding(
                Finding.Kind.CROSS_PRODUCT,
                1,
                evidence + " Add the condition or, if every pair is wanted, say so as the fix does.",
                builder.build());
    }

    private boolean isExplicitCrossJoin(FromItem.Join join) {
        return !analysis.queryText().has(join)
                || analysis.queryText().text(join).toUpperCase(Locale.ROOT).contains("CROSS");
    }

    private Set<Column> columnsWithin(SqlExpression condition) {
        return analysis.queryText().namesWithin(condition).stream()
                .flatMap(name -> analysis.queryText().columns(name).stream())
                .collect(Collectors.toSet());
    }

    private List<FromItem> tablesWith(List<FromItem> tables, Set<Column> columns) {
        return Lists.filter(
                tables, table -> !Collections.disjoint(rowsOf(table).plan().columns(), columns));
    }

    /** The rows of the group's largest table, after the query's filters. */
    private long rows(Set<FromItem> group) {
        return group.stream()
                .mapToLong(item -> analysis.scans().stream()
                        .filter(scan -> rowsOf(item).plan() instanceof LogicalScan
                                && !Collections.disjoint(
                                        scan.fields().keySet(), rowsOf(item).columns()))
                        .findFirst()
                        .map(analysis.diagnostics()::count)
                        .orElseGet(
                                () -> analysis.diagnostics().count(rowsOf(item).plan(), Literal.TRUE)))
                .max()
                .orElse(0);
    }

    /** The group's tables that WHERE can reference, which excludes the inner side of a semi join. */
    private Stream<TableReference> visibleTables(Set<FromItem> group, QueryBody.Select select) {
        List<Column> visible = rowsOf(requireNonNull(select.from())).plan().columns();
        return analysis.lineage().tables().stream()
                .filter(reference -> reference.item() != null
                        && visible.containsAll(reference.columns())
                        && group.stream()
                                .anyMatch(item -> (item instanceof FromItem.Aliased aliased ? aliased.item() : item)
                                        .equals(reference.item())));
    }

    private String names(Set<FromItem> group) {
        return String.join(
                " + ",
                Lists.map(
                        group,
                        item -> item instanceof FromItem.Aliased aliased
                                ? aliased.alias().text()
                                : analysis.queryText().has(item)
                                        ? analysis.queryText().text(item)
                                        : "a subquery"));
    }

    private SourceMap.Rows rowsOf(FromItem item) {
        return analysis.queryText().sourceMap().rowsOf(item);
    }

    private static List<FromItem> tables(@Nullable FromItem item) {
        return Lists.filter(QueryText.parts(item), part -> !(part instanceof FromItem.Join));
    }

    private static void connect(List<Set<FromItem>> groups, List<FromItem> items) {
        List<Set<FromItem>> touched = Lists.filter(groups, group -> !Collections.disjoint(group, items));
        if (touched.size() > 1) {
            Set<FromItem> merged = new LinkedHashSet<>();
            touched.forEach(merged::addAll);
            groups.set(groups.indexOf(touched.get(0)), merged);
            groups.removeAll(touched);
        }
    }
}
