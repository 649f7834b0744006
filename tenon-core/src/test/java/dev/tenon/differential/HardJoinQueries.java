package dev.tenon.differential;

import dev.tenon.differential.QueryGenerator.Query;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Writes random queries over {@link HardJoinTables} in the shapes that have algorithms of their own: aggregates over many-to-many
 * joins, cycles, conditions that are no equalities, the latest earlier row, and a top-N over joins. Each result is fully determined.
 */
final class HardJoinQueries {
    static final int TABLES = 3;

    private static final String JOIN_KINDS = "INNER|INNER|INNER|INNER|LEFT|LEFT|RIGHT|FULL|SEMI|ANTI";

    /** In these templates, {@code $1} and {@code $2} are aliases, which may be the same. */
    private static final List<String> AGGREGATES = """
            count(*)
            count(*)
            count($1.t)
            count(*) FILTER (WHERE $1.t > 1)
            sum($1.v)
            sum($1.m)
            sum($1.x)
            sum($1.t) FILTER (WHERE $2.m > 0.5)
            sum(CASE WHEN $1.k > 1 THEN $2.m ELSE 0 END)
            sum(coalesce($1.t, 7))
            sum($1.t * $2.m)
            sum($1.t + $2.t)
            sum(1)
            CAST(CAST(avg($1.t) AS FLOAT) AS DOUBLE)
            CAST(CAST(avg($1.x) AS FLOAT) AS DOUBLE)
            min($1.f)
            max($1.s)
            max($1.t)
            min($1.d)
            bool_or($1.t > 2)
            count(DISTINCT $1.t)
            count(DISTINCT $1.j)
            sum(DISTINCT $1.m)""".lines().toList();

    /**
     * Each reads the row of {@code b} that is nearest to {@code a} by column {@code $c}, where {@code $match} compares the two. {@code $later}
     * is true of a row {@code c} that matches too and is nearer.
     */
    private static final List<String> NEAREST_ROWS = """
            SELECT a.id, (SELECT b.$c FROM $B b WHERE $match ORDER BY b.$c $order LIMIT 1) FROM $A a
            SELECT a.id, (SELECT b.m FROM $B b WHERE $match ORDER BY b.$c $order, b.id LIMIT 1) FROM $A a
            SELECT a.id, (SELECT b.id FROM $B b WHERE $match ORDER BY b.$c $order, b.id DESC LIMIT 1), (SELECT $max(b.$c) FROM $B b WHERE $match) FROM $A a
            SELECT a.id, (SELECT b.id FROM $B b WHERE $match ORDER BY b.$c, b.id LIMIT 1 OFFSET 1) FROM $A a
            SELECT a.id, n.id, n.s FROM $A a LEFT JOIN LATERAL (SELECT b.id, b.s FROM $B b WHERE $match ORDER BY b.$c $order, b.id LIMIT 1) n ON TRUE
            SELECT a.k, n.id FROM $A a, LATERAL (SELECT b.id FROM $B b WHERE $match ORDER BY b.$c $order, b.m NULLS FIRST, b.id LIMIT 1) n
            SELECT a.k, (SELECT $max(b.$c) FROM $B b WHERE $match) FROM $A a
            SELECT a.id, c.id FROM $A a $kind JOIN $B c ON c.k = a.k AND c.$c = (SELECT $max(b.$c) FROM $B b WHERE $match)
            SELECT a.id, b.id FROM $A a $kind JOIN $B b ON $match QUALIFY row_number() OVER (PARTITION BY a.id ORDER BY b.$c $order, b.id) = 1
            SELECT a.k, b.$c FROM $A a $kind JOIN $B b ON $match QUALIFY rank() OVER (PARTITION BY a.id ORDER BY b.$c $order) = 1
            SELECT * FROM (SELECT a.k, b.$c, rank() OVER (PARTITION BY a.k, a.$c ORDER BY b.$c $order) AS n FROM $A a $kind JOIN $B b ON $match) r WHERE n = 1
            SELECT a.id, b.id FROM $A a $kind JOIN $B b ON $match WHERE NOT EXISTS (SELECT 1 FROM $B c WHERE $later)
            SELECT a.id, b.id FROM $A a $kind JOIN $B b ON $match LEFT JOIN $B c ON $later WHERE c.id IS NULL
            SELECT a.k, a.$c, $max(b.$c) FROM $A a $kind JOIN $B b ON $match GROUP BY 1, 2""".lines().toList();

    /** A FROM clause, and the aliases that can be read above it. */
    private record From(String sql, List<String> aliases) {}

