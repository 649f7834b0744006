package dev.tenon.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Joins whose answers are small cost what their inputs cost. */
class GrowthTest {
    static List<GrowthCase> cases() {
        return GrowthCase.all();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void tenTimesTheRowsAreAtMostFifteenTimesTheWork(GrowthCase each) throws SQLException {
        try (Engine tenon = new Engine(Engine.Kind.TENON)) {
            each.createTable(tenon, 10_000);
            long work = each.work(tenon);
            each.createTable(tenon, 100_000);
            assertThat(work).isGreaterThanOrEqualTo(10_000);
            assertThat(each.work(tenon)).isLessThanOrEqualTo(15 * work);
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    @Tag("slow")
    void aMillionRowsGiveTheAnswerInLittleMemory(GrowthCase each) throws SQLException {
        try (Engine tenon = new Engine(Engine.Kind.TENON)) {
            each.createTable(tenon, GrowthCase.ROWS);
            assertThat(each.run(tenon)).isEqualTo(each.answer());
            tenon.limitMemory("32MB");
            assertThat(each.run(tenon)).isEqualTo(each.answer());
        }
    }
}
