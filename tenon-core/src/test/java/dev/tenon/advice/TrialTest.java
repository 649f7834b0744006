package dev.tenon.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.advice.check.Finding;
import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.advice.trial.ResultChecksum;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.profile.QueryProfile;
import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import dev.tenon.testing.Sql;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ADVISE VERIFY, COMPARE JOINS and SHOW PROFILE. */
class TrialTest {
    private static final String JOIN = "SELECT count(*), max(a.n + b.n) FROM points a JOIN points b ON ";

    @AutoClose
    private final AdviceFixture fixture = new AdviceFixture();

    @BeforeEach
    void createTable() {
        fixture.table("points", 2000, "i AS n");
    }

    /** The first of these fixes changes a table, the second adds an index, and the third is a setting. */
    @Test
    @Tag("slow")
    void verifyingLeavesTheDatabaseAndTheSessionAsTheyWere(@TempDir Path folder) {
        String query = "SELECT max(e.note) FROM few f JOIN events e ON e.id = f.id JOIN codes c ON c.code = e.note";
        String state =
                "SHOW CREATE TABLE events; SHOW CREATE TABLE codes; SHOW FILES FROM events; SHOW TABLES; SHOW VARIABLES";
        try (Database database = Database.open(folder)) {
            Session session = database.openSession();
            Sql.run(session, """
                    CREATE TABLE events AS SELECT i * 7919 % 200000 AS id, i AS note FROM range(200000) AS r (i);
                    CREATE TABLE codes AS SELECT CAST(i AS VARCHAR) AS code FROM range(200000) AS r (i);
                    CREATE TABLE few AS SELECT i * 40000 AS id FROM range(5) AS r (i); SET runtime_filter_mode = 'off'""");
            List<List<String>> before = Stream.of(state.split(";"))
                    .map(show -> Sql.run(session, show))
                    .toList();
            List<String> files = Sql.files(folder);

            assertThat(Sql.run(session, "ADVISE " + query).toString())
                    .contains("CREATE OR REPLACE TABLE codes", "CREATE INDEX by_id", "RESET runtime_filter_mode");
            assertThat(Sql.run(session, "ADVISE VERIFY " + query)).allMatch(row -> row.endsWith("| true"));
            assertThat(Stream.of(state.split(";")).map(show -> Sql.run(session, show)))
                    .isEqualTo(before);
            assertThat(Sql.files(folder)).isEqualTo(files);
        }
    }

    @Test
    void aDoubtAboutTheAnswerStaysAndShowsThatTheResultDiffers() {
        fixture.run("CREATE TABLE listed AS VALUES (1), (NULL)");
        assertThat(fixture.run("ADVISE VERIFY SELECT count(*) FROM points WHERE n NOT IN (FROM listed)"))
                .singleElement()
                .asString()
                .startsWith("NOT IN over NULLs | answer | 1.00")
                .endsWith("| false");
    }

    @Test
    void aFixMustGainTimeAndKeepTheResult() {
        Finding slow = new Finding(Finding.Kind.NESTED_LOOP, 1, "", null);
        assertThat(verification(100, 50, 1).confirms(slow)).isTrue();
        assertThat(verification(100, 95, 1).confirms(slow)).isFalse();
        assertThat(verification(100, 50, 2).confirms(slow)).isFalse();
        assertThat(verification(100, 50, 2).confirms(new Finding(Finding.Kind.MANY_TO_MANY, 1, "", null)))
                .isTrue();
    }

    @Test
    void aChecksumIgnoresOrderAndRoundingButNotWhichRowHasWhichValue() {
        ResultChecksum checksum = checksum(List.of("a", "b"), 0.1 + 0.2, 5.0);
        assertThat(checksum.matches(checksum(List.of("b", "a"), 5.0, 0.3))).isTrue();
        assertThat(checksum.matches(checksum(List.of("a", "b"), 5.0, 0.3))).isFalse();
        assertThat(checksum.matches(checksum(List.of("a", "c"), 0.3, 5.0))).isFalse();
        assertThat(checksum(List.of("a"), Double.NaN).matches(checksum(List.of("a"), (Double) null)))
                .isFalse();
    }