    private final Dice dice;
    private final HardJoinConditions conditions;
    private final int maxRelations;
    private int aliasCount;

    HardJoinQueries(Dice dice, int maxRelations) {
        this.dice = dice;
        this.conditions = new HardJoinConditions(dice);
        this.maxRelations = maxRelations;
    }

    Query next() {
        aliasCount = 0;
        return switch (dice.between(0, 11)) {
            case 0, 1 -> new Query(summary(tree(dice.between(2, maxRelations), JOIN_KINDS)), false);
            case 2, 3 -> new Query(rowsOrSummary(cycle()), false);
            case 4, 5, 6 -> new Query(rowsOrSummary(structuredJoin()), false);
            case 7, 8 -> new Query(subquery(), false);
            case 9 -> new Query(nearestRow(), false);
            default -> topN(tree(dice.between(2, 3), "INNER|INNER|LEFT|LEFT|LEFT|RIGHT|FULL|SEMI|ANTI"));
        };
    }

    /** An acyclic join of so many tables, by equalities. */
    private From tree(int count, String kinds) {
        From from = table();
        for (int joined = 1; joined < count; joined++) {
            from = join(
                    from,
                    dice.oneOf(kinds),
                    (one, other) -> conditions.equality(one, other) + conditions.extras(one, other));
        }
        return from;
    }

    /** A path of edges from {@code k} to {@code j} that is closed, perhaps with a chord and a tail. */
    private From cycle() {
        From from = table();
        int length = dice.between(3, Math.min(4, maxRelations));
        for (int edge = 1; edge < length; edge++) {
            String previous = from.aliases().get(edge - 1);
            String first = from.aliases().get(0);
            boolean closes = edge == length - 1;
            from = join(
                    from,
                    dice.oneOf(closes ? "INNER|INNER|INNER|INNER|INNER|SEMI|LEFT" : "INNER"),
                    (any, next) ->
                            (dice.percent(85) ? previous + ".j = " + next + ".k" : conditions.equality(previous, next))
                                    + (closes ? " AND " + next + ".j = " + first + ".k" : "")
                                    + (dice.percent(20) ? " AND " + any + ".k < " + next + ".k" : "")
                                    + conditions.extras(any, next));
        }
        if (dice.percent(20)) {
            String end = dice.pick(from.aliases());
            from = join(
                    from, "INNER", (any, chord) -> any + ".k = " + chord + ".k AND " + chord + ".j = " + end + ".k");
        }
        return dice.percent(20) ? join(from, dice.oneOf(JOIN_KINDS), conditions::equality) : from;
    }

    private From structuredJoin() {
        From from = join(tree(dice.percent(20) ? 2 : 1, JOIN_KINDS), dice.oneOf(JOIN_KINDS), conditions::structured);
        return dice.percent(15) ? join(from, dice.oneOf(JOIN_KINDS), conditions::equality) : from;
    }

    private String subquery() {
        From outer = table();
        From inner = tree(dice.percent(25) ? dice.between(2, 3) : 1, "INNER|INNER|LEFT");
        String one = outer.aliases().get(0);
        String other = inner.aliases().get(0);
        String rows = " FROM " + inner.sql() + " WHERE " + conditions.structured(one, other) + ")";
        String column = "." + dice.oneOf("t|t|k|m|f|s|d");
        String test = switch (dice.between(0, 5)) {
            case 0, 1 -> dice.oneOf("|NOT ") + "EXISTS (SELECT 1" + rows;
            case 2 -> one + column + dice.oneOf(" IN| NOT IN") + " (SELECT " + other + column + rows;
            case 3 -> "(SELECT count(*)" + rows + " < 2";
            default ->
                dice.oneOf("||NOT ") + "(" + one + column + dice.oneOf(" <| <=| >| >=| <>| =") + dice.oneOf(" ALL| ANY")
                        + " (SELECT "
                        + other + column + " FROM " + inner.sql() + " WHERE "
                        + (dice.percent(50) ? conditions.equality(one, other) : conditions.filter(other)) + "))";
        };
        return switch (dice.between(0, 3)) {
            case 0 -> "SELECT " + one + ".id, " + test + " FROM " + outer.sql();
            case 1 -> "SELECT " + one + ".k, (SELECT " + aggregate(inner) + rows + " FROM " + outer.sql();
            default ->
                "SELECT " + one + ".id FROM " + outer.sql() + " WHERE " + test
                        + (dice.percent(20) ? " OR " + conditions.filter(one) : "");
        };
    }

