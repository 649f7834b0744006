package dev.tenon.differential;

import dev.tenon.differential.QueryGenerator.Query;
import java.util.List;

/** Random queries over {@link NestedTables}. In the expressions, {@code @} stands for a table's alias. */
final class NestedQueries {
    static final int TABLES = 3;

    private static final String NUMBER = "@.k|@.k|@.s.a|@.l[1]|@.l[-1]|@.l[@.k]|@.d.n|@.d.s.a|@.d.l[2]|@.m['x']"
            + "|@.ls[1].a|@.ll[1][2]|@.d.m['y'][1]|len(@.l)::INTEGER";
    private static final String WORD = "@.w|@.s.b|@.ws[1]|@.ls[-1].b|@.d.s.b|map_keys(@.m)[1]";
    private static final String NUMBERS = "@.l|@.l|@.l|@.d.l|@.ll[1]|@.l[1:2]|@.l[2:]|[@.k]|[@.k, @.s.a]|@.d.m['x']"
            + "|map_values(@.m)|flatten(@.ll)|list_sort(@.l)|list_transform(@.ls, lambda x: x.a)"
            + "|list_filter(@.l, lambda x: x > @.k)|coalesce(@.l, @.d.l)|CASE WHEN @.k = 1 THEN @.l ELSE @.ll[2] END";
    private static final String WORDS = "@.ws|@.ws|map_keys(@.m)|string_split(@.w, ',')|[@.w, @.s.b]";
    private static final String PAIR = "@.s|@.s|@.d.s|@.ls[1]|{'a': @.k, 'b': @.w}|coalesce(@.s, @.d.s)";
    private static final String PAIRS = "@.ls|@.ls|@.ls[:1]|[@.s, @.d.s]";
    private static final String LISTS = "@.ll|@.ll|map_values(@.d.m)|[@.l]";

    private static final List<String> NESTED =
            List.of(NUMBERS, NUMBERS, WORDS, PAIR, PAIR, PAIRS, LISTS, "@.m", "@.d.m", "@.d");
    private static final List<Members> MEMBERS = List.of(
            new Members(NUMBERS, NUMBER),
            new Members(NUMBERS, NUMBER),
            new Members(WORDS, WORD),
            new Members(PAIRS, PAIR),
            new Members(LISTS, NUMBERS));

    /** Lists, and values of the type of their elements. */
    private record Members(String lists, String elements) {}

    private final Dice dice;

    NestedQueries(Dice dice) {
        this.dice = dice;
    }

    Query next() {
        return switch (dice.between(0, 11)) {
            case 0, 1, 2, 3 -> unordered(join());
            case 4, 5 -> unordered(unnest());
            case 6 -> unordered(group());
            case 7 -> sort();
            case 8 -> unordered(window());
            case 9 -> unordered(setOperation());
            default -> unordered(subquery());
        };
    }

    private String join() {
        String kind = dice.oneOf("JOIN|JOIN|LEFT JOIN|RIGHT JOIN|FULL JOIN|SEMI JOIN|ANTI JOIN");
        String from = table("a") + " " + kind + " " + table("b") + " ON " + condition("a", "b");
        if (kind.startsWith("SEMI") || kind.startsWith("ANTI")) {
            return "SELECT a.id, " + any("a") + " FROM " + from + where("a");
        }
        if (dice.percent(25)) {
            return "SELECT a.id, b.id, " + any("b") + ", " + any("c") + " FROM " + from
                    + dice.oneOf(" JOIN | LEFT JOIN ") + table("c") + " ON " + condition(dice.oneOf("a|b"), "c");
        }
        return "SELECT a.id, b.id, " + any("a") + ", " + any("b") + " FROM " + from + where(dice.oneOf("a|b"));
    }

    private String condition(String left, String right) {
        boolean swapped = dice.percent(50);
        String x = swapped ? right : left;
        String y = swapped ? left : right;
        String main = dice.percent(50) ? comparison(x, y) : membership(x, y);
        return switch (dice.between(0, 9)) {
            case 0 -> main + " AND " + of(NUMBER, x) + dice.oneOf(" = | < | <> ") + of(NUMBER, y);
            case 1 -> main + " AND " + filter(x);
            case 2 -> main + dice.oneOf(" AND | OR ") + membership(y, x);
            default -> main;
        };
    }

    private String comparison(String x, String y) {
        String kind = dice.percent(20) ? NUMBER : dice.pick(NESTED);
        return of(kind, x) + dice.oneOf(" = | = | = | = | IS NOT DISTINCT FROM | < | >= | <> ") + of(kind, y);
    }

    private String membership(String x, String y) {
        Members members = dice.pick(MEMBERS);
        String list = of(members.lists(), x);
        String element = of(members.elements(), y);
        return switch (dice.between(0, 5)) {
            case 0, 1 -> "list_contains(" + list + ", " + element + ")";
            case 2 -> of(NUMBER, y) + " = ANY (" + of("@.l|@.d.l|@.ll[1]", x) + ")";
            case 3 -> "map_contains(" + x + ".m, " + of(WORD, y) + ")";
            default -> "list_has_any(" + list + ", " + of(members.lists(), y) + ")";
        };
    }

