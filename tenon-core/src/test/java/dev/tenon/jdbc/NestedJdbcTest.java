package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Array;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists, structs and maps through JDBC, where the first two are {@link Array} and {@link Struct}. */
class NestedJdbcTest extends ConnectedTest {
    private static final String ITEM = "STRUCT(sku VARCHAR, qty INTEGER)";
    private static final String CREATE = "CREATE TABLE t (l BIGINT[], s " + ITEM + ", m MAP(VARCHAR, " + ITEM + "))";

    private record Item(String sku, int qty) {}

    @Test
    void aListIsAnArrayThatOutlivesItsRow() throws SQLException {
        ResultSet result = firstRow("SELECT ['a', NULL, 'c'] AS l");
        Array array = result.getArray("l");

        assertThat(result.getString(1)).isEqualTo("[a, NULL, c]");
        assertThat(result.getObject(1)).isInstanceOf(Array.class);
        assertThat(result.getObject(1, String[].class)).containsExactly("a", null, "c");
        assertThat((Object) result.getObject(1, List.class)).isEqualTo(Arrays.asList("a", null, "c"));
        result.close();
        assertThat(array.getBaseType()).isEqualTo(Types.VARCHAR);
        assertThat(array.getBaseTypeName()).isEqualTo("VARCHAR");
        assertThat((String[]) array.getArray()).containsExactly("a", null, "c");
        assertThat((String[]) array.getArray(2, 5)).containsExactly(null, "c");
        assertThat(rows(array.getResultSet(), "INDEX", "VALUE")).containsExactly("1|a", "2|null", "3|c");
        assertThat(rows(array.getResultSet(3, 1))).containsExactly("3|c");
        assertThat(rows(array.getResultSet(4, 1))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "1::TINYINT",
                "1::BIGINT",
                "1::HUGEINT",
                "1.5",
                "1.5::FLOAT",
                "'a'",
                "'a'::BLOB",
                "DATE '2024-03-05'",
                "TIME '01:02:03'",
                "TIMESTAMP '2024-03-05 01:02:03.5'",
                "TIMESTAMPTZ '2024-03-05 01:02:03+00'",
                "INTERVAL 1 DAY"
            })
    void elementsAreWhatAColumnOfTheirTypeGives(String value) throws SQLException {
        ResultSet result = firstRow("SELECT v, [v], [v][2:] FROM (SELECT " + value + " AS v)");
        Object plain = result.getObject(1);
        Array one = result.getArray(2);
        Array none = result.getArray(3);

        assertThat((Object[]) one.getArray()).containsExactly(plain);
        assertThat(one.getArray().getClass().getComponentType()).isEqualTo(plain.getClass());
        assertThat(none.getArray()).hasSameClassAs(one.getArray());
        assertThat((Object[]) result.getObject(2, one.getArray().getClass())).containsExactly(plain);
    }

    @Test
    void theRowsOfAnArrayHaveItsElementsType() throws SQLException {
        ResultSet result = firstRow("SELECT [{'sku': 'a', 'qty': 1}], [TIME '01:02:03.456789'], [INTERVAL 1 DAY]");
        List<String> elements = new ArrayList<>();
        for (int column = 1; column <= 3; column++) {
            try (ResultSet rows = result.getArray(column).getResultSet()) {
                assertThat(rows.next()).isTrue();
                elements.add(rows.getMetaData().getColumnTypeName(2) + " " + rows.getString(2));
            }
        }

        assertThat(elements).containsExactly(ITEM + " {'sku': a, 'qty': 1}", "TIME 01:02:03.456789", "INTERVAL 1 day");
    }

