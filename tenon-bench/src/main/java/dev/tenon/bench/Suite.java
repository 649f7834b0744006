package dev.tenon.bench;

import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBConnection;

/** A set of benchmark queries and the generator of their data. */
interface Suite {
    String name();

    /** Creates the suite's tables, and no others, in an empty DuckDB database. The same scale gives the same rows. */
    void generate(DuckDBConnection duckDb, double scale) throws SQLException;

    List<Query> queries();
}
