package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.source.RangeSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.error.Cancellation;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.function.cast.Casts;
import dev.tenon.memory.Reservation;
import dev.tenon.optimize.Optimizer;
import dev.tenon.plan.Alias;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.Settings;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cancel ends a statement wherever it is, frees all that it holds, and leaves the session usable. */
class CancelTest {
    private static final TableSource ROWS = new RangeSource("range", Type.BIGINT, 0, 1, 10);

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
        // A join that partitions to disk reserves its buffers only once.
        database.disk.writes.runAt(200, database::cancel);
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

    @Test
    void stopsPlanning() {
        Cancellation cancellation = new Cancellation();
        ColumnFactory columns = new ColumnFactory();
        Supplier<LogicalPlan> scan = () -> new LogicalScan(
                new CancellingSource(cancellation::cancel),
                new Alias("t", columns.nextId()),
                List.of(columns.create("n", Type.BIGINT)),
                List.of(0));
        LogicalPlan joins = scan.get();
        for (int join = 0; join < 2; join++) {
            LogicalPlan next = scan.get();
            joins = new LogicalJoin(
                    JoinKind.INNER,
                    joins,
                    next,
                    new Comparison(
                            Comparison.Operator.EQUAL,
                            joins.columns().get(0),
                            next.columns().get(0)));
        }
        LogicalPlan plan = joins;
        Optimizer optimizer =
                new Optimizer(Settings.DEFAULTS, Casts.UTC_ENVIRONMENT, columns, cancellation, new HintLog());
        assertThatThrownBy(() -> optimizer.plan(plan)).hasMessage("The statement was cancelled");
    }

    private void assertCancelled(String sql) {
        assertThatThrownBy(() -> database.run(sql)).hasMessage("The statement was cancelled");
        assertTheSessionGoesOn();
    }

    private void assertTheSessionGoesOn() {
        database.reservations.disarm();
        database.disk.writes.disarm();
        database.assertNothingIsHeld("the cancel");
        assertThat(database.run("SELECT count(*) FROM range(3) a JOIN range(3) b USING (range)"))
                .containsExactly("3");
    }

    /** A table that cancels when the optimizer asks for its sample. Its rows cannot be read. */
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
