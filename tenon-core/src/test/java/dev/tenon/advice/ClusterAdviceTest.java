package dev.tenon.advice;

import static dev.tenon.advice.check.Finding.Kind.AVOIDABLE_SHUFFLE;
import static dev.tenon.advice.check.Finding.Kind.LARGER_SIDE_BROADCAST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.advice.check.Finding;
import dev.tenon.session.Result;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Findings that only a cluster has. */
class ClusterAdviceTest {
    private static final String JOIN =
            "count(*), max(s.amount + u.age) FROM sales s LEFT JOIN users u ON s.buyer = u.id";

    @AutoClose
    private final AdviceFixture fixture = new AdviceFixture();

    private void sales(String buyer, int users) {
        fixture.table("sales", 100_000, buyer + " AS buyer, i AS amount");
        fixture.table("users", users, "i AS id, i % 90 AS age");
        fixture.run("SET cluster = 'simulated:8:0'; SET cluster_tasks = 8");
    }

    @ParameterizedTest
    @CsvSource({"7, HOT_KEY", "NULL, NULL_KEYS"})
    @Tag("slow")
    void skew(String key, Finding.Kind kind) {
        sales("if(i % 5 < 3, " + key + ", i % 60000)", 60_000);
        fixture.run("SET join_distribution = 'shuffle'");
        fixture.assertNoFindings("SELECT " + JOIN);
        fixture.run("SET skew_handling = false");
        fixture.assertFixed(kind, "SELECT " + JOIN)
                .says("s.buyer is " + key + " in 60,00")
                .proposes("RESET skew_handling;")
                .keepsResult();
    }

    @Test
    void largerSideBroadcast() {
        String join = JOIN.replace("LEFT ", "");
        sales("i % 1000", 1000);
        fixture.assertNoFindings("SELECT " + join);
        fixture.assertFixed(LARGER_SIDE_BROADCAST, "SELECT /*+ BROADCAST(s) */ " + join)
                .says("100,000 rows of s to every node")
                .keepsResult();
    }

    @Test
    void aShuffleThatAColocateGroupRemoves() {
        sales("i * 7 % 100000", 100_000);
        fixture.assertFixed(AVOIDABLE_SHUFFLE, "SELECT " + JOIN)
                .proposes("HASH(buyer)", "HASH(id)", "colocate_with")
                .keepsResult();
        fixture.assertNoFindings("SELECT " + JOIN);
        assertThat(fixture.run("EXPLAIN SELECT " + JOIN)).anyMatch(line -> line.contains("(COLOCATE)"));
    }

    @Test
    void aShuffleThatBucketsHalve() {
        sales("i * 7 % 100000", 10);
        String query =
                "SELECT count(*), max(amount + i) FROM sales JOIN (SELECT i FROM range(90000) AS r (i) UNION SELECT id FROM users) ON buyer = i";
        fixture.assertFixed(AVOIDABLE_SHUFFLE, query).says("sales stays").keepsResult();
    }

    @Test
    @Tag("slow")
    void compareJoinsRunsEachDistribution() {
        sales("i % 1000", 1000);
        fixture.run("SET trial_seconds = 2");
        List<String> rows = new ArrayList<>();
        try (Result result = fixture.session().execute("COMPARE JOINS SELECT " + JOIN)) {
            while (result.next()) {
                rows.add(String.join(
                        " ",
                        result.getString(0),
                        result.getString(1),
                        result.getString(2),
                        result.getString(4),
                        result.getString(15),
                        result.getString(16)));
            }
        }
        assertThat(rows)
                .contains("hash broadcast true true 8008 8008")
                .anyMatch(row -> row.matches("hash shuffle false true 101\\d{3} 101\\d{3}"));
    }
}
