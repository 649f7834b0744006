package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tenon.testing.Sql;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.JDBCType;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Lists, maps and structs in the Java API: in results, as parameters, in loads, and in a stored database. */
class NestedValuesTest extends FolderFixture {
    private static final String ITEM = "STRUCT(sku VARCHAR, qty INTEGER)";

    private record Item(String sku, int qty) {}

    private record Order(long id, List<Item> items, Set<DayOfWeek> days, Map<String, List<Long>> notes, Item gift) {}

    private record Shapes(
            Collection<Long> longs, List<? extends Item> items, List<String>[] words, Map<Long, Item> byNumber) {}

    private record Measures(List<BigDecimal> amounts, Map<String, LocalDateTime> times) {}

    private record Tree(List<Tree> children) {}

    @Test
    void aListIsAListASetOrAnArray() {
        try (Result result = firstRow("SELECT [3, 1, 3], [[1], [], NULL], ['a', NULL], NULL::INTEGER[]")) {
            assertThat(result.get(0)).isEqualTo(List.of(3, 1, 3));
            assertThat(new ArrayList<Object>((Set<?>) result.get(0, Set.class))).containsExactly(3, 1);
            assertThat(result.get(0, long[].class)).containsExactly(3, 1, 3);
            assertThat(result.get(0, String[].class)).containsExactly("3", "1", "3");
            assertThat(result.get(1)).isEqualTo(Arrays.asList(List.of(1), List.of(), null));
            assertThat(result.get(1, int[][].class)).isDeepEqualTo(new int[][] {{1}, {}, null});
            assertThat(result.get(2, String[].class)).containsExactly("a", null);
            assertThat(result.get(3)).isNull();
            assertThat(result.get(3, int[].class)).isNull();
        }
    }

    @Test
    void aMapKeepsItsOrderAndAStructIsAMapOrARecord() {
        try (Result result = firstRow("SELECT MAP {2: DATE '2024-03-05', 1: NULL}, {'QTY': 2, 'sku': 'a'}, ('b', 3)")) {
            assertThat(entries(result.get(0))).containsExactly(entry(2, LocalDate.of(2024, 3, 5)), entry(1, null));
            assertThat(entries(result.get(1))).containsExactly(entry("QTY", 2), entry("sku", "a"));
            assertThat(result.get(1, Item.class)).isEqualTo(new Item("a", 2));
            assertThat(result.get(2)).isEqualTo(List.of("b", 3));
            assertThat(result.get(2, Item.class)).isEqualTo(new Item("b", 3));
        }
    }

    @Test
    void membersGetTheClassesThatARecordDeclares() {
        Shapes shapes = session.query(Shapes.class, """
                        SELECT [1, 2] AS longs, [{'sku': 'a', 'qty': 1.0, 'other': 0}] AS items, [[1], []] AS words,
                            MAP {7: {'sku': 'b', 'qty': 2}} AS by_number""").toList().get(0);

        assertThat(shapes.longs()).containsExactly(1L, 2L);
        assertThat(shapes.items()).isEqualTo(List.of(new Item("a", 1)));
        assertThat(Arrays.asList(shapes.words())).containsExactly(List.of("1"), List.of());
        assertThat(shapes.byNumber()).isEqualTo(Map.of(7L, new Item("b", 2)));
    }

    @Test
    void aQueryOfOneStructGivesRecords() {
        assertThat(session.query(Item.class, "SELECT unnest([{'sku': 'a', 'qty': 1}, {'sku': 'b', 'qty': 2}])"))
                .containsExactly(new Item("a", 1), new Item("b", 2));
        assertThat(session.query(int[].class, "SELECT [1, 2]")).containsExactly(new int[] {1, 2});
    }

    @Test
    void aValueThatDoesNotFitItsClassIsRefused() {
        try (Result result = firstRow("SELECT [1, NULL], [1.5], [5000000000], {'sku': 'a'}, 1")) {
            assertFails(() -> result.get(0, int[].class), "NULL, which int cannot hold");
            assertFails(() -> result.get(1, Long[].class), "1.5, which Long cannot hold");
            assertFails(() -> result.get(2, int[].class), "5000000000");
            assertFails(() -> result.get(3, Item.class), "Item needs one column named qty");
            assertFails(() -> result.get(0, Map.class), "Reading INTEGER[] as java.util.Map");
            assertFails(() -> result.get(4, List.class), "Reading INTEGER as java.util.List");
            assertFails(() -> result.getLong(0), "INTEGER[]");
        }
    }

