package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnMetaDataTest extends ConnectedTest {
    @Test
    void showsDefaultsAndComments() throws SQLException {
        statement.execute(
                "CREATE TABLE t (n INT DEFAULT 7, s VARCHAR DEFAULT 'it''s' COMMENT 'a word', d DATE) COMMENT 'all'");
        DatabaseMetaData metaData = connection.getMetaData();

        assertThat(rows(metaData.getColumns(null, null, "t", null), "COLUMN_DEF", "REMARKS"))
                .containsExactly("7|null", "'it''s'|a word", "null|null");
        assertThat(rows(metaData.getTables(null, null, "t", null), "REMARKS")).containsExactly("all");
    }

    @Test
    void theColumnListingIsNotBoundByTheLimitsOfAStatement() throws SQLException {
        String columns =
                IntStream.range(0, 500).mapToObj(index -> "c" + index + " INT").collect(Collectors.joining(", "));
        for (int table = 0; table < 45; table++) {
            statement.execute("CREATE TABLE wide" + table + " (" + columns + ")");
        }
        assertThat(rows(connection.getMetaData().getColumns(null, null, "wide%", null), "COLUMN_NAME"))
                .hasSize(45 * 500)
                .startsWith("c0", "c1")
                .endsWith("c499");
    }
}
