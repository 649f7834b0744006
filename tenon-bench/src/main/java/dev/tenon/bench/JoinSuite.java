package dev.tenon.bench;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;

/** Queries that each stress one shape of join: a kind of key, skew, a bad written order, a null-aware anti join. */
final class JoinSuite implements Suite {
    private static final Pattern NAMED_QUERY = Pattern.compile("-- name: (\\w+)\\R([^;]+)");

    private final String name;
    private final String dataFile;
    private final String queryFile;

    /** The suite of the queries in a resource file, on the data of {@code join-data.sql}. */
    JoinSuite(String queryFile) {
        this("joins", "join-data.sql", queryFile);
    }
    /** Suites of one name share one data set. */
    JoinSuite(String name, String dataFile, String queryFile) {
        this.name = name;
        this.dataFile = dataFile;
        this.queryFile = queryFile;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Query> queries() {
        return NAMED_QUERY
                .matcher(SqlText.resource(JoinSuite.class, queryFile))
                .results()
                .map(match -> Query.parse(match.group(1), match.group(2)))
                .toList();
    }

    @Override
    public void generate(DuckDBConnection duckDb, double scale) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            String factor = BigDecimal.valueOf(scale).toPlainString();
            statement.execute("CREATE MACRO scaled(n) AS greatest(1, (n * " + factor + ")::BIGINT)");
            for (String sql : SqlText.statements(SqlText.resource(JoinSuite.class, dataFile))) {
                statement.execute(sql);
            }
        }
    }
}