    @Test
    void anyValueIsGivenAsJson() {
        try (Result result = session.execute("SELECT {'l': [i, NULL], 'm': MAP {i: 'a\"b'}}, 'x' || i, '[ 1 ]'::JSON,"
                + " NULL::INTEGER[] FROM range(2) t (i) ORDER BY i")) {
            assertThat(result.next() && result.next()).isTrue();
            assertThat(result.getJson(0)).isEqualTo("{\"l\":[1,null],\"m\":{\"1\":\"a\\\"b\"}}");
            assertThat(result.getString(0)).isEqualTo("{'l': [1, NULL], 'm': {1='a\"b'}}");
            assertThat(result.getJson(1)).isEqualTo("\"x1\"");
            assertThat(result.getJson(2)).isEqualTo("[1]");
            assertThat(result.getJson(3)).isNull();
        }
    }

    @Test
    void aColumnDescribesItsMembers() {
        try (Result result = firstRow("SELECT NULL::" + ITEM + "[], NULL::MAP(DATE, DECIMAL(9, 2)), NULL::JSON")) {
            List<ColumnInfo> columns = result.columns();
            ColumnInfo element = columns.get(0).members().get(0);

            assertThat(columns)
                    .map(ColumnInfo::jdbcType)
                    .containsExactly(JDBCType.ARRAY, JDBCType.OTHER, JDBCType.VARCHAR);
            assertThat(columns)
                    .<Class<?>>map(ColumnInfo::javaClass)
                    .containsExactly(List.class, Map.class, String.class);
            assertThat(element.typeName()).isEqualTo(ITEM);
            assertThat(element.jdbcType()).isEqualTo(JDBCType.STRUCT);
            assertThat(element.members()).map(ColumnInfo::toString).containsExactly("sku VARCHAR", "qty INTEGER");
            assertThat(columns.get(1).members())
                    .map(ColumnInfo::toString)
                    .containsExactly("key DATE", "value DECIMAL(9,2)");
            assertThat(columns.get(2).members()).isEmpty();
        }
    }

    static Stream<Arguments> parameters() {
        return Stream.of(
                Arguments.of(Arrays.asList(1L, null), "BIGINT[] | [1, NULL]"),
                Arguments.of(List.of(1, 5_000_000_000L), "BIGINT[] | [1, 5000000000]"),
                Arguments.of(Set.of(DayOfWeek.MONDAY), "VARCHAR[] | [MONDAY]"),
                Arguments.of(new double[] {1.5}, "DOUBLE[] | [1.5]"),
                Arguments.of(new int[][] {{1}, {}, null}, "INTEGER[][] | [[1], [], NULL]"),
                Arguments.of(List.of(new byte[] {'a'}), "BLOB[] | [a]"),
                Arguments.of(Map.of("k", List.of(1)), "MAP(VARCHAR, INTEGER[]) | {k=[1]}"),
                Arguments.of(new Item("a", 1), ITEM + " | {'sku': a, 'qty': 1}"),
                Arguments.of(
                        List.of(new Item(null, 1), new Item("b", 2)),
                        ITEM + "[] | [{'sku': NULL, 'qty': 1}, {'sku': b, 'qty': 2}]"));
    }

    @ParameterizedTest
    @MethodSource("parameters")
    void aParameterGetsItsTypeFromItsMembers(Object value, String expected) {
        assertThat(rows("SELECT typeof(v), v FROM (SELECT ? AS v)", value)).containsExactly(expected);
    }

    @Test
    void parametersAreUnnestedSearchedAndCompared() {
        List<Item> items = List.of(new Item("a", 1), new Item("b", 2));
        String numbers = "SELECT i FROM range(4) t (i) WHERE ";

        assertThat(rows("SELECT e.sku FROM UNNEST(?) u (e) JOIN range(2) t (i) ON e.qty = i", items))
                .containsExactly("a");
        assertThat(rows(numbers + "list_contains(?, i)", new int[] {2, 9})).containsExactly("2");
        assertThat(rows(numbers + "i = ANY (?)", Set.of(3))).containsExactly("3");
        assertThat(rows(numbers + "i = ANY (?)", List.of())).isEmpty();
        assertThat(rows(numbers + "{'sku': 'b', 'qty': i} = ?", items.get(1))).containsExactly("2");
        assertThat(rows(numbers + "[i] = ?", List.of(1))).containsExactly("1");
        assertThat(rows(numbers + "[i] = ?", List.of(2))).containsExactly("2");
    }

