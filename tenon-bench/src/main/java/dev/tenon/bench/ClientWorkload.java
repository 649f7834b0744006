package dev.tenon.bench;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * The tables and statements of {@code ./bench clients}. Every value is a function of its row's key, so each answer is computed here, without
 * an engine.
 */
final class ClientWorkload {
    static final int ORDERS = 300_000;
    static final String LOOKUP = "SELECT total FROM orders WHERE id = ?";

    /** Pins a hash table of all orders for as long as it is read. */
    static final String LONG_RESULT =
            "SELECT a.id, b.total, b.note, a.note FROM orders a JOIN orders b ON a.note = b.note";

    private static final int CUSTOMERS = 50_000;
    private static final int REGIONS = 25;
    private static final int TOTALS = 1000;

    /** A query whose answer is one number. */
    record Join(String sql, long answer) {}

    private ClientWorkload() {}

    static void load(Statement statement) throws SQLException {
        statement.execute("CREATE TABLE customers (id BIGINT PRIMARY KEY, region BIGINT, name VARCHAR)");
        statement.execute("INSERT INTO customers SELECT i, i % " + REGIONS + ", 'customer ' || i FROM range("
                + CUSTOMERS + ") AS r (i)");
        statement.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY, customer BIGINT, total BIGINT, note VARCHAR)");
        statement.execute("INSERT INTO orders SELECT i, i * 7919 % " + CUSTOMERS + ", i * 31 % " + TOTALS
                + ", 'a note on the order with the number ' || i FROM range(" + ORDERS + ") AS r (i)");
    }

    static long total(long order) {
        return order * 31 % TOTALS;
    }

    /** A join on text with a grouping, a star join, a semi join, a range join and a window over a join. */
    static List<Join> joins() {
        return List.of(
                new Join(
                        "SELECT sum(top) FROM (SELECT max(b.total) AS top FROM orders a JOIN orders b ON a.note = b.note GROUP BY a.note)",
                        sum(order -> true, ClientWorkload::total)),
                new Join(
                        "SELECT sum(region * total) FROM (SELECT c.region, sum(o.total) AS total FROM orders o JOIN customers c ON o.customer = c.id GROUP BY c.region)",
                        sum(order -> true, order -> region(order) * total(order))),
                new Join(
                        "SELECT sum(total) FROM orders o WHERE EXISTS (SELECT 1 FROM customers c WHERE c.id = o.customer AND c.name LIKE '%7')",
                        sum(order -> customer(order) % 10 == 7, ClientWorkload::total)),
                new Join(
                        "SELECT count(*) FROM orders o JOIN customers c ON o.customer BETWEEN c.id AND c.id + 1",
                        sum(order -> true, order -> customer(order) == 0 ? 1 : 2)),
                new Join(
                        "SELECT sum(id) FROM (SELECT o.id, row_number() OVER (PARTITION BY c.name ORDER BY o.id) AS place FROM orders o JOIN customers c ON o.customer = c.id) WHERE place % 6 = 1",
                        // Each run of as many orders as there are customers has one of every customer.
                        sum(order -> order / CUSTOMERS % 6 == 0, order -> order)));
    }

    private static long customer(long order) {
        return order * 7919 % CUSTOMERS;
    }

    private static long region(long order) {
        return customer(order) % REGIONS;
    }

    private static long sum(LongPredicate filter, LongUnaryOperator value) {
        return LongStream.range(0, ORDERS).filter(filter).map(value).sum();
    }
}