    @Test
    void compareJoinsPutsPredictionsBesideCounts() {
        assertThat(fixture.run("COMPARE JOINS " + JOIN + "a.n = b.n"))
                .map(row -> row.replaceFirst("\\d+\\.\\d \\| ", "")
                        .replace(" |", "")
                        .strip())
                .containsExactly(
                        "hash none true true 2 2 4000 4000 2000 2000 0 0 0 0 0 0",
                        "grace hash none false true 2 2 4000 4000 2000 2000 0 0 4000 4000 0 0",
                        "sort merge none false true 2 2 4000 4000 2000 2000 0 0 0 0 0 0",
                        "nested loop none false true 2001 2001 4002000 4002000 4000000 4000000 0 0 0 0 0 0",
                        "block nested loop none false true 2 2 4000 4000 4000000 4000000 0 0 0 0 0 0");
    }

    @Test
    @Tag("slow")
    void compareJoinsStopsAHopelessPlan() {
        fixture.table("points", 400_000, "i AS n");
        fixture.run("SET trial_seconds = 1");
        assertThat(fixture.run("COMPARE JOINS " + JOIN + "a.n = b.n"))
                .filteredOn(row -> row.contains("nested loop"))
                .hasSize(2)
                .allMatch(row -> row.contains("| null |") && row.contains("stopped"));
        assertThatThrownBy(() -> fixture.run("COMPARE JOINS SELECT 1")).hasMessageContaining("no join");
    }

    @Test
    void parametersAreWrittenIntoTheFix() {
        assertThat(Sql.rows(fixture.session()
                        .execute("ADVISE SELECT count(*) FROM points WHERE n NOT IN (?, NULL) AND ? <> ''", 2, "it's")))
                .singleElement()
                .asString()
                .contains("n NOT IN (2) AND 'it''s' <> ''");
    }

    @Test
    void aTimeoutEndsTheWholeStatement() {
        fixture.table("points", 400_000, "i AS n");
        SqlStatement advise = SqlStatement.parse("ADVISE VERIFY " + JOIN + "a.n * b.n = 7");
        assertThatThrownBy(() ->
                        fixture.session().execute(advise, List.of(), new StatementControl(Duration.ofMillis(200))))
                .hasMessageContaining("timeout");
    }

    @Test
    void theProfileIsThatOfTheLastQuery() {
        assertThatThrownBy(() -> fixture.run(JOIN + "a.n = b.n; SHOW PROFILE"))
                .hasMessageContaining("SET enable_profile = true");
        List<String> profile = fixture.run("SET enable_profile = true; SELECT 1;" + JOIN
                + "a.n = b.n; SHOW TABLES; DROP TABLE points; SHOW PROFILE");

        assertThat(profile)
                .anyMatch(line -> line.contains("HASH JOIN INNER  (estimated rows 2,000, actual 2,000)"))
                .last()
                .asString()
                .startsWith("TOTAL");
        assertThat(profile).anyMatch(line -> line.contains("SLOWEST"));
        assertThat(fixture.run("SHOW PROFILE FORMAT=JSON"))
                .singleElement()
                .asString()
                .contains("\"slowest\" : true", "\"spread\"", "\"elapsed_nanoseconds\"");
    }

    @Test
    void aDeepProfileKeepsTo100Columns() {
        String joins = IntStream.range(0, 40)
                .mapToObj(join -> " JOIN points a_table_with_a_long_alias_" + join + " USING (n)")
                .collect(Collectors.joining());
        assertThat(fixture.run("EXPLAIN ANALYZE SELECT /*+ ORDERED */ count(*) FROM points" + joins))
                .allMatch(line -> line.length() <= 100)
                .contains("PART 2");
    }

    private static FixVerification verification(long before, long after, double value) {
        return new FixVerification(trial(before, 1), trial(after, value), 0);
    }

    private static QueryTrial trial(long nanoseconds, double value) {
        QueryProfile profile = new QueryProfile();
        profile.setElapsed(nanoseconds);
        BoundStatement.Query bound = new BoundStatement.Query(new LogicalValues(List.of(), List.of()), List.of());
        return new QueryTrial(
                new PlannedQuery(null, null, bound, null, null, null, null, null),
                new MeasuredRun(null, profile, false),
                checksum(List.of("a"), value));
    }

    private static ResultChecksum checksum(List<String> keys, Double... values) {
        ResultChecksum checksum = new ResultChecksum(List.of(Type.VARCHAR, Type.DOUBLE));
        checksum.accept(Batch.of(
                keys.size(), List.of(Vectors.of(Type.VARCHAR, keys), Vectors.of(Type.DOUBLE, Arrays.asList(values)))));
        return checksum;
    }
}
