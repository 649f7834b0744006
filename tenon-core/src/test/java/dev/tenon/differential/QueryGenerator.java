package dev.tenon.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes random join queries whose result is fully determined: no ties under a limit, no inexact sums. */
final class QueryGenerator {
    private static final int MAX_SUBQUERY_DEPTH = 2;
    private static final String JOIN_KINDS = "INNER|INNER|INNER|LEFT|LEFT|LEFT|RIGHT|FULL|SEMI|ANTI";

    record Query(String sql, boolean ordered) {}

    /** A FROM item and the columns that it offers. */
    private record Relation(String sql, List<Column> columns) {}

    private final Dice dice;
    private final Size size;
    private final List<RandomTable> tables;
    private final Conditions conditions;
    private int aliasCount;

    QueryGenerator(Dice dice, Size size, List<RandomTable> tables) {
        this.dice = dice;
        this.size = size;
        this.tables = tables;
        this.conditions = new Conditions(dice, size);
    }

    Query next() {
        aliasCount = 0;
        Relation from = joins(dice.between(dice.percent(15) ? 1 : 2, size.maxRelations));
        List<Column> columns = from.columns();
        String body = "\nFROM " + from.sql() + where(dice.several(0, dice.between(0, 2), () -> predicate(columns, 0)));
        List<String> outputs = new ArrayList<>();
        if (size == Size.LARGE || dice.percent(30)) {
            outputs.addAll(dice.several(
                    0, size == Size.LARGE ? 1 : 2, () -> dice.pick(columns).sql()));
            body += outputs.isEmpty() ? "" : "\nGROUP BY " + String.join(", ", outputs);
            outputs.add("count(*)");
            outputs.addAll(dice.several(1, 3, () -> aggregate(columns)));
        } else {
            outputs.addAll(dice.several(1, 5, () -> output(columns)));
        }
        String sql = "SELECT " + (dice.percent(10) ? "DISTINCT " : "") + String.join(", ", outputs) + body;
        return dice.percent(20) ? new Query(sql + orderByAll(outputs.size()), true) : new Query(sql, false);
    }

    private String orderByAll(int columnCount) {
        return IntStream.rangeClosed(1, columnCount)
                        .mapToObj(position -> position + dice.oneOf("|| DESC| NULLS FIRST| DESC NULLS FIRST"))
                        .collect(Collectors.joining(", ", "\nORDER BY ", ""))
                + dice.oneOf("| LIMIT 5| LIMIT 3 OFFSET 2| LIMIT 3000");
    }

    private String output(List<Column> columns) {
        return switch (dice.between(0, 19)) {
            case 0 -> scalarSubquery(columns, 0);
            case 1 -> "(" + subqueryTest(columns, 0) + ")";
            case 2 -> conditions.withDefault(dice.pick(columns));
            default -> dice.pick(columns).sql();
        };
    }

    private String aggregate(List<Column> columns) {
        String call = dice.percent(35)
                ? dice.oneOf("sum(|sum(|sum(DISTINCT ")
                        + conditions.numericKey(columns).sql()
                : dice.oneOf("count(|count(DISTINCT |min(|max(")
                        + dice.pick(columns).sql();
        return call + ")" + (dice.percent(15) ? " FILTER (WHERE " + conditions.filter(columns) + ")" : "");
    }

    /** A tree of joins of any shape over so many relations. */
    private Relation joins(int count) {
        if (count == 1) {
            return dice.percent(75) ? table() : derivedTable();
        }
        int rightCount = dice.percent(65) ? 1 : dice.between(1, count - 1);
        Relation left = joins(count - rightCount);
        if (rightCount == 1 && dice.percent(8)) {
            return lateralJoin(left);
        }
        if (rightCount == 1 && dice.percent(8)) {
            return asOfJoin(left);
        }
        Relation right = joins(rightCount);
        String rightSql = rightCount == 1 ? right.sql() : "(" + right.sql() + ")";
        List<Column> both = concat(left.columns(), right.columns());
        if (size == Size.TINY && dice.percent(6)) {
            return new Relation(left.sql() + "\nCROSS JOIN " + rightSql, both);
        }
        String kind = dice.oneOf(JOIN_KINDS);
        String on = dice.percent(size.percentKeyless)
                ? conditions.keylessLink(left.columns(), right.columns())
                : conditions.link(left.columns(), right.columns());
        if (kind.matches("INNER|LEFT") && dice.percent(8)) {
            on += " AND " + subqueryTest(dice.pick(List.of(left.columns(), right.columns(), both)), 1);
        }
        return new Relation(
                left.sql() + "\n" + kind + " JOIN " + rightSql + " ON " + on,
                kind.matches("SEMI|ANTI") ? left.columns() : both);
    }

    private Relation asOfJoin(Relation left) {
        Relation right = table();
        String on = conditions.asOfLink(
                left.columns(), right.columns(), right.columns().get(0));
        return new Relation(
                left.sql() + dice.oneOf("\nASOF|\nASOF LEFT") + " JOIN " + right.sql() + " ON " + on,
                concat(left.columns(), right.columns()));
    }