    @Test
    void structsAndMapsHoldArraysAndStructs() throws SQLException {
        ResultSet result = firstRow("SELECT {'day': DATE '2024-03-05', 'l': [[1], NULL], 'n': NULL::INTEGER},"
                + " MAP {'k': {'sku': 'a', 'qty': 1}}, {'sku': 'b', 'qty': 2}");
        Struct struct = result.getObject(1, Struct.class);
        Object[] fields = struct.getAttributes();
        Object[] lists = (Object[]) ((Array) fields[1]).getArray();

        assertThat(struct.getSQLTypeName()).isEqualTo(result.getMetaData().getColumnTypeName(1));
        assertThat(fields).hasSize(3).startsWith(Date.valueOf("2024-03-05")).endsWith((Object) null);
        assertThat((Integer[]) ((Array) lists[0]).getArray()).containsExactly(1);
        assertThat(lists[1]).isNull();
        assertThat(((Struct) ((Map<?, ?>) result.getObject(2)).get("k")).getAttributes())
                .containsExactly("a", 1);
        assertThat(result.getString(2)).isEqualTo("{k={'sku': a, 'qty': 1}}");
        assertThat(result.getObject(3, Item.class)).isEqualTo(new Item("b", 2));
    }

    @Test
    void nullIsNullAndOtherTypesAreNoArrays() throws SQLException {
        ResultSet result = firstRow("SELECT NULL::INTEGER[], NULL::" + ITEM + ", [NULL::INTEGER], 1");

        assertThat(result.getArray(1)).isNull();
        assertThat(result.wasNull()).isTrue();
        assertThat(result.getObject(2)).isNull();
        assertThat((Integer[]) result.getArray(3).getArray()).containsExactly((Integer) null);
        assertThat(result.wasNull()).isFalse();
        assertFails(() -> result.getArray(4), "0A000", "INTEGER as java.sql.Array");
        assertFails(() -> result.getObject(3, Struct.class), "0A000", "INTEGER[] as java.sql.Struct");
        assertFails(() -> result.getInt(3), "0A000", "INTEGER[]");
    }

    @Test
    void createdArraysAndStructsAreParameters() throws SQLException {
        statement.execute(CREATE);
        Struct item = connection.createStruct("item", new Object[] {"a", 1});
        Array numbers = connection.createArrayOf("bigint", new Long[] {1L, null});
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)");
        insert.setArray(1, numbers);
        insert.setObject(2, item);
        insert.setObject(3, Map.of("k", item));
        insert.execute();
        insert.setObject(1, new int[] {2}, Types.ARRAY);
        insert.setObject(2, new Item("b", 2), Types.STRUCT);
        insert.setObject(3, Map.of(), Types.OTHER);
        insert.execute();
        insert.setArray(1, null);
        insert.setNull(2, Types.STRUCT, "item");
        insert.setNull(3, Types.OTHER);
        insert.execute();