    private String unnest() {
        Members members = dice.pick(MEMBERS);
        String list = of(members.lists(), "a");
        boolean numbered = dice.percent(50);
        String lateral = "UNNEST(" + list + ")" + (numbered ? " WITH ORDINALITY AS u (e, n)" : " AS u (e)");
        String from = table("a") + (dice.percent(50) ? " CROSS JOIN " + lateral : " LEFT JOIN " + lateral + " ON true");
        String select = "SELECT a.id, u.e, " + (numbered ? "u.n, " : "");
        return switch (dice.between(0, 6)) {
            case 0 -> "SELECT a.id, unnest(" + list + "), unnest(" + of(NUMBERS, "a") + ") FROM " + table("a");
            case 1 -> "SELECT u.e, count(*), sum(a.k) FROM " + from + " GROUP BY u.e";
            case 2, 3 ->
                select + any("b") + " FROM " + from + dice.oneOf(" JOIN | LEFT JOIN | FULL JOIN ") + table("b")
                        + " ON u.e = " + of(members.elements(), "b") + where("a");
            case 4 ->
                "SELECT a.id, b.id, v.e." + dice.oneOf("a|b") + " FROM " + table("b") + " JOIN " + table("a") + " ON "
                        + condition("a", "b") + " CROSS JOIN UNNEST(a.ls) AS v (e)";
            case 5 -> "SELECT a.id, v.e FROM " + table("a") + ", UNNEST(a.ll) AS u (e), UNNEST(u.e) AS v (e)";
            default -> select + any("a") + " FROM " + from + where("a");
        };
    }

    private String group() {
        String aggregate = dice.oneOf("min(v)|max(v)|count(DISTINCT v)|array_agg(v ORDER BY id DESC)"
                + "|array_agg(v ORDER BY v, id)|first(v ORDER BY id)|array_agg(v ORDER BY id) FILTER (WHERE id > 3)");
        return "SELECT g, count(*), " + aggregate + " FROM (SELECT a.id, " + any("a") + " AS g, " + any("a")
                + " AS v FROM " + table("a") + ") GROUP BY " + dice.oneOf("g|g|g|ROLLUP (g)");
    }

    private Query sort() {
        return new Query(
                "SELECT a.id, " + any("a") + " FROM " + table("a") + " ORDER BY " + order("a") + ", " + order("a")
                        + ", a.id" + dice.oneOf("|| LIMIT 3| LIMIT 5 OFFSET 2"),
                true);
    }

    private String window() {
        String partition = dice.percent(60) ? "PARTITION BY " + any("a") + " " : "";
        String function = dice.oneOf("rank()|dense_rank()|lag(#)|lead(#, 2)|first_value(#)|min(#)|max(#)|array_agg(#)");
        String frame =
                function.endsWith("()") ? "" : ", a.id" + dice.oneOf("| ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING");
        return "SELECT a.id, " + function.replace("#", any("a")) + " OVER (" + partition + "ORDER BY " + order("a")
                + frame + ") FROM " + table("a");
    }

    private String setOperation() {
        String kind = dice.pick(NESTED);
        return "SELECT " + of(kind, "a") + " FROM " + table("a")
                + dice.oneOf(" UNION | UNION ALL | INTERSECT | EXCEPT | INTERSECT ALL | EXCEPT ALL ") + "SELECT "
                + of(kind, "b") + " FROM " + table("b");
    }

    private String subquery() {
        String matches = " FROM " + table("b") + " WHERE " + condition("a", "b");
        String kind = dice.pick(NESTED);
        String value = switch (dice.between(0, 5)) {
            case 0 -> dice.oneOf("|NOT ") + "EXISTS (SELECT 1" + matches + ")";
            case 1 -> "(SELECT count(*)" + matches + ")";
            case 2 -> "(SELECT " + any("b") + matches + " ORDER BY b.id LIMIT 1)";
            case 3 -> "(SELECT array_agg(" + any("b") + " ORDER BY b.id)" + matches + ")";
            case 4 -> "(SELECT sum(e) FROM UNNEST(" + of(NUMBERS, "a") + ") AS u (e) WHERE e <> a.k)";
            default -> of(kind, "a") + " IN (SELECT " + of(kind, "b") + " FROM " + table("b") + where("b") + ")";
        };
        return dice.percent(40) && value.contains("EXISTS")
                ? "SELECT a.id, " + any("a") + " FROM " + table("a") + " WHERE " + value
                : "SELECT a.id, " + value + " FROM " + table("a");
    }

    private String where(String alias) {
        return dice.percent(30) ? " WHERE " + filter(alias) : "";
    }

    private String filter(String alias) {
        return switch (dice.between(0, 3)) {
            case 0 -> any(alias) + dice.oneOf(" IS NULL| IS NOT NULL");
            case 1 -> of(NUMBERS, alias) + dice.oneOf(" = [1]| > [1, 2]| <> []");
            default -> of(NUMBER, alias) + dice.oneOf(" = 1| > 1| <= 2");
        };
    }

    private String order(String alias) {
        return any(alias) + dice.oneOf("| DESC") + dice.oneOf(" NULLS FIRST| NULLS LAST");
    }

    private String any(String alias) {
        return of(dice.percent(35) ? dice.pick(List.of(NUMBER, WORD)) : dice.pick(NESTED), alias);
    }

    private String of(String expressions, String alias) {
        return dice.oneOf(expressions).replace("@", alias);
    }

    private String table(String alias) {
        return "t" + dice.between(0, TABLES - 1) + " " + alias;
    }

    private static Query unordered(String sql) {
        return new Query(sql, false);
    }
}
