package dev.tenon.session;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded graphs and cyclic queries over them. A pattern lists its edges, each as the letters of its variables. */
final class CyclicQueries {
    private static final List<String> PATTERNS = List.of(
            "ab bc ca",
            "ab bc ca ba",
            "ab bc cd da",
            "ab bc cd da",
            "ab bc cd da ac",
            "ab ac ad bc bd cd",
            "ab bc ca ad",
            "ab bc cd de ea",
            "ab bc cd de ef fa",
            "ab bc ca cd de ec",
            "ab bc ca cd de ef fd",
            "ab ac ad be ce de",
            "abc cd da",
            "abc bcd ad",
            "abd bce caf",
            "aab bc ca");

    /** The keys, as functions of a number {@code #} that may be NULL. */
    private static final List<String> KEYS = List.of(
            "#",
            "#",
            "CAST(# AS INTEGER) - 3",
            "CASE # WHEN 0 THEN 9223372036854775807 WHEN 1 THEN -9223372036854775807 - 1 ELSE # * 1000003 END",
            "'vertex ' || # * 7 % 100",
            "repeat('x', 300) || #",
            "CASE # WHEN 0 THEN 'NaN'::DOUBLE WHEN 1 THEN '-Infinity'::DOUBLE ELSE # / 4 - 1 END",
            "DATE '2024-02-27' + CAST(# AS INTEGER)",
            "CAST(# AS DECIMAL(30, 2)) * 100000000000000000000");

    private static final List<String> COMPARISONS = List.of(" < ", " < ", " <= ", " > ", " >= ", " <> ", " <> ");
    private static final String COLUMNS = "stu";

    private final Random random;
    private final String key;

    CyclicQueries(long seed) {
        this.random = new Random(new Random(seed).nextLong());
        this.key = pick(KEYS);
    }

    /** Creates the tables g0 and g1, of three keys and a number, with a hub, NULLs and perhaps duplicates. */
    List<String> tables() {
        int vertices = 3 + random.nextInt(14);
        boolean distinct = random.nextBoolean();
        List<String> statements = new ArrayList<>();
        for (int table = 0; table < 2; table++) {
            List<String> rows = new ArrayList<>();
            for (int row = 1 + random.nextInt(3 * vertices); row > 0; row--) {
                rows.add("(%s, %s, %s, %s)".formatted(vertex(vertices), vertex(vertices), vertex(3), vertex(vertices)));
            }
            String source = "(VALUES " + String.join(", ", rows) + ") v (s, t, u, w)";
            statements.add("CREATE TABLE g%d AS SELECT %s AS s, %s AS t, %s AS u, w FROM %s"
                    .formatted(
                            table,
                            key.replace("#", table == 0 ? "s" : "CAST(s AS INTEGER)"),
                            key.replace("#", "t"),
                            key.replace("#", "u"),
                            distinct
                                    ? "(SELECT s, t, max(u) AS u, max(w) AS w FROM " + source + " GROUP BY s, t)"
                                    : source));
        }
        return statements;
    }

    String query() {
        List<String> edges = new ArrayList<>(List.of(pick(PATTERNS).split(" ")));
        Collections.shuffle(edges, random);
        int outer = random.nextInt(4) == 0 ? 1 + random.nextInt(edges.size() - 1) : edges.size();
        Block query = new Block();
        Block exists = new Block();
        List<String> columns = new ArrayList<>();
        StringBuilder variables = new StringBuilder();
        for (int edge = 0; edge < edges.size(); edge++) {
            Block block = edge < outer ? query : exists;
            block.tables.add("g" + (random.nextInt(4) == 0 ? 1 : 0) + " e" + edge);
            boolean reversed = edges.get(edge).length() == 2 && random.nextInt(4) == 0;
            for (int end = 0; end < edges.get(edge).length(); end++) {
                String column = "e" + edge + "." + COLUMNS.charAt(reversed ? 1 - end : end);
                int earlier = variables.lastIndexOf(edges.get(edge).substring(end, end + 1));
                if (earlier >= 0) {
                    block.conditions.add(equality(column, columns.get(earlier)));
                }
                columns.add(column);
                variables.append(edges.get(edge).charAt(end));
                if (edge < outer) {
                    query.keys.add(column);
                }
            }
            block.numbers.add("e" + edge + ".w");
        }
        exists.keys.addAll(columns);
        addComparisons(query);
        if (outer < edges.size()) {
            addComparisons(exists);
            query.conditions.add((random.nextInt(8) == 0 ? "NOT " : "") + "EXISTS (SELECT 1" + exists + ")");
        }
        return around(select(query));
    }