    private Relation lateralJoin(Relation left) {
        Relation inner = correlated(table(), left.columns(), MAX_SUBQUERY_DEPTH);
        Column key = conditions.numericKey(inner.columns());
        Relation right = dice.percent(50)
                ? select(List.of(key, dice.pick(inner.columns())), inner.sql() + dice.oneOf("| ORDER BY 1, 2 LIMIT 2"))
                : select(List.of(key.named("max(" + key.sql() + ")"), computed("count(*)")), inner.sql());
        return new Relation(
                left.sql() + dice.oneOf("\nINNER|\nLEFT") + " JOIN LATERAL " + right.sql() + " ON TRUE",
                concat(left.columns(), right.columns()));
    }

    private Relation table() {
        RandomTable table = dice.pick(tables);
        String alias = nextAlias();
        return new Relation(table.name() + " " + alias, table.columnsOf(alias));
    }

    /** Each form is a barrier, or nearly one, for some rewrite: filters must not cross a limit or a window. */
    private Relation derivedTable() {
        Relation input = table();
        Column key = conditions.numericKey(input.columns());
        Column other = dice.pick(input.columns());
        String id = input.columns().get(0).sql();
        String from = input.sql() + where(dice.several(0, 1, () -> conditions.filter(input.columns())));
        return switch (dice.between(0, 5)) {
            case 0 -> select(List.of(key, other), from);
            case 1 -> select(List.of(key, computed("1"), computed(conditions.withDefault(key))), from);
            case 2 -> select(List.of(key, other, computed("count(*)")), from + " GROUP BY 1, 2");
            case 3 -> select(List.of(key, other), from + " ORDER BY " + id + " DESC LIMIT " + size.maxRows / 3);
            case 4 -> {
                String window = "row_number() OVER (PARTITION BY " + other.sql() + " ORDER BY " + id + ")";
                yield select(List.of(key, other, computed(window)), from);
            }
            default -> {
                Relation second = table();
                String operator = dice.oneOf("UNION ALL|UNION ALL|UNION|INTERSECT|EXCEPT|EXCEPT ALL|INTERSECT ALL");
                String secondKey = conditions.numericKey(second.columns()).sql();
                yield select(List.of(key), from + " " + operator + " SELECT " + secondKey + " FROM " + second.sql());
            }
        };
    }

    private Relation select(List<Column> outputs, String from) {
        String alias = nextAlias();
        List<String> items = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (Column output : outputs) {
            String name = "x" + items.size();
            items.add(output.sql() + " AS " + name);
            columns.add(output.named(alias + "." + name));
        }
        return new Relation("(SELECT " + String.join(", ", items) + " FROM " + from + ") " + alias, columns);
    }

    private String predicate(List<Column> columns, int depth) {
        if (depth >= MAX_SUBQUERY_DEPTH || dice.percent(55)) {
            return conditions.filter(columns);
        }
        String test = subqueryTest(columns, depth);
        return dice.percent(20) ? "(" + test + " OR " + conditions.filter(columns) + ")" : test;
    }

    private String subqueryTest(List<Column> outer, int depth) {
        int form = dice.between(0, size == Size.TINY ? 6 : 5);
        if (form == 0) {
            String value = conditions.numericKey(outer).sql();
            return value + " " + conditions.comparison() + " " + scalarSubquery(outer, depth);
        }
        Relation input = subqueryInput();
        if (form <= 2) {
            return dice.oneOf("|NOT ") + "EXISTS (SELECT 1 FROM "
                    + correlated(input, outer, depth).sql() + ")";
        }
        Conditions.Pair pair = conditions.keyPair(outer, input.columns());
        String operator = form <= 5 ? dice.oneOf("IN|NOT IN") : conditions.comparison() + dice.oneOf(" ANY| ALL");
        String from = dice.percent(50)
                ? correlated(input, outer, depth).sql()
                : input.sql() + where(dice.several(0, 1, () -> predicate(input.columns(), depth + 1)));
        return pair.left().sql() + " " + operator + " (SELECT " + pair.right().sql() + " FROM " + from + ")";
    }

    private String scalarSubquery(List<Column> outer, int depth) {
        Relation input = correlated(subqueryInput(), outer, depth);
        String value = conditions.numericKey(input.columns()).sql();
        return dice.percent(20)
                ? "(SELECT " + value + " FROM " + input.sql() + " ORDER BY 1 LIMIT 1)"
                : "(SELECT " + dice.oneOf("count|count|sum|min|max") + "(" + value + ") FROM " + input.sql() + ")";
    }

    private Relation subqueryInput() {
        return joins(size == Size.TINY && dice.percent(20) ? 2 : 1);
    }

    /** Adds a WHERE that refers to the outer columns. On tiny tables, subqueries nested in it see those too. */
    private Relation correlated(Relation input, List<Column> outer, int depth) {
        List<Column> visible = size == Size.TINY ? concat(input.columns(), outer) : input.columns();
        List<String> conjuncts = concat(
                List.of(conditions.link(input.columns(), outer)),
                dice.several(0, dice.between(0, 1), () -> predicate(visible, depth + 1)));
        return new Relation(input.sql() + where(conjuncts), input.columns());
    }

    private String nextAlias() {
        return "r" + aliasCount++;
    }

    private static Column computed(String sql) {
        return new Column(sql, Family.NUMBER, false);
    }

    private static String where(List<String> conjuncts) {
        return conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts);
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
