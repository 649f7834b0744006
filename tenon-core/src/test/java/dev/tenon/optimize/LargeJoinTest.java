package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins of many tables, on both sides of the size at which the search turns greedy. */
class LargeJoinTest {
    @ParameterizedTest
    @CsvSource({"chain, 12", "chain, 64", "chain, 70", "star, 9", "star, 64", "tree, 40", "clique, 7", "clique, 64"})
    @Tag("slow")
    void needsNoProduct(String shape, int tables) throws SQLException {
        IntUnaryOperator parent = switch (shape) {
            case "star" -> table -> 0;
            case "tree" -> table -> table / 3;
            default -> table -> table - 1;
        };
        String from =
                IntStream.range(0, tables).mapToObj(table -> "t t" + table).collect(Collectors.joining(", "));
        String where = IntStream.range(1, tables)
                .mapToObj(table -> "t%d.id = t%d.%s"
                        .formatted(table, parent.applyAsInt(table), shape.equals("clique") ? "id" : "next"))
                .collect(Collectors.joining(" AND "));
        String query = "SELECT count(*) FROM " + from + " WHERE " + where;

        try (Database database = Database.underTest(Variant.DEFAULT)) {
            database.execute("CREATE TABLE t AS SELECT range AS id, (range + 1) % 10 AS next FROM range(10)");
            List<String> plan = database.query("EXPLAIN " + query);

            assertThat(plan)
                    .filteredOn(line -> line.contains("HASH JOIN INNER"))
                    .hasSize(tables - 1);
            assertThat(database.query("EXPLAIN " + query)).isEqualTo(plan);
            assertThat(database.query(query)).containsExactly("10");
        }
    }
}