    /** The tables and conditions of one SELECT, and the columns that it can read. */
    private static final class Block {
        final List<String> tables = new ArrayList<>();
        final List<String> conditions = new ArrayList<>(List.of("TRUE"));
        final List<String> keys = new ArrayList<>();
        final List<String> numbers = new ArrayList<>();

        @Override
        public String toString() {
            return " FROM " + String.join(", ", tables) + " WHERE " + String.join(" AND ", conditions);
        }
    }

    private String equality(String one, String other) {
        return switch (random.nextInt(24)) {
            case 0, 1 -> one + " IS NOT DISTINCT FROM " + other;
            case 2 -> key.equals("#") ? one + " + 1 = " + other : other + " = " + one;
            case 3 -> "CAST(" + one + " AS VARCHAR) = CAST(" + other + " AS VARCHAR)";
            default -> one + " = " + other;
        };
    }

    private void addComparisons(Block block) {
        for (int count = random.nextInt(6) - 2; count > 0; count--) {
            List<String> operands = random.nextInt(6) == 0 ? block.numbers : block.keys;
            block.conditions.add(pick(operands) + pick(COMPARISONS) + pick(operands));
        }
    }

    /** A query with the columns k, a key, and n, a number. */
    private String select(Block block) {
        String key = pick(block.keys);
        String number = pick(block.numbers);
        return switch (random.nextInt(9)) {
            case 0, 1 -> "SELECT CAST(NULL AS INTEGER) AS k, count(*) AS n" + block;
            case 2 -> "SELECT " + key + " AS k, count(*) AS n" + block + " GROUP BY 1";
            case 3 ->
                "SELECT " + key + " AS k, sum(#) AS n, count(#), round(avg(#), 6), max(#)".replace("#", number) + block
                        + " GROUP BY 1";
            case 4 -> "SELECT " + key + " AS k, count(DISTINCT " + pick(block.keys) + ") AS n" + block + " GROUP BY 1";
            case 5 -> "SELECT " + key + " AS k, 1 AS n" + block;
            case 6 -> "SELECT " + key + " AS k, " + number + " AS n, " + pick(block.numbers) + " AS m" + block;
            case 7 -> "SELECT " + key + " AS k, median(" + number + ") AS n" + block + " GROUP BY 1";
            default ->
                "SELECT " + key + " AS k, 1 AS n, " + pick(block.keys) + " AS l, " + pick(block.keys) + " AS m" + block;
        };
    }

    private String around(String query) {
        return switch (query.startsWith("SELECT CAST") ? -1 : random.nextInt(10)) {
            case 0 -> "SELECT o.s, q.n FROM g1 o LEFT JOIN (" + query + ") q ON o.s = q.k";
            case 1 -> "SELECT o.w, count(*), sum(q.n) FROM (" + query + ") q LEFT JOIN g1 o ON o.s = q.k GROUP BY 1";
            case 2 -> "SELECT o.s, o.s IN (SELECT k FROM (" + query + ")) FROM g1 o";
            case 3 -> "SELECT o.s FROM g1 o WHERE o.w < 3 AND o.s IN (SELECT k FROM (" + query + "))";
            case 4 -> "SELECT o.w, count(*) FROM (" + query + ") q JOIN g1 o ON o.s = q.k AND o.w < 4 GROUP BY 1";
            default -> query;
        };
    }

    private String vertex(int vertices) {
        return switch (random.nextInt(12)) {
            case 0 -> "CAST(NULL AS BIGINT)";
            case 1, 2 -> "CAST(2 AS BIGINT)";
            default -> "CAST(" + random.nextInt(vertices) + " AS BIGINT)";
        };
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
