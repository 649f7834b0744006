package dev.tenon.advice;

import static dev.tenon.advice.check.Finding.Kind.BAD_ESTIMATE;
import static dev.tenon.advice.check.Finding.Kind.HINT_HURTS;
import static dev.tenon.advice.check.Finding.Kind.HINT_IGNORED;
import static dev.tenon.advice.check.Finding.Kind.LARGER_SIDE_BUILT;
import static dev.tenon.advice.check.Finding.Kind.MISSING_INDEX;
import static dev.tenon.advice.check.Finding.Kind.NESTED_LOOP;
import static dev.tenon.advice.check.Finding.Kind.OUTSIDE_SORT_KEY;
import static dev.tenon.advice.check.Finding.Kind.RUNTIME_FILTER_OFF;
import static dev.tenon.advice.check.Finding.Kind.RUNTIME_FILTER_USELESS;
import static dev.tenon.advice.check.Finding.Kind.SETTING_HURTS;
import static dev.tenon.advice.check.Finding.Kind.SPILL;
import static dev.tenon.advice.check.Finding.Kind.STOPPED;
import static dev.tenon.advice.check.Finding.Kind.UNEVEN_BUCKETS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Findings about plans, settings, hints and how tables are stored. */
class PlanAdviceTest {
    private static final String VALUES = "count(*), max(s.amount + t.price) ";
    private static final String JOIN = VALUES + "FROM items t JOIN sales s ON s.item = t.id";
    private static final String FEW = JOIN + " WHERE t.price % 50 = 0";

    @AutoClose
    private final AdviceFixture fixture = new AdviceFixture();

    @BeforeEach
    void createTables() {
        fixture.table("sales", 100_000, "i % 1000 AS item, i AS amount");
        fixture.table("items", 1000, "i AS id, i AS price");
    }

    @Test
    void queriesWithoutTheFaultsGetNoFindings() {
        fixture.assertNoFindings("SELECT " + JOIN);
        fixture.assertNoFindings("SELECT " + FEW);
        fixture.assertNoFindings("SELECT /*+ USE_HASH(t) */ " + JOIN);
        fixture.assertNoFindings("SELECT /*+ LEADING(s t) */ " + JOIN);
    }

    @Test
    void largerSideBuilt() {
        fixture.assertFixed(LARGER_SIDE_BUILT, "SELECT /*+ ORDERED */ " + JOIN)
                .says("100,000 rows of s", "the hint ORDERED")
                .proposes("SELECT " + JOIN)
                .keepsResult();
        fixture.assertFixed(LARGER_SIDE_BUILT, "SELECT " + JOIN.replace("JOIN", "STRAIGHT_JOIN"))
                .proposes("SELECT " + JOIN)
                .keepsResult();
        fixture.assertFixed(
                        LARGER_SIDE_BUILT, "SELECT /*+ SET_VAR(threads = 1, disable_join_reorder = true) */ " + JOIN)
                .proposes("SET_VAR(threads = '1')");
        fixture.run("SET disable_join_reorder = true");
        fixture.assertFixed(LARGER_SIDE_BUILT, "SELECT " + JOIN)
                .proposes("RESET disable_join_reorder;")
                .keepsResult();
    }

    @Test
    @Tag("slow")
    void aForcedNestedLoop() {
        fixture.run("SET join_algorithm = 'nested_loop'");
        fixture.assertFixed(NESTED_LOOP, "SELECT " + JOIN)
                .proposes("RESET join_algorithm;")
                .keepsResult();
    }

    @Test
    void hintsAndSettings() {
        fixture.assertFixed(HINT_IGNORED, "SELECT /*+ USE_HASH(t) USE_MERGE(nobody) */ " + JOIN)
                .says("nobody")
                .proposes("USE_HASH(t)")
                .keepsResult();
        fixture.assertFixed(HINT_IGNORED, "SELECT " + JOIN.replace("JOIN", "JOIN [shuffle]"))
                .says("one machine")
                .proposes("SELECT " + JOIN);
        fixture.assertFixed(HINT_HURTS, "SELECT /*+ USE_MERGE(s) */ " + JOIN)
                .proposes("SELECT " + JOIN)
                .keepsResult();
        fixture.run("SET join_algorithm = 'sort_merge'");
        fixture.assertFixed(SETTING_HURTS, "SELECT " + JOIN).keepsResult();
    }

