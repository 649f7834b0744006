package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Runs a list of hard subqueries on many fillings of three tiny tables, beside DuckDB. {@code -Dseed} is the first
 * filling's seed and {@code -Dseeds} the number of fillings.
 */
class SubqueryDifferentialTest {
    private static final Path QUERIES = Path.of("src", "test", "resources", "differential", "subqueries.txt");

    @Test
    void answersAreDuckDbs() throws IOException, SQLException {
        List<String[]> cases = Files.readAllLines(QUERIES).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("\\|"))
                .toList();
        assertThat(cases).isNotEmpty();

        Map<String, String> firstFailures = new LinkedHashMap<>();
        for (long seed : Seeds.fromProperties(Sweep.size(2, Variant.ALL.size()))) {
            try (Referee referee =
                    new Referee(RandomRules.disable(Variant.ALL.get(Math.floorMod(seed, Variant.ALL.size())), seed))) {
                Dice dice = new Dice(seed);
                fill(referee, dice, "r", "a", "b");
                fill(referee, dice, "s", "c", "d");
                fill(referee, dice, "t", "e", "f");
                for (String[] fields : cases) {
                    referee.judge(fields[1], fields[fields.length - 1], false)
                            .ifPresent(
                                    failure -> firstFailures.putIfAbsent(fields[1], "seed " + seed + ": " + failure));
                }
            }
        }
        assertTrue(firstFailures.isEmpty(), () -> String.join("\n", firstFailures.values()));
    }

    /** Up to 8 rows of the values 0 to 3, a fifth of them NULL. */
    private static void fill(Referee referee, Dice dice, String table, String first, String second)
            throws SQLException {
        referee.execute("CREATE TABLE " + table + " (" + first + " INT, " + second + " INT)");
        List<String> rows = dice.several(0, 8, () -> "(" + value(dice) + ", " + value(dice) + ")");
        if (!rows.isEmpty()) {
            referee.execute("INSERT INTO " + table + " VALUES " + String.join(", ", rows));
        }
    }

    private static String value(Dice dice) {
        return dice.oneOf("0|1|2|3|NULL");
    }
}
