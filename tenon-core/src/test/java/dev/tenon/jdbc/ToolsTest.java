package dev.tenon.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tenon.session.Database;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/** The driver under the tools that people use it with. */
class ToolsTest {
    record Order(long id, String customerName, BigDecimal total, LocalDate placed) {}

    @Test
    void sqlLineRunsAScriptAndListsTheCatalog(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("script.sql"), """
                CREATE TABLE pets (id INT PRIMARY KEY, name VARCHAR);
                INSERT INTO pets VALUES (1, 'Rex');
                SELECT name, range FROM pets JOIN range(3) ON id = range;
                !tables
                !columns pets
                !primarykeys pets
                !indexes pets
                !typeinfo
                !procedures
                !dbinfo
                """);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SqlLine shell = new SqlLine();
        shell.setOutputStream(out);
        shell.setErrorStream(out);

        SqlLine.Status status = shell.begin(
                new String[] {
                    "-u",
                    "jdbc:tenon:",
                    "-n",
                    "",
                    "-p",
                    "",
                    "--outputformat=csv",
                    "--historyFile=" + folder.resolve("history"),
                    "--run=" + script
                },
                InputStream.nullInputStream(),
                false);

        assertThat(out.toString(UTF_8))
                .contains(
                        "'Rex','1'",
                        "'pets','TABLE'",
                        "'name','12','VARCHAR'",
                        "'id','1','PRIMARY'",
                        "'DECIMAL','3','38'",
                        "Tenon JDBC driver")
                .doesNotContain("Error", "Exception", "not supported");
        assertThat(status).isEqualTo(SqlLine.Status.OK);
    }

    @Test
    void springWorksThroughAPool() {
        try (TenonDataSource source = new TenonDataSource();
                HikariDataSource pool = pool(config -> config.setDataSource(source))) {
            JdbcTemplate jdbc = new JdbcTemplate(pool);
            LocalDate day = LocalDate.of(2024, 2, 29);
            jdbc.execute(
                    "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer_name VARCHAR, total DECIMAL(8, 2), placed DATE)");
            jdbc.batchUpdate(
                    "INSERT INTO orders VALUES (?, ?, ?, ?)",
                    List.of(new Object[] {1, "Ann", 9.5, day}, new Object[] {2, null, null, null}));
            new TransactionTemplate(new DataSourceTransactionManager(pool)).executeWithoutResult(transaction -> {
                assertThat(jdbc.update("DELETE FROM orders")).isEqualTo(2);
                transaction.setRollbackOnly();
            });

            assertThat(new NamedParameterJdbcTemplate(jdbc)
                            .query(
                                    "FROM orders WHERE id IN (:ids) ORDER BY id",
                                    Map.of("ids", List.of(1, 2)),
                                    new DataClassRowMapper<>(Order.class)))
                    .containsExactly(new Order(1, "Ann", new BigDecimal("9.50"), day), new Order(2, null, null, null));
            assertThatThrownBy(() -> jdbc.update("INSERT INTO orders (id) VALUES (?)", 1))
                    .isInstanceOf(DuplicateKeyException.class);
            assertThatThrownBy(() -> jdbc.queryForList("FROM nothing")).isInstanceOf(BadSqlGrammarException.class);
        }
    }

    @Test
    void thePooledConnectionsOfAFolderShareItsTables(@TempDir Path folder) throws SQLException {
        try (HikariDataSource writers = pool(config -> config.setJdbcUrl("jdbc:tenon:" + folder));
                HikariDataSource readers = pool(config -> {
                    config.setDataSourceClassName(TenonDataSource.class.getName());
                    config.addDataSourceProperty("url", "jdbc:tenon:" + folder);
                    config.setReadOnly(true);
                })) {
            new JdbcTemplate(writers).execute("CREATE TABLE t AS FROM range(3)");

            assertThat(new JdbcTemplate(readers).queryForObject("SELECT sum(range) FROM t", Integer.class))
                    .isEqualTo(3);
            assertThatThrownBy(() -> new JdbcTemplate(readers).execute("DROP TABLE t"))
                    .hasMessageContaining("read-only");
        }
    }

    @Test
    void aDataSourceLeavesAProgramsDatabaseOpen() throws SQLException {
        try (Database database = Database.open()) {
            database.registerFunction("twice", long.class, long.class, n -> 2 * n);
            try (TenonDataSource source = new TenonDataSource(database)) {
                assertThat(new JdbcTemplate(source).queryForObject("SELECT twice(?)", Long.class, 21))
                        .isEqualTo(42);
            }
            assertThat(database.openSession().query(Long.class, "SELECT twice(1)"))
                    .containsExactly(2L);
        }
    }

    /** Browsers of databases call them all. */
    @Test
    void nearlyEveryQuestionToTheMetaDataHasAnAnswer() throws SQLException, IllegalAccessException {
        List<String> unanswered = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:tenon:")) {
            for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
                Object[] arguments = Arrays.stream(method.getParameterTypes())
                        .map(type -> type == int.class ? (Object) 1 : type == boolean.class ? false : null)
                        .toArray();
                try {
                    method.invoke(connection.getMetaData(), arguments);
                } catch (InvocationTargetException refused) {
                    unanswered.add(method.getName());
                }
            }
        }
        assertThat(unanswered).containsExactlyInAnyOrder("getFunctionColumns", "getBestRowIdentifier");
    }

    private static HikariDataSource pool(Consumer<HikariConfig> setUp) {
        HikariConfig config = new HikariConfig();
        config.setMaximumPoolSize(3);
        setUp.accept(config);
        return new HikariDataSource(config);
    }
}