    @Test
    void runtimeFilters() {
        fixture.run("INSERT INTO items VALUES (NULL, 1); INSERT INTO sales VALUES (NULL, 0)");
        fixture.assertNoFindings("SELECT " + FEW.replace("s.item = t.id", "s.item <=> t.id"));
        fixture.run("SET runtime_filter_mode = 'off'");
        fixture.assertNoFindings("SELECT " + JOIN);
        fixture.assertFixed(RUNTIME_FILTER_OFF, "SELECT " + FEW)
                .says("100,001 rows of s and keeps 2,000")
                .keepsResult();
        fixture.run("SET runtime_filter_type = 'min_max'");
        fixture.assertFixed(RUNTIME_FILTER_USELESS, "SELECT " + FEW).keepsResult();
    }

    @Test
    void aBadEstimate() {
        String query =
                "SELECT count(*), max(a.total + b.amount) FROM (SELECT amount, sum(item) AS total FROM sales GROUP BY amount HAVING %s) a JOIN sales b USING (amount)";
        fixture.assertNoFindings(query.formatted("count(*) > 0"));
        fixture.assertFixed(
                        BAD_ESTIMATE,
                        query.formatted("count(*) = 1 AND min(item) = max(item) AND sum(item) = max(item)"))
                .says("got 100,000")
                .proposes("CREATE TEMPORARY TABLE a_rows")
                .keepsResult();
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory_limit = '24MB'", "join_buffer_size = '1MB'", "join_algorithm = 'grace_hash'"})
    @Tag("slow")
    void aSpill(String setting) {
        String query = "SELECT max(a.text || b.text) FROM wide a JOIN wide b USING (id)";
        fixture.table("wide DUPLICATE KEY(id)", 300_000, "i AS id, repeat('x', 60) || i AS text");
        fixture.assertNoFindings(query);
        fixture.run("SET " + setting);
        fixture.assertFixed(SPILL, query)
                .says("to disk")
                .proposes(setting.split(" ")[0])
                .keepsResult();
    }

    @Test
    void aMissingIndex() {
        String join = "SELECT count(*), max(e.note) FROM items t JOIN events e ON e.id = t.id * 400 WHERE t.price % ";
        fixture.table("events", 400_000, "i * 7919 % 400000 AS id, i AS note");
        fixture.assertNoFindings(join + "2 = 0");
        fixture.assertFixed(MISSING_INDEX, join + "200 = 0")
                .says("400,000 rows of e to match 5")
                .proposes("CREATE INDEX by_id ON events (id)")
                .keepsResult();
        fixture.table("events", 400_000, "i * 7919 % 400000 AS id, i AS note");
        fixture.assertFixed(MISSING_INDEX, "SELECT note FROM events WHERE id = 200017")
                .keepsResult();
    }

    @Test
    void aKeyOutsideTheSortKey() {
        String query = "SELECT count(*), max(e.note + t.price) FROM items t JOIN events e USING (id)";
        fixture.table("events DUPLICATE KEY(note)", 500_000, "i * 7919 % 50000 AS id, i AS note");
        fixture.assertFixed(OUTSIDE_SORT_KEY, query)
                .says("span 10,000 rows")
                .proposes("DUPLICATE KEY(id)")
                .keepsResult();
        fixture.assertNoFindings(query);
    }

    @Test
    void unevenBuckets() {
        fixture.table(
                "sales DISTRIBUTED BY HASH(shop) BUCKETS 8",
                100_000,
                "i % 1000 AS item, i AS amount, if(i % 4 = 0, i, 0) AS shop");
        fixture.assertFixed(UNEVEN_BUCKETS, "SELECT " + JOIN)
                .says("Hashed by (shop)")
                .proposes("HASH(amount) BUCKETS 8")
                .keepsResult();
        fixture.assertNoFindings("SELECT " + JOIN);
    }

    @Test
    @Tag("slow")
    void aQueryThatRunsPastTheCapStillGetsItsFindings() {
        fixture.run("SET trial_seconds = 1");
        assertThat(
                        fixture.advise(
                                "SELECT max(a.amount * b.amount) FROM sales a, sales b, sales c WHERE a.amount * b.amount * c.amount = 7"))
                .extracting(AdviceFixture.Advice::finding)
                .contains(STOPPED.label());
        assertThat(fixture.advise("SELECT count(*) FROM sales a JOIN sales b ON a.amount * b.amount < 2"))
                .extracting(AdviceFixture.Advice::finding)
                .containsExactly(NESTED_LOOP.label(), STOPPED.label());
    }

    @Test
    void aStringThatLooksLikeAHintIsLeftAlone() {
        fixture.assertFixed(HINT_IGNORED, "SELECT '[shuffle] ', " + JOIN.replace("JOIN", "JOIN [shuffle]"))
                .keepsResult();
        fixture.assertFixed(HINT_HURTS, "SELECT /*+ USE_MERGE(s) */ '/*+ USE_MERGE(s) */', " + JOIN)
                .keepsResult();
    }
}