    @Test
    void aParameterThatIsNoValueIsRefused() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);

        assertFails(() -> rows("SELECT ?", cycle), "nests more than 100 deep");
        assertFails(() -> rows("SELECT ?", List.of(new Object())), "java.lang.Object");
        assertFails(() -> rows("SELECT ?", List.of(1, List.of(2))), "INTEGER[]");
        assertFails(() -> rows("SELECT ?", Collections.singletonMap(null, 1)), "NULL");
    }

    @Test
    void theAppenderConvertsToTheColumnsTypes() {
        run("CREATE TABLE t (l DOUBLE[], s " + ITEM + ", m MAP(BIGINT, " + ITEM + "))");
        try (Appender appender = session.appender("t")) {
            appender.append(new int[] {1}, new Item("a", 1), Map.of(1, new Item("b", 2)));
            appender.append(Arrays.asList("2.5", null), Map.of("qty", 3, "sku", "007"), Map.of());
            assertFails(() -> appender.append(List.of("x"), null, null), "In column \"l\"");
            assertFails(() -> appender.append(null, Map.of("sku", "a", "qyt", 1), null), "qyt");
            assertFails(() -> appender.append(null, null, Map.of(1, Map.of(), 1L, Map.of())), "In column \"m\"");
            appender.append("[3]", Map.of("SKU", "c"), Map.of(2, Map.of("sku", "007", "qty", 4)));
            appender.append(List.of(), null, null);
        }

        assertThat(run("FROM t"))
                .containsExactly(
                        "[1.0] | {'sku': a, 'qty': 1} | {1={'sku': b, 'qty': 2}}",
                        "[2.5, NULL] | {'sku': 007, 'qty': 3} | {}",
                        "[3.0] | {'sku': c, 'qty': NULL} | {2={'sku': 007, 'qty': 4}}",
                        "[] | null | null");
    }

    @Test
    void aComponentFillsTheFieldThatItWouldRead() {
        record Price(int unitPrice, int netPrice) {}
        run("CREATE TABLE t (p STRUCT(net_price INTEGER, unit_price INTEGER))");
        try (Appender appender = session.appender("t")) {
            appender.append(new Price(1, 2));
        }
        session.execute("INSERT INTO t VALUES (?)", new Price(1, 2)).close();

        assertThat(session.query(Price.class, "FROM t")).containsExactly(new Price(1, 2), new Price(1, 2));
    }

    @Test
    void whatAResultGivesGoesBack() {
        run("CREATE TABLE t AS SELECT [{'a': 1, 'b': 'x', 'c': [INTERVAL 1 DAY]}, NULL] AS l,"
                + " MAP {[1]: {'day': DATE '2024-03-05', 'json': '[1]'::JSON}} AS m");
        try (Result result = firstRow("FROM t");
                Appender appender = session.appender("t")) {
            appender.append(result.get(0), result.get(1));
            assertThat(rows("SELECT l = ? FROM t", result.columns().get(0).parameter(result.get(0))))
                    .containsExactly("true");
        }

        assertThat(run("SELECT count(*) FROM t GROUP BY l, m")).containsExactly("2");
    }

    @Test
    void registeredRecordsComeBackAsTheyWere() {
        List<Order> orders = List.of(
                new Order(
                        1,
                        Arrays.asList(new Item("a", 2), null, new Item(null, 3)),
                        Set.of(DayOfWeek.FRIDAY),
                        Map.of("k", List.of(5L)),
                        new Item("g", 1)),
                new Order(2, List.of(), Set.of(), Map.of(), null),
                new Order(3, null, null, null, null));
        session.registerTable("orders", Order.class, orders);

        assertThat(run("SELECT typeof(items), typeof(days), typeof(notes), typeof(gift) FROM orders LIMIT 1"))
                .containsExactly(ITEM + "[] | VARCHAR[] | MAP(VARCHAR, BIGINT[]) | " + ITEM);
        assertThat(run("SELECT sum(e.qty) FROM orders, UNNEST(items) u (e)")).containsExactly("5");
        assertThat(session.query(Order.class, "FROM orders ORDER BY id")).containsExactlyElementsOf(orders);
        assertFails(() -> session.registerTable("trees", Tree.class, List.of()), "contains itself");
    }

    @Test
    void registeredMembersKeepTheirDigits() {
        Measures measures = new Measures(
                List.of(new BigDecimal("0.12345678901234567890"), new BigDecimal("5.00000000000000000001")),
                Map.of("start", LocalDateTime.parse("2024-03-05T01:02:03.123456789")));
        session.registerTable("measures", Measures.class, List.of(measures));

        assertThat(session.query(Measures.class, "FROM measures")).containsExactly(measures);
    }

    @Test
    void aFunctionTakesAndGivesNestedValues() {
        database.registerFunction("twice", Item.class, int[].class, item -> new int[] {item.qty(), item.qty()});

        assertThat(run("SELECT twice({'sku': 'a', 'qty': 2})")).containsExactly("[2, 2]");
    }

    @Test
    void nestedColumnsOutliveTheDatabase() {
        Path stored = folder.resolve("stored");
        Sql.run(stored, """
                CREATE TABLE t (id INTEGER PRIMARY KEY, l INTEGER[] DEFAULT [7], s STRUCT("a b" DATE, m MAP(VARCHAR, JSON[])));
                INSERT INTO t VALUES (1, [1, NULL], {'a b': '2024-03-05', 'm': MAP {'k': ['{"x":1}', NULL]}}),
                    (2, [], {'a b': NULL, 'm': MAP {}}), (3, NULL, NULL)""");
        Sql.run(stored, """
                UPDATE t SET l = list_append(l, 9) WHERE id = 2; DELETE FROM t WHERE s IS NULL;
                INSERT INTO t (id) VALUES (4); ALTER TABLE t ADD COLUMN tags VARCHAR[] DEFAULT ['it''s']""");

        assertThat(Sql.run(stored, "SELECT id, l, s, tags[1] FROM t ORDER BY id"))
                .containsExactly(
                        "1 | [1, NULL] | {'a b': 2024-03-05, 'm': {k=[{\"x\":1}, NULL]}} | it's",
                        "2 | [9] | {'a b': NULL, 'm': {}} | it's",
                        "4 | [7] | null | it's");
        assertThat(Sql.run(stored, "SELECT s.m['k'][1] ->> 'x' FROM t WHERE id = 1"))
                .containsExactly("1");
    }

    @Test
    void macrosOutliveTheDatabaseUnlessTemporaryOrDropped() {
        Path stored = folder.resolve("stored");
        Sql.run(stored, """
                CREATE MACRO scaled(l, factor := 2) AS list_transform(l, lambda e: e * factor);
                CREATE MACRO upto(n) AS TABLE SELECT scaled([i]) AS l FROM range(n) t (i);
                CREATE VIEW v AS FROM upto(2); CREATE TEMP MACRO passing() AS 1; CREATE MACRO dropped() AS 1""");
        Sql.run(stored, "DROP MACRO dropped");

        assertThat(Sql.run(stored, "SELECT scaled(l, factor := 5) FROM v ORDER BY l"))
                .containsExactly("[0]", "[10]");
        assertFails(() -> Sql.run(stored, "SELECT passing()"), "passing");
        assertFails(() -> Sql.run(stored, "SELECT dropped()"), "dropped");
    }

    @Test
    void aSequenceRepeatsNoNumberAfterReopening() {
        Path stored = folder.resolve("stored");
        Sql.run(stored, """
                CREATE SEQUENCE s START WITH 10 INCREMENT BY 5; CREATE TABLE t (id BIGINT DEFAULT nextval('s'), n INTEGER);
                INSERT INTO t (n) VALUES (1)""");
        long drawn = Long.parseLong(Sql.run(stored, "SELECT nextval('s')").get(0));
        Sql.run(stored, "INSERT INTO t (n) VALUES (2)");
        List<Long> ids = Sql.run(stored, "SELECT id FROM t ORDER BY n").stream()
                .map(Long::valueOf)
                .toList();

        assertThat(ids.get(0)).isEqualTo(10);
        assertThat(drawn).isStrictlyBetween(ids.get(0), ids.get(1));
        assertThat(List.of(drawn, ids.get(1))).allMatch(id -> id % 5 == 0);
        Sql.run(stored, "DROP TABLE t; DROP SEQUENCE s; CREATE SEQUENCE s");
        assertThat(Sql.run(stored, "SELECT nextval('s')")).containsExactly("1");
    }

    private Result firstRow(String sql) {
        Result result = session.execute(sql);
        assertThat(result.next()).isTrue();
        return result;
    }

    private List<String> rows(String sql, Object parameter) {
        return Sql.rows(session.execute(sql, parameter));
    }

    private static Map<Object, Object> entries(Object map) {
        return Collections.unmodifiableMap((Map<?, ?>) map);
    }

    private static void assertFails(ThrowingCallable call, String message) {
        assertThatThrownBy(call).isInstanceOf(DatabaseException.class).hasMessageContaining(message);
    }
}
