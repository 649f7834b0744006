package dev.tenon.advice;

import static dev.tenon.advice.check.Finding.Kind.HOT_PAIRS;
import static dev.tenon.advice.check.Finding.Kind.KEY_TYPES;
import static dev.tenon.advice.check.Finding.Kind.MANY_TO_MANY;
import static dev.tenon.advice.check.Finding.Kind.NESTED_LOOP;
import static dev.tenon.advice.check.Finding.Kind.NULL_PAIRS;
import static dev.tenon.advice.check.Finding.Kind.TEXT_KEYS;
import static dev.tenon.advice.check.Finding.Kind.WRAPPED_FILTER;
import static dev.tenon.advice.check.Finding.Kind.WRAPPED_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Findings about how keys and conditions are typed and written. */
class KeyAdviceTest {
    private static final String JOIN = "SELECT count(*), sum(amount), max(name) FROM sales s JOIN items t ON ";

    @AutoClose
    private final AdviceFixture fixture = new AdviceFixture();

    private void keys(String ofSales, String ofItems) {
        fixture.table("sales", 50_000, ofSales.replace("#", "(i % 1000)") + " AS item, i AS amount");
        fixture.table("items", 1000, ofItems.replace("#", "i") + " AS id, 'item ' || i AS name");
    }

    @Test
    void integersOfAnyWidthAndShortCodesAreHealthy() {
        keys("CAST(# AS SMALLINT)", "#");
        fixture.assertNoFindings(JOIN + "s.item = t.id");
        fixture.assertNoFindings(JOIN + "s.item + 1 = t.id");
        keys("'k' || #", "'k' || #");
        fixture.assertNoFindings(JOIN + "s.item = t.id");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"VARCHAR | s.item = t.id", "DOUBLE | s.item = t.id", "VARCHAR | CAST(s.item AS BIGINT) = t.id"})
    void keysOfDifferentTypes(String type, String condition) {
        keys("CAST(# AS " + type + ")", "#");
        fixture.assertFixed(KEY_TYPES, JOIN + condition)
                .says("s.item is " + type)
                .proposes("CAST(item AS BIGINT) AS item")
                .keepsResult();
    }

    @Test
    void aRetypedTableKeepsItsDefinition() {
        keys("#", "#");
        fixture.run("""
                CREATE TABLE "old sales" (amount BIGINT NOT NULL COMMENT 'it''s net', "select" VARCHAR, PRIMARY KEY (amount), INDEX by_item ("select"))
                DISTRIBUTED BY HASH(amount) BUCKETS 2 AS SELECT amount, item FROM sales""");
        String definition = fixture.run("SHOW CREATE TABLE \"old sales\"").get(0);
        fixture.assertFixed(KEY_TYPES, "SELECT max(name), sum(amount) FROM \"old sales\" JOIN items ON \"select\" = id")
                .keepsResult();
        assertThat(fixture.run("SHOW CREATE TABLE \"old sales\""))
                .containsExactly(definition.replace("VARCHAR", "BIGINT"));
    }

    @Test
    void filesAreLoadedIntoATable(@TempDir Path folder) {
        keys("CAST(# AS VARCHAR)", "#");
        String file = "'" + folder.resolve("sales.parquet") + "'";
        fixture.run("COPY sales TO " + file);
        fixture.assertFixed(KEY_TYPES, "SELECT sum(sales.amount), max(name) FROM " + file + " JOIN items ON item = id")
                .proposes("CREATE TABLE sales_2", "FROM sales_2 AS sales")
                .keepsResult();
    }

    @Test
    void stringsWhereANumberWouldDo() {
        keys("'40000000' || #", "'40000000' || #");
        fixture.assertFixed(TEXT_KEYS, JOIN + "s.item = t.id")
                .says("whole number")
                .keepsResult();
        keys("'https://shop.example/catalogue/items/' || #", "'https://shop.example/catalogue/items/' || #");
        fixture.assertFixed(TEXT_KEYS, JOIN + "s.item = t.id")
                .says("40 characters")
                .proposes("s.item_number = t.id_number")
                .keepsResult();
    }

    @Test
    void wrappedKeys() {
        keys("'k' || #", "'k' || #");
        fixture.assertFixed(WRAPPED_KEY, JOIN + "lower(s.item) = t.id")
                .says("50,000 rows", "changes no value")
                .proposes("ON s.item = t.id")
                .keepsResult();
        fixture.assertNoFindings(JOIN + "s.item = lower(t.id)");
        keys("'K' || #", "'k' || #");
        fixture.assertFixed(
                        WRAPPED_KEY,
                        "SELECT max(name), max(amount) FROM (SELECT lower(item) AS k, amount FROM sales) JOIN items ON k = id")
                .keepsResult();
        keys("'K' || #", "'k' || #");
        fixture.assertFixed(WRAPPED_KEY, JOIN + "lower(s.item) = t.id")
                .proposes("lower(item) AS item_key", "ON s.item_key = t.id")
                .keepsResult();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "year(day) = 2001 | (e.day >= DATE '2001-01-01' AND e.day < DATE '2002-01-01')",
                "2001 > extract(year FROM day) | e.day < DATE '2001-01-01'",
                "id // 1000 BETWEEN 3 AND 4 | (e.id >= 3000 AND e.id < 5000)",
                "CAST(id AS VARCHAR) = '17' | e.id = 17",
                "left(code, 4) = 'c100' | (e.code >= 'c100' AND e.code < 'c101')",
                "lower(code) = 'c1000017' | e.code = 'c1000017'"
            })
    void wrappedFilters(String filter, String bare) {
        String values = "# AS id, DATE '2000-01-01' + CAST(# // 100 AS INTEGER) AS day, 'c' || 1000000 + # AS code";
        String query = "SELECT count(*), max(id) FROM events e WHERE " + filter;
        fixture.table("events", 400_000, values.replace("#", "(i * 7919 % 400000)"));
        fixture.assertNoFindings(query);
        fixture.table("events", 400_000, values.replace("#", "i"));
        fixture.assertFixed(WRAPPED_FILTER, query)
                .says("400,000 rows")
                .proposes(bare)
                .keepsResult();
    }

    @Test
    void aFunctionOfAnIndexedColumnGetsItsOwnIndex() {
        fixture.table("users (mail VARCHAR, INDEX by_mail (mail))", 50_000, "'User' || i");
        fixture.assertFixed(WRAPPED_FILTER, "SELECT mail FROM users WHERE lower(mail) = 'user7'")
                .proposes("CREATE INDEX by_mail_key")
                .keepsResult();
    }

    @Test
    void aNestedLoopIsNamed() {
        fixture.table("points", 1500, "i AS n");
        assertThat(fixture.assertFinds(NESTED_LOOP, "SELECT count(*) FROM points a JOIN points b ON a.n * b.n = 36")
                        .fix())
                .isNull();
        fixture.assertNoFindings("SELECT count(*) FROM points a JOIN points b ON abs(a.n - b.n) <= 2");
        fixture.assertNoFindings("SELECT count(*) FROM points a JOIN points b ON a.n * b.n = 36 AND b.n < 10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"count(*)", "count(s.amount + p.price)"})
    void manyToMany(String value) {
        String query = "SELECT " + value + " FROM sales s JOIN prices p ON s.item = p.item";
        fixture.table("sales", 20_000, "i % 100 AS item, i % 7 AS shop, i AS amount");
        fixture.table("prices", 100, "i AS item, i AS price");
        fixture.assertNoFindings(query);
        fixture.table("prices", 700, "i % 100 AS item, i AS price");
        fixture.assertFixed(MANY_TO_MANY, query)
                .says("140,000 pairs", "0 has")
                .proposes("QUALIFY")
                .changesResult("140000", "20000");
        fixture.table("prices", 700, "i % 100 AS item, i // 100 AS shop, i AS price");
        fixture.assertFixed(MANY_TO_MANY, query)
                .proposes("s.item = p.item AND s.shop = p.shop")
                .changesResult("140000", "20000");
    }

    @Test
    void aPlaceholderOrNullOnBothSides() {
        fixture.table("visits", 5000, "if(i < 1000, '', 'u' || i) AS mail, if(i < 1000, NULL, i) AS phone, i AS id");
        String join = "SELECT count(a.id + b.id) FROM visits a JOIN visits b ON ";
        fixture.assertFixed(HOT_PAIRS, join + "a.mail = b.mail")
                .says("'' has 1,000 x 1,000 rows")
                .changesResult("1004000", "4000");
        fixture.assertFixed(NULL_PAIRS, join + "a.phone <=> b.phone")
                .says("NULL has 1,000 x 1,000 rows")
                .changesResult("1004000", "4000");
        fixture.assertNoFindings(join + "a.phone = b.phone");
    }
}
