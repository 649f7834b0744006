package dev.tenon.advice;

import static dev.tenon.advice.check.Finding.Kind.CASE_OR_PADDING;
import static dev.tenon.advice.check.Finding.Kind.CROSS_PRODUCT;
import static dev.tenon.advice.check.Finding.Kind.NOT_IN_OVER_NULLS;
import static dev.tenon.advice.check.Finding.Kind.OUTER_JOIN_MADE_INNER;
import static dev.tenon.advice.check.Finding.Kind.TEXT_MATCHED_AS_NUMBERS;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Warnings of likely wrong answers. They do not depend on the size of the tables. */
class DoubtfulAnswerTest {
    @AutoClose
    private final AdviceFixture fixture = new AdviceFixture();

    @BeforeEach
    void createTables() {
        fixture.table("customers", 100, "i AS id, 'c' || i AS code");
        fixture.table("orders", 300, "i AS id, i % 60 AS customer_id, i % 3 AS status");
    }

    @Test
    void notInOverAListWithNulls() {
        String query =
                "SELECT count(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE status = 0 OR status = 1)";
        fixture.assertNoFindings(query);
        fixture.run("INSERT INTO orders VALUES (300, NULL, 0)");
        fixture.assertFixed(NOT_IN_OVER_NULLS, query)
                .says("NULL in 1 of its rows")
                .proposes(
                        "NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id AND (status = 0 OR status = 1))")
                .changesResult("0", "60");
        fixture.assertNoFindings(
                "SELECT count(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE status = 2)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id NOT IN (SELECT customer_id FROM orders GROUP BY 1)",
                "NOT (id + 0 IN (SELECT customer_id FROM orders))",
                "(id, 0) NOT IN (SELECT customer_id, 0 FROM orders)",
                "id NOT IN (SELECT customer_id FROM orders AS customers)",
                "id NOT IN (SELECT customer_id FROM orders WHERE status <= customers.id)",
                "id NOT IN (WITH listed AS (FROM orders) SELECT customer_id FROM listed)"
            })
    void notInOfEveryForm(String condition) {
        fixture.run("INSERT INTO orders VALUES (300, NULL, 0)");
        fixture.assertFixed(NOT_IN_OVER_NULLS, "SELECT count(*) FROM customers WHERE " + condition)
                .changesResult("0", "40");
    }

    @Test
    void notInOfNullsOrOverWrittenValues() {
        fixture.assertFixed(NOT_IN_OVER_NULLS, "SELECT count(*) FROM customers WHERE id NOT IN (1, NULL, 2)")
                .changesResult("0", "98");
        fixture.run("INSERT INTO customers VALUES (NULL, 'new')");
        fixture.assertFixed(
                        NOT_IN_OVER_NULLS,
                        "SELECT count(*) FROM customers c WHERE id NOT IN (SELECT customer_id FROM orders)")
                .changesResult("40", "41");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ON a.id = c.id", "USING (id)"})
    void textMatchedAsNumbers(String condition) {
        String query = "SELECT count(*) FROM agents a JOIN customers c " + condition;
        fixture.run("CREATE TABLE agents AS FROM (VALUES ('7'), ('8')) AS v (id)");
        fixture.assertNoFindings(query);
        fixture.run("INSERT INTO agents VALUES ('007')");
        fixture.assertFixed(TEXT_MATCHED_AS_NUMBERS, query)
                .says("'007' matches what '7' does")
                .changesResult("3", "2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.status = 1 | 100 | 180",
                "customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE (o.status = 1) ORDER BY 1 | 100 | 180",
                "orders o RIGHT JOIN customers c ON o.customer_id = c.id WHERE (c.id < 10 OR c.id > 89) AND o.status = 1 | 15 | 32",
                "orders o FULL JOIN customers c ON o.customer_id = c.id WHERE o.status = 1 | 100 | 140",
                "orders o LEFT JOIN customers c USING (id) WHERE c.code <> 'c1' | 99 | 299"
            })
    void whereThatMakesAnOuterJoinInner(String from, String before, String after) {
        fixture.assertFixed(OUTER_JOIN_MADE_INNER, "SELECT count(*) FROM " + from)
                .changesResult(before, after);
    }

    @Test
    void outerJoinsThatKeepTheirRows() {
        String join = "SELECT count(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id ";
        for (String rest : List.of(
                "AND o.status = 1",
                "WHERE o.id IS NULL",
                "WHERE o.id IS NOT NULL",
                "WHERE coalesce(o.status, 1) = 1",
                "WHERE c.id > 5")) {
            fixture.assertNoFindings(join + rest);
        }
    }

    @Test
    void keysThatDifferInCaseOrPadding() {
        String query = "SELECT count(*) FROM calls JOIN customers ON calls.code = customers.code";
        fixture.table("calls", 200, "'c' || i % 50 AS code");
        fixture.assertNoFindings(query);
        fixture.table("calls", 200, "'x' || i % 50 AS code");
        fixture.assertNoFindings(query);
        fixture.table("calls", 200, "'C' || i % 50 AS code");
        fixture.assertFixed(CASE_OR_PADDING, query)
                .says("0 values in common, and 50")
                .proposes("lower(calls.code) = customers.code")
                .changesResult("0", "200");
        fixture.table("calls", 200, "'C' || i % 50 || '  ' AS code");
        fixture.assertFixed(CASE_OR_PADDING, "SELECT count(id) FROM calls LEFT JOIN customers USING (code)")
                .proposes("lower(trim(code))")
                .changesResult("0", "200");
    }

    @Test
    void aFixNamesAViewAsTheQueryDoes(@TempDir Path folder) {
        String file = "'" + folder.resolve("2024.parquet") + "'";
        fixture.run("COPY orders TO " + file + "; CREATE VIEW recent AS FROM " + file);
        fixture.assertFixed(CROSS_PRODUCT, "SELECT count(*) FROM recent, customers c")
                .proposes("recent.customer_id = c.id")
                .changesResult("30000", "300");
    }

    @Test
    void crossProducts() {
        fixture.assertNoFindings("SELECT count(*) FROM orders o SEMI JOIN customers c ON c.id > 0");
        fixture.assertFixed(CROSS_PRODUCT, "SELECT count(*) FROM orders o, customers c")
                .says("30,000 pairs")
                .proposes("WHERE o.customer_id = c.id")
                .changesResult("30000", "300");
        fixture.table("days", 100, "i AS day");
        fixture.assertFixed(CROSS_PRODUCT, "SELECT count(*) FROM orders, days WHERE status < 5")
                .proposes("orders CROSS JOIN days")
                .keepsResult();
        fixture.assertNoFindings("SELECT count(*) FROM orders o, customers c WHERE o.customer_id = c.id");
        fixture.assertNoFindings("SELECT count(*) FROM orders, days, (SELECT max(id) FROM customers) WHERE day = id");
        fixture.assertNoFindings(
                "SELECT count(*) FROM orders, days WHERE EXISTS (FROM customers WHERE id = day AND id = status)");
    }

    @Test
    void aStepOfARecursionIsNotRunOnItsOwn() {
        try (AdviceFixture recursive = new AdviceFixture()) {
            recursive.assertNoFindings("""
                    WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r, range(1) WHERE n < 5)
                    SELECT * FROM r JOIN range(3) ON n = range""");
            recursive.assertNoFindings("""
                    WITH RECURSIVE v AS (SELECT random() AS x),
                        r (n, x) AS (SELECT 1, x FROM v UNION ALL SELECT n + 1, v.x FROM r, v WHERE n < 5)
                    SELECT count(DISTINCT r.x), bool_and(r.x = v.x) FROM r, v""");
        }
    }
}
