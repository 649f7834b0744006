package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the estimates to the truth on tables that are too large to be sampled whole. */
class EstimateTest {
    private static final double TOLERATED_FACTOR = 2;
    private static final Pattern ESTIMATE = Pattern.compile("estimated rows ([\\d,]+)");

    private static Database database;

    @BeforeAll
    static void load() throws SQLException {
        database = Database.underTest(Variant.DEFAULT);
        database.execute("""
                CREATE TABLE line AS
                SELECT range AS id, range // 4 * 32 AS basket, range // 10000 AS day, part, (part + 7 * (range % 3)) % 500 AS supplier,
                       'name-' || part AS name, range % 10 AS low, range % 10 + 1 AS high,
                       CASE WHEN range % 5 > 0 THEN 42 ELSE range END AS skewed,
                       CASE WHEN range % 10 < 3 THEN part END AS sparse
                FROM (SELECT range, range * range % 1000003 % 20000 AS part FROM range(1500000))""");
        database.execute("CREATE TABLE part AS SELECT range AS id, range % 50 AS size FROM range(20000)");
        database.execute("""
                CREATE TABLE offer AS
                SELECT range // 3 AS part, (range // 3 + 7 * (range % 3)) % 500 AS supplier FROM range(60000)""");
        database.execute("CREATE TABLE calendar AS SELECT range - 3000 AS day, range // 50 AS season FROM range(9000)");
        database.execute(
                "CREATE TABLE fan AS SELECT CASE WHEN range % 2 = 0 THEN 42 ELSE range END AS idol FROM range(200)");
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM line WHERE name LIKE '%77%'",
                "SELECT id FROM line WHERE low = 3 AND high = 4",
                "SELECT id FROM line WHERE sparse IS NULL",
                "SELECT id FROM line WHERE day < 5",
                "SELECT id FROM line WHERE day = 70",
                "SELECT id FROM line WHERE id BETWEEN 1000 AND 1999",
                "SELECT DISTINCT basket FROM line",
                "SELECT DISTINCT day FROM line",
                "SELECT DISTINCT name FROM line",
                "SELECT DISTINCT skewed FROM line",
                "SELECT DISTINCT id % 1000 FROM line",
                "SELECT DISTINCT substr(name, 1, 5) FROM line",
                "SELECT a.id FROM part a JOIN part b ON a.id % 5000 = b.id % 5000",
                "SELECT a.range FROM range(1000000) a JOIN range(500000) b ON a.range = b.range",
                "SELECT a.id FROM part a JOIN part b ON b.id BETWEEN a.id - 3 AND a.id + 3",
                "SELECT l.id FROM line l JOIN part p ON l.part = p.id AND l.low = p.size",
                "SELECT l.id FROM line l JOIN part p ON l.part = p.id AND l.name = 'name-' || p.id",
                "SELECT id FROM line JOIN fan ON skewed = idol",
                "SELECT id FROM line l JOIN calendar c ON l.day = c.day WHERE season = 61",
                "SELECT l.id FROM line l JOIN part p ON l.part = p.id WHERE p.size = 7 AND l.low < 5",
                "SELECT l.id FROM line l JOIN part p ON l.sparse = p.id",
                "SELECT l.id FROM line l JOIN offer o ON l.part = o.part AND l.supplier = o.supplier",
                "SELECT l.id FROM line l LEFT JOIN part p ON l.part = p.id AND p.size = 7",
                "SELECT id FROM line WHERE part IN (SELECT id FROM part WHERE size < 5)",
                "SELECT id FROM line l WHERE NOT EXISTS (SELECT 1 FROM part p WHERE p.id = l.part AND size < 40)"
            })
    void isNearTheTruth(String query) throws SQLException {
        double actual = Double.parseDouble(
                database.query("SELECT count(*) FROM (" + query + ") q").get(0));
        Matcher estimate = ESTIMATE.matcher(database.query("EXPLAIN " + query).get(0));

        assertThat(estimate.find()).isTrue();
        assertThat(Double.parseDouble(estimate.group(1).replace(",", "")))
                .isBetween(actual / TOLERATED_FACTOR, actual * TOLERATED_FACTOR);
    }
}