    private String nearestRow() {
        boolean earlier = dice.percent(70);
        String match = dice.oneOf("|b.k = a.k AND |b.k = a.k AND |b.k = a.k AND b.j = a.j AND ") + "b.$c "
                + dice.oneOf(earlier ? "<|<=" : ">|>=") + " a.$c"
                + (dice.percent(25) ? " AND " + conditions.filter(dice.oneOf("a|b|b")) : "");
        return dice.pick(NEAREST_ROWS)
                .replace("$later", match.replace("b.", "c.") + " AND c.$c " + (earlier ? ">" : "<") + " b.$c")
                .replace("$match", match + (dice.percent(8) ? " AND " + conditions.residual("a", "b") : ""))
                .replace("$c", dice.oneOf("t|t|d|z|m|f|s"))
                .replace("$order", earlier == dice.percent(90) ? "DESC" : "ASC")
                .replace("$max", earlier == dice.percent(90) ? "max" : "min")
                .replace("$kind", dice.oneOf("INNER|LEFT"))
                .replace("$A", tableName())
                .replace("$B", tableName());
    }

    /** Either the order is total, or only the sort keys are returned, or only the number of rows. */
    private Query topN(From from) {
        String lead = dice.percent(75) ? from.aliases().get(0) : dice.pick(from.aliases());
        List<String> keys = new ArrayList<>(dice.several(1, 2, () -> lead + "." + dice.oneOf("t|m|f|s|d|id|k|t + 1")));
        String limit = " LIMIT " + dice.oneOf("1|2|3|5|20") + dice.oneOf("||| OFFSET 1| OFFSET 4");
        String rows = " FROM " + from.sql() + where(from);
        List<String> outputs = List.copyOf(keys);
        if (dice.percent(10)) {
            return new Query(
                    "SELECT count(*), count(n) <= count(*) FROM (SELECT " + column(from) + " AS n" + rows + limit
                            + ") r",
                    false);
        } else if (dice.percent(60)) {
            keys.add(lead + ".id");
            from.aliases().forEach(alias -> keys.add(alias + ".id"));
            outputs = dice.several(1, 4, () -> column(from));
        }
        String order = keys.stream()
                .map(key -> key + dice.oneOf("|| DESC| DESC| NULLS FIRST| DESC NULLS FIRST"))
                .collect(Collectors.joining(", "));
        return new Query("SELECT " + String.join(", ", outputs) + rows + "\nORDER BY " + order + limit, true);
    }

    private String rowsOrSummary(From from) {
        return dice.percent(60)
                ? summary(from)
                : "SELECT "
                        + from.aliases().stream().map(alias -> alias + ".id").collect(Collectors.joining(", ")) + ", "
                        + column(from) + " FROM " + from.sql() + where(from);
    }

    private String summary(From from) {
        String rows = " FROM " + from.sql() + where(from);
        if (dice.percent(15)) {
            return "SELECT DISTINCT " + String.join(", ", dice.several(1, 2, () -> column(from))) + rows;
        }
        List<String> keys = dice.several(0, dice.between(1, 2), () -> column(from));
        return "SELECT " + keys.stream().map(key -> key + ", ").collect(Collectors.joining())
                + String.join(", ", dice.several(1, dice.between(1, 4), () -> aggregate(from))) + rows
                + (keys.isEmpty() ? "" : "\nGROUP BY " + String.join(", ", keys));
    }

    private String aggregate(From from) {
        return dice.pick(AGGREGATES).replace("$1", dice.pick(from.aliases())).replace("$2", dice.pick(from.aliases()));
    }

    private String column(From from) {
        return dice.pick(from.aliases()) + "." + dice.oneOf("id|id|k|k|j|t|m|s|d");
    }

    private String where(From from) {
        return dice.percent(25) ? "\nWHERE " + conditions.filter(dice.pick(from.aliases())) : "";
    }

    /** Joins one more table. {@code on} is given one of the earlier aliases, and the new one. */
    private From join(From left, String kind, BinaryOperator<String> on) {
        From right = table();
        String condition = on.apply(dice.pick(left.aliases()), right.aliases().get(0));
        return new From(
                left.sql() + "\n" + kind + " JOIN " + right.sql() + " ON " + condition,
                kind.matches("SEMI|ANTI") ? left.aliases() : Lists.concat(left.aliases(), right.aliases()));
    }

    private From table() {
        String alias = "r" + aliasCount++;
        return new From(tableName() + " " + alias, List.of(alias));
    }

    private String tableName() {
        return "t" + dice.between(0, TABLES - 1);
    }
}
