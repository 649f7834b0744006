package dev.tenon.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainTest {
    private static final String QUERY = "SELECT count(*) FROM range(1000) a JOIN range(10) b ON a.range = b.range";

    @Test
    void givesTheReasonAndRivalsInLowerCase() throws SQLException {
        List<String> lines = explain("EXPLAIN " + QUERY);

        assertThat(lines).contains("  HASH JOIN INNER  (estimated rows 10)");
        assertThat(lines).anyMatch(line -> line.matches(" +- reason: has an equality; cheapest order .*"));
        assertThat(lines)
                .anyMatch(line ->
                        line.matches(" +- rejected: build on a \\(cost .*\\), block nested loop \\(cost .*\\)"));
        assertThat(lines).noneMatch(line -> line.contains("actual"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sort_merge | a.range = b.range | SORT MERGE | join_algorithm is sort_merge;
            sort_merge | a.range < b.range | RANGE | join_algorithm is sort_merge, which needs an equality between the sides
            grace_hash | a.range <> b.range | BLOCK NESTED LOOP | join_algorithm is grace_hash, which needs an equality between the sides
            hash | a.range <> b.range | BLOCK NESTED LOOP | join_algorithm is hash, which needs an equality between the sides
            """)
    void saysWhetherAForcedAlgorithmServes(String forced, String condition, String chosen, String reason)
            throws SQLException {
        assertThat(explainForcing(forced, "SELECT * FROM range(1000) a JOIN range(1000) b ON " + condition))
                .contains(chosen + " JOIN INNER", "- reason: " + reason);
    }

    @Test
    void saysThatSortMergeCannotServeNotIn() throws SQLException {
        assertThat(explainForcing(
                        "sort_merge",
                        "SELECT * FROM range(9) WHERE range NOT IN (SELECT nullif(range, 1) FROM range(5))"))
                .contains("HASH JOIN MARK", "join_algorithm is sort_merge, which cannot serve a null-aware key");
    }

    @Test
    void analyzeAddsWhatHappened() throws SQLException {
        assertThat(explain("EXPLAIN ANALYZE " + QUERY))
                .contains("  HASH JOIN INNER  (estimated rows 10, actual 10)")
                .anyMatch(line -> line.contains("rejected by runtime filters 990"));
    }

    @Test
    void wrapsLongDetails() throws SQLException {
        String sums = IntStream.range(0, 40).mapToObj(term -> "range + " + term).collect(Collectors.joining(", "));
        List<String> lines = explain("EXPLAIN SELECT " + sums + " FROM range(3)");

        assertThat(lines).allMatch(line -> line.length() <= 100).anyMatch(line -> line.contains("range + 39"));
    }

    @Test
    void jsonHasTheSameTree() throws SQLException, IOException {
        List<String> operators = new ArrayList<>();
        Set<String> names = new HashSet<>();
        try (JsonParser json =
                new JsonFactory().createParser(String.join("\n", explain("EXPLAIN ANALYZE FORMAT=JSON " + QUERY)))) {
            while (json.nextToken() != null) {
                if (json.currentToken() == JsonToken.FIELD_NAME) {
                    names.add(json.currentName());
                } else if ("operator".equals(json.currentName())) {
                    operators.add(json.getText());
                }
            }
        }

        assertThat(operators).containsExactly("AGGREGATE", "HASH JOIN INNER", "SCAN", "SCAN");
        assertThat(names).contains("estimated_rows", "keys", "runtime_filters", "reason", "rejected", "actual", "rows");
    }

    private static List<String> explain(String sql) throws SQLException {
        try (Database database = Database.underTest(Variant.DEFAULT)) {
            return database.query(sql);
        }
    }

    /** The plan on one line. */
    private static String explainForcing(String algorithm, String query) throws SQLException {
        try (Database database = Database.underTest(new Variant(List.of("join_algorithm='" + algorithm + "'")))) {
            return String.join(" ", database.query("EXPLAIN " + query)).replaceAll(" +", " ");
        }
    }
}
