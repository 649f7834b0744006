package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.differential.QueryGenerator.Query;
import dev.tenon.testing.Database;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Prepared {@link HardJoinQueries}, which soon run by a generic plan, give the rows of their text with the values in it. */
class PreparedDifferentialTest {
    private static final int QUERIES_PER_SEED = Integer.getInteger("queries", 10);
    private static final int EXECUTIONS = 5;
    private static final Pattern TABLE = Pattern.compile("\\bt\\d(?= r\\d)");
    private static final Pattern COMPARED_NUMBER = Pattern.compile("(?<=[=<>] )\\d\\b(?!\\.)");
    private static final Pattern PARAMETER = Pattern.compile("\\?");

    @TestFactory
    Stream<DynamicTest> answersAreThoseOfTheText() {
        return Seeds.fromProperties(Sweep.size(1, 6)).stream()
                .map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed)));
    }

    private static void run(long seed) throws SQLException {
        Dice dice = new Dice(seed);
        try (Database tenon = Database.underTest(new Variant(List.of("threads=2")))) {
            HardJoinTables tables = new HardJoinTables(dice, 60);
            for (int table = 0; table < HardJoinQueries.TABLES; table++) {
                tenon.execute("CREATE TABLE t" + table + " AS " + tables.next());
            }
            HardJoinQueries queries = new HardJoinQueries(dice, 4);
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                Query query = queries.next();
                String filtered = TABLE.matcher(query.sql())
                        .replaceAll(table -> dice.percent(50)
                                ? table.group()
                                : "(FROM %s WHERE %s ?)".formatted(table.group(), dice.oneOf("k =|j =|t <|id <>")));
                check(tenon, COMPARED_NUMBER.matcher(filtered).replaceAll("?"), query.ordered(), dice);
            }
        }
    }

    private static void check(Database tenon, String sql, boolean ordered, Dice dice) throws SQLException {
        int count = (int) PARAMETER.matcher(sql).results().count();
        List<List<Integer>> executions =
                dice.several(EXECUTIONS, EXECUTIONS, () -> dice.several(count, count, () -> dice.between(0, 9)));
        List<List<String>> results = tenon.queryEach(sql, executions);
        for (int execution = 0; execution < EXECUTIONS; execution++) {
            Iterator<Integer> values = executions.get(execution).iterator();
            String text =
                    PARAMETER.matcher(sql).replaceAll(mark -> values.next().toString());
            assertThat(Rows.difference(withOneZero(tenon.query(text)), withOneZero(results.get(execution)), ordered))
                    .as("%s with %s", sql, executions.get(execution))
                    .isEmpty();
        }
    }

    /** Either zero may stand for a group that holds both. */
    private static List<String> withOneZero(List<String> rows) {
        return rows.stream().map(row -> row.replace("-0.0", "0.0")).toList();
    }
}
