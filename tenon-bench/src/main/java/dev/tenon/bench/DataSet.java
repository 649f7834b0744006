package dev.tenon.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** A folder with one Parquet file per table of a suite, written by DuckDB with its default options. */
record DataSet(Path folder) {
    private static final String EXTENSION = ".parquet";

    /** Generates the data unless it is there. The folder appears by one rename, so it is never half written. */
    static DataSet ensure(Path root, Suite suite, double scale, PrintWriter progress) throws IOException, SQLException {
        String name = suite.name() + "-sf"
                + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
        Path folder = root.resolve(name);
        if (!Files.isDirectory(folder)) {
            progress.println("Generating " + folder + " (once)");
            progress.flush();
            Path partial = Files.createDirectories(root.resolve(name + ".partial"));
            write(suite, scale, partial);
            Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
        }
        return new DataSet(folder);
    }

    SortedMap<String, Path> filesByTable() throws IOException {
        SortedMap<String, Path> filesByTable = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            files.filter(file -> file.toString().endsWith(EXTENSION))
                    .forEach(file ->
                            filesByTable.put(file.getFileName().toString().replace(EXTENSION, ""), file));
        }
        return filesByTable;
    }

    private static void write(Suite suite, double scale, Path folder) throws SQLException {
        try (Connection duckDb = DriverManager.getConnection(Engine.Kind.DUCKDB.url());
                Statement statement = duckDb.createStatement()) {
            suite.generate(duckDb.unwrap(DuckDBConnection.class), scale);
            for (String table : tables(statement)) {
                statement.execute("COPY " + table + " TO " + SqlText.literal(folder.resolve(table + EXTENSION)));
            }
        }
    }

    private static List<String> tables(Statement statement) throws SQLException {
        List<String> tables = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery("SHOW TABLES")) {
            while (rows.next()) {
                tables.add(rows.getString(1));
            }
        }
        return tables;
    }
}