        assertThat(numbers.getBaseType()).isEqualTo(Types.BIGINT);
        assertThat(item.getSQLTypeName()).isEqualTo("item");
        assertThat(rows("FROM t"))
                .containsExactly(
                        "[1, NULL]|{'sku': a, 'qty': 1}|{k={'sku': a, 'qty': 1}}",
                        "[2]|{'sku': b, 'qty': 2}|{}",
                        "null|null|null");
    }

    @Test
    void anArrayIsASetOfKeys() throws SQLException {
        PreparedStatement select =
                connection.prepareStatement("SELECT i FROM range(5) t (i) WHERE i = ANY (?) ORDER BY i");

        select.setArray(1, connection.createArrayOf("INTEGER", new Object[] {3, 1, 9}));
        assertThat(rows(select.executeQuery())).containsExactly("1", "3");
        select.setArray(1, connection.createArrayOf("INTEGER", new Object[0]));
        assertThat(rows(select.executeQuery())).isEmpty();
    }

    @Test
    void whatAResultGivesFindsItsRow() throws SQLException {
        statement.execute("CREATE TABLE t AS SELECT [TIME '01:02:03.456789'] AS l,"
                + " {'at': TIMESTAMP '2024-03-05 01:02:03.5', 'l': [{'a': 1}, NULL]} AS s, MAP {1: [2]} AS m");
        ResultSet row = firstRow("FROM t");
        PreparedStatement select = connection.prepareStatement("SELECT l = ?, s = ?, m = ? FROM t");
        for (int column = 1; column <= 3; column++) {
            select.setObject(column, row.getObject(column));
        }

        assertThat(rows(select.executeQuery())).containsExactly("true|true|true");
    }

    @Test
    void theDatesOfJdbcAreMembers() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ?, ?");
        select.setArray(
                1, connection.createArrayOf("TIMESTAMP", new Object[] {Timestamp.valueOf("2024-03-05 01:02:03")}));
        select.setObject(2, Map.of(Date.valueOf("2024-03-05"), List.of(7)));

        assertThat(rows(select.executeQuery())).containsExactly("['2024-03-05 01:02:03']|{2024-03-05=[7]}");
    }

    @Test
    void aValueThatContainsItselfIsRefused() throws SQLException {
        Object[] cycle = new Object[1];
        cycle[0] = cycle;
        PreparedStatement select = connection.prepareStatement("SELECT ?");

        assertFails(() -> select.setObject(1, cycle), "54000", "nests more than 100 deep");
    }

    /** A batch of one row runs as a plain statement, and the longest spills. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1500})
    void aBatchTakesEachFormAndKeepsItsOwnCopy(int count) throws SQLException {
        statement.execute("SET memory_limit = '16MB'; " + CREATE);
        String sku = "x".repeat(3000);
        long[] numbers = new long[1];
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)");
        for (int row = 0; row < count; row++) {
            Object item = List.of(
                            Map.of("sku", sku, "qty", row),
                            new Item(sku, row),
                            connection.createStruct("item", new Object[] {sku, row}))
                    .get(row % 3);
            numbers[0] = row;
            insert.setObject(1, numbers);
            insert.setObject(2, item);
            insert.setObject(3, Map.of(DayOfWeek.MONDAY, item));
            insert.addBatch();
        }

        assertThat(insert.executeBatch()).hasSize(count).containsOnly(1);
        assertThat(rows("SELECT count(DISTINCT l) FROM t WHERE l[1] = s.qty AND m['MONDAY'] = s AND len(s.sku) = 3000"))
                .containsExactly(Integer.toString(count));
    }

    @Test
    void aBatchCountsItsMembersAgainstTheMemoryLimit() throws SQLException {
        PreparedStatement update = connection.prepareStatement("INSERT INTO t SELECT ?");
        for (int row = 0; row < 4; row++) {
            update.setObject(1, Map.of("k", new Item[] {new Item("x".repeat(500_000), row)}));
            update.addBatch();
        }

        assertThat(database.reservedBytes()).isGreaterThan(1_500_000);
    }

    @Test
    void aBatchOfUpdatesTakesNestedValues() throws SQLException {
        statement.execute(CREATE + "; INSERT INTO t (l) VALUES ([1]), ([2]), ([2])");
        PreparedStatement update = connection.prepareStatement("UPDATE t SET s = ? WHERE l = ?");
        for (int key = 1; key <= 3; key++) {
            update.setObject(1, new Item("a", key));
            update.setArray(2, connection.createArrayOf("INTEGER", new Object[] {key}));
            update.addBatch();
        }

        assertThat(update.executeBatch()).containsExactly(1, 2, 0);
        assertThat(rows("SELECT s.qty FROM t ORDER BY l")).containsExactly("1", "2", "2");
    }

    @Test
    void metadataNamesTheTypesAndClasses() throws SQLException {
        statement.execute(CREATE + "; ALTER TABLE t ADD COLUMN j JSON");
        ResultSetMetaData columns = connection.prepareStatement("FROM t").getMetaData();
        List<String> types = new ArrayList<>();
        List<String> classes = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            types.add(columns.getColumnType(column) + "|" + columns.getColumnTypeName(column));
            classes.add(columns.getColumnClassName(column));
        }

        assertThat(types)
                .containsExactly(
                        Types.ARRAY + "|BIGINT[]",
                        Types.STRUCT + "|" + ITEM,
                        Types.OTHER + "|MAP(VARCHAR, " + ITEM + ")",
                        Types.VARCHAR + "|JSON");
        assertThat(classes).containsExactly("java.sql.Array", "java.sql.Struct", "java.util.Map", "java.lang.String");
        assertThat(rows(connection.getMetaData().getColumns(null, null, "t", "%"), "DATA_TYPE", "TYPE_NAME"))
                .isEqualTo(types);
    }
}
