package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.RangeSource;
import dev.tenon.catalog.Split;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableReader;
import dev.tenon.catalog.TableSample;
import dev.tenon.catalog.TableSource;
import dev.tenon.catalog.TableWriter;
import dev.tenon.memory.Reservation;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.type.Field;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cancel ends a statement wherever it is, frees all that it holds, and leaves the session usable. */
class CancelTest {
    private static final TableSource ROWS = new RangeSource("range", 0, 1, 10);

    private final WatchedDatabase database = new WatchedDatabase();

    @AfterEach
    void close() {
        database.close();
    }

    /** The inputs would take days, so only the cancel can end these. */
    @ParameterizedTest
    @EnumSource(JoinAlgorithmSetting.class)
    void stopsAJoinThatReadsItsInputs(JoinAlgorithmSetting algorithm) {
        database.set("join_algorithm='" + algorithm + "'", "memory_limit='1MB'", "threads=4");
        database.cancelAtReservation(200);
        assertCancelled("SELECT count(*) FROM range(1000000000000) a JOIN range(1000000000000) b ON a.range = b.range");
    }

    /** Small inputs with one key: the first rows show that the join is making its ten billion pairs. */
    @ParameterizedTest
    @EnumSource(JoinAlgorithmSetting.class)
    void stopsAJoinThatGivesItsRows(JoinAlgorithmSetting algorithm) {
        database.set("join_algorithm='" + algorithm + "'", "memory_limit='2MB'", "threads=4");
        String query = "SELECT * FROM range(100000) a JOIN range(100000) b ON a.range // 100000 = b.range // 100000";
        try (Result result = database.start(query)) {
            assertThat(result.next()).isTrue();
            database.cancel();
            assertThatThrownBy(result::buffer).hasMessage("The statement was cancelled");
            assertTheSessionGoesOn();
        }
    }

    /** EXPLAIN runs nothing, so it is the optimizer that must notice. */
    @Test
    void stopsPlanning() {
        database.database().catalog().add(new CancellingTable(database::cancel), false);
        assertCancelled("EXPLAIN SELECT count(*) FROM t a JOIN t b USING (range) JOIN t c USING (range)");
    }

    private void assertCancelled(String sql) {
        assertThatThrownBy(() -> database.run(sql)).hasMessage("The statement was cancelled");
        assertTheSessionGoesOn();
    }

    private void assertTheSessionGoesOn() {
        database.assertNothingIsHeld("the cancel");
        assertThat(database.run("SELECT count(*) FROM range(3) a JOIN range(3) b USING (range)"))
                .containsExactly("3");
    }

    /** A table that cancels when the optimizer asks for its sample. Its rows cannot be read. */
    private record CancellingTable(Runnable cancel) implements Table {
        @Override
        public QualifiedName name() {
            return new QualifiedName(Catalog.DEFAULT_SCHEMA, "t");
        }

        @Override
        public List<Field> fields() {
            return ROWS.fields();
        }

        @Override
        public TableSource snapshot() {
            return new CancellingSource(cancel);
        }

        @Override
        public TableWriter<?> beginInsert() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void discard() {}
    }

    private record CancellingSource(Runnable cancel) implements TableSource {
        @Override
        public String name() {
            return "t";
        }

        @Override
        public List<Field> fields() {
            return ROWS.fields();
        }

        @Override
        public List<? extends Split> splits() {
            return ROWS.splits();
        }

        @Override
        public TableReader newReader(List<Integer> fields, Reservation memory) {
            throw new UnsupportedOperationException();
        }

        @Override
        public TableSample sample() {
            cancel.run();
            return ROWS.sample();
        }
    }
}
