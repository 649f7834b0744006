package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.backend.Backend;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.bind.Binder;
import dev.tenon.bind.context.FileAccess;
import dev.tenon.catalog.Catalog;
import dev.tenon.error.Cancellation;
import dev.tenon.execute.LocalBackend;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.format.FileTables;
import dev.tenon.format.Tables;
import dev.tenon.function.Environment;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.io.LocalFileStore;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.StackBudget;
import dev.tenon.optimize.Optimizer;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.setting.Settings;
import dev.tenon.sql.SqlParser;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A physical plan can be sent to another process: its copy needs no catalog, and gives the same rows. */
class PlanSerializationTest {
    private static final Environment ENVIRONMENT = new Environment(ZoneOffset.UTC, Instant.EPOCH);

    @Test
    void theCopyOfAPlanRunsAfterItsDatabaseHasClosed(@TempDir Path folder) throws Exception {
        Path colours = Files.writeString(folder.resolve("colours.csv"), "id,colour\n0,red\n1,green\n");
        Path sales = folder.resolve("sales.parquet");
        byte[] serialized;
        try (Database database = Database.open()) {
            Session session = database.openSession();
            session.execute(
                    "CREATE TABLE items AS SELECT range AS id, range % 3 AS colour, 'item ' || range AS name FROM range(30)");
            session.execute("COPY (SELECT range % 100 AS item, 1.25 AS price FROM range(1000)) TO '" + sales + "'");
            serialized = serialize(plan(session, """
                    SELECT upper(coalesce(c.colour, 'none')) AS shade, count(DISTINCT i.id), sum(s.price * 2),
                           rank() OVER (ORDER BY sum(s.price) DESC)
                    FROM '%s' s JOIN items i ON i.id = s.item LEFT JOIN '%s' c ON c.id = i.colour
                    WHERE i.name LIKE 'item%%' AND i.id NOT IN (SELECT range FROM range(2))
                    GROUP BY shade ORDER BY shade""".formatted(sales, colours)));
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(serialized))) {
            assertThat(run((PhysicalPlan) in.readObject()))
                    .containsExactly("[GREEN, 9, 225.00, 2]", "[NONE, 10, 250.00, 1]", "[RED, 9, 225.00, 2]");
        }
    }

    private static PhysicalPlan plan(Session session, String sql) {
        ColumnFactory columns = new ColumnFactory();
        Binder binder = new Binder(
                session.transactions().catalog(),
                Catalog.DEFAULT_SCHEMA,
                new LocalFiles(),
                ENVIRONMENT,
                columns,
                FunctionRegistry.BUILT_IN,
                null,
                StackBudget.unchecked(),
                List.of(),
                new HintLog(),
                new HashSet<>(),
                new HashSet<>(),
                SourceMap.DISABLED);
        BoundStatement.Query query = (BoundStatement.Query) binder.bind(SqlParser.parse(sql));
        return new Optimizer(Settings.DEFAULTS, ENVIRONMENT, columns, new Cancellation(), new HintLog())
                .plan(query.plan());
    }

    private static byte[] serialize(PhysicalPlan plan) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(plan);
        }
        return bytes.toByteArray();
    }

    private static List<String> run(PhysicalPlan plan) {
        QueryContext context =
                new QueryContext(Settings.DEFAULTS, ENVIRONMENT, new MemoryBudget(Long.MAX_VALUE), new Cancellation());
        List<String> rows = new ArrayList<>();
        try (Backend backend = new LocalBackend();
                RunningQuery query = backend.start(plan, context)) {
            for (Batch batch = query.next(); batch != null; batch = query.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    List<Object> values = new ArrayList<>();
                    for (int column = 0; column < batch.columnCount(); column++) {
                        values.add(Vectors.get(plan.columns().get(column).type(), batch.column(column), row));
                    }
                    rows.add(values.toString());
                }
            }
        }
        return rows;
    }

    private record LocalFiles() implements FileAccess {
        @Override
        public FileTables get() {
            return Tables.in(new LocalFileStore());
        }

        @Override
        public FileAccess within(List<String> folders) {
            throw new AssertionError("No view here is confined");
        }
    }
}
