package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Forces random orders on random trees of inner, outer, semi and anti joins. Whichever of them the optimizer takes for
 * legal must give what the joins give as written.
 */
class JoinOrderTest {
    private static final int TABLES = 6;
    private static final int QUERIES = Sweep.size(8, 20);
    private static final int ORDERS = 12;

    /** {@code visible} leaves out the tables that a semi or anti join hides. */
    private record Tree(String sql, List<String> visible, List<String> tables) {}

    @Test
    void everyOrderThatIsTakenGivesTheWrittenResult() throws SQLException {
        int obeyed = 0;
        int refused = 0;
        for (long seed : Seeds.fromProperties(Sweep.size(1, 5))) {
            Dice dice = new Dice(seed);
            try (Database database = filled(dice)) {
                for (int query = 0; query < QUERIES; query++) {
                    Tree tree = tree(0, dice.between(3, TABLES), dice);
                    String rest = select(tree, dice);
                    List<String> expected = database.query("SELECT /*+ SET_VAR(enable_optimizer = false) */ " + rest);
                    for (int order = 0; order < ORDERS; order++) {
                        String sql = "SELECT /*+ LEADING(%s) SET_VAR(predicate_transfer = %s) */ %s"
                                .formatted(shape(tree.tables(), dice), dice.oneOf("off|always"), rest);
                        assertThat(Rows.difference(expected, database.query(sql), false))
                                .as("seed %d: %s", seed, sql)
                                .isEmpty();
                        boolean used = database.query("EXPLAIN " + sql).stream()
                                .anyMatch(line -> line.contains("- used: LEADING"));
                        obeyed += used ? 1 : 0;
                        refused += used ? 0 : 1;
                    }
                }
            }
        }
        assertThat(obeyed).isGreaterThan(refused / 8);
        assertThat(refused).isPositive();
    }

    private static Database filled(Dice dice) throws SQLException {
        Database database = Database.underTest(new Variant(List.of("threads=1")));
        for (int table = 0; table < TABLES; table++) {
            String values = "0|1|2|" + dice.oneOf("3|NULL") + "|NULL";
            List<String> rows = dice.several(2, 9, () -> "(" + dice.oneOf(values) + ", " + dice.oneOf(values) + ")");
            database.execute("CREATE TABLE t" + table + " (a INT, b INT)");
            database.execute("INSERT INTO t" + table + " VALUES " + String.join(", ", rows));
        }
        return database;
    }

    private static String select(Tree tree, Dice dice) {
        String from = " FROM " + tree.sql() + (dice.percent(30) ? " WHERE " + condition(tree, tree, dice) : "");
        if (dice.percent(30)) {
            String value = column(tree, dice);
            return column(tree, dice) + ", " + dice.oneOf("count(*)|max(" + value + ")") + ", count(" + value
                    + "), sum(" + value + ")" + from + " GROUP BY 1";
        }
        return tree.visible().stream()
                        .filter(table -> dice.percent(80))
                        .map(table -> table + ".*, ")
                        .collect(Collectors.joining())
                + "1" + from;
    }

    private static Tree tree(int from, int to, Dice dice) {
        if (to - from == 1) {
            return new Tree("t" + from, List.of("t" + from), List.of("t" + from));
        }
        int middle = dice.percent(50) ? to - 1 : dice.between(from + 1, to - 1);
        Tree left = tree(from, middle, dice);
        Tree right = tree(middle, to, dice);
        String kind = dice.oneOf(
                "INNER|INNER|INNER|LEFT|LEFT|LEFT|LEFT|LEFT|RIGHT|SEMI|ANTI" + (dice.percent(30) ? "|FULL" : ""));
        String condition =
                condition(left, right, dice) + (dice.percent(20) ? " AND " + condition(left, right, dice) : "");
        List<String> visible =
                kind.equals("SEMI") || kind.equals("ANTI") ? left.visible() : concat(left.visible(), right.visible());
        return new Tree(
                "(" + left.sql() + " " + kind + " JOIN " + right.sql() + " ON " + condition + ")",
                visible,
                concat(left.tables(), right.tables()));
    }

    private static String condition(Tree left, Tree right, Dice dice) {
        String form = dice.oneOf(
                "L = R|L = R|L = R|L = R|L = R|L <= R|L IS NOT DISTINCT FROM R|coalesce(L, 1) = R|L = coalesce(R, 1)|K + L = R|(K IS NULL OR L = R)|K IS NULL|TRUE");
        return form.replaceAll("\\bK\\b", column(left, dice))
                .replaceAll("\\bL\\b", column(left, dice))
                .replaceAll("\\bR\\b", column(right, dice));
    }

    private static String column(Tree tree, Dice dice) {
        return dice.pick(tree.visible()) + dice.oneOf(".a|.b");
    }

    /** A random tree over two or more of the tables. */
    private static String shape(List<String> tables, Dice dice) {
        List<String> left = new ArrayList<>(tables);
        int joins = dice.percent(50) ? 1 : dice.between(1, tables.size() - 1);
        String last = "";
        for (int join = 0; join < joins; join++) {
            last = "(" + left.remove(dice.between(0, left.size() - 1)) + " "
                    + left.remove(dice.between(0, left.size() - 1)) + ")";
            left.add(last);
        }
        return last;
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
