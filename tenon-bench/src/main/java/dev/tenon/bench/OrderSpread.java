package dev.tenon.bench;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Measures how sensitive Tenon is to join order. Each acyclic TPC-H query of four or more tables is run in random left-deep
 * orders without cross products, forced by a LEADING hint, which also makes each new table the build side.
 */
record OrderSpread(Engine tenon, int warmups, int runs, PrintWriter out) {
    private static final int ORDERS = 20;

    /** The pairs of tables that each query's equalities connect. Query 5 has a cycle. */
    private static final Map<String, String> EDGES = Map.of(
            "q2", "part-partsupp supplier-partsupp supplier-nation nation-region",
            "q7", "supplier-lineitem orders-lineitem customer-orders supplier-n1 customer-n2",
            "q8", "part-lineitem supplier-lineitem lineitem-orders orders-customer customer-n1 n1-region supplier-n2",
            "q9",
                    "supplier-lineitem partsupp-lineitem part-lineitem part-partsupp supplier-partsupp orders-lineitem supplier-nation",
            "q10", "customer-orders lineitem-orders customer-nation",
            "q21", "supplier-l1 orders-l1 supplier-nation");

    /** Returns whether every hint was obeyed and every answer was the same. */
    boolean run(List<Query> queries) throws SQLException {
        out.printf(
                "%-6s %11s %11s %11s %7s  %s%n",
                "query", "unforced ms", "fastest ms", "slowest ms", "spread", "slowest order");
        boolean passed = true;
        for (Query query : queries) {
            String edges = EDGES.get(query.name());
            passed &= edges == null
                    || run(
                            query,
                            Stream.of(edges.split(" ", -1))
                                    .map(edge -> List.of(edge.split("-", -1)))
                                    .toList());
        }
        return passed;
    }

    private boolean run(Query query, List<List<String>> edges) throws SQLException {
        Answer expected = tenon.fetch(query.sql());
        Random random = new Random(query.name().hashCode());
        NavigableMap<Double, String> orders = new TreeMap<>();
        for (int round = 0; round < ORDERS; round++) {
            String order = String.join(" ", order(edges, random));
            String sql = query.sql().replaceFirst("(?im)^\\s*SELECT", "SELECT /*+ LEADING(" + order + ") */");
            boolean obeyed = tenon.fetch("EXPLAIN\n" + sql).rows().toString().contains("- used: LEADING");
            Optional<String> fault =
                    obeyed ? tenon.fetch(sql).differenceFrom(expected, column -> false) : Optional.of("not obeyed");
            if (fault.isPresent()) {
                out.printf("%-6s FAILED in the order %s: %s%n", query.name(), order, fault.get());
                return false;
            }
            orders.put(millis(sql), order);
        }
        out.printf(
                Locale.ROOT,
                "%-6s %11.1f %11.1f %11.1f %7.2f  %s%n",
                query.name(),
                millis(query.sql()),
                orders.firstKey(),
                orders.lastKey(),
                orders.lastKey() / orders.firstKey(),
                orders.lastEntry().getValue());
        out.flush();
        return true;
    }

    private static Set<String> order(List<List<String>> edges, Random random) {
        Set<String> order = new LinkedHashSet<>();
        List<String> next = edges.stream().flatMap(List::stream).distinct().toList();
        while (!next.isEmpty()) {
            order.add(next.get(random.nextInt(next.size())));
            next = edges.stream()
                    .filter(edge -> !Collections.disjoint(edge, order))
                    .flatMap(List::stream)
                    .filter(table -> !order.contains(table))
                    .distinct()
                    .toList();
        }
        return order;
    }

    private double millis(String sql) throws SQLException {
        return tenon.millis(sql, warmups, runs);
    }
}
