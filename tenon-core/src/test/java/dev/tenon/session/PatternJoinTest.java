package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sweep;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Joins on patterns give the rows of a nested loop, and cost their input and answer. */
class PatternJoinTest {
    private static final List<String> CONDITIONS = """
            t.s LIKE p.s || '%'
            t.s LIKE '%' || p.s
            t.s LIKE concat('%', p.s, '%')
            t.s LIKE p.s
            t.s LIKE 'a%' || p.s || '%b'
            t.s ILIKE '%' || p.s || '%'
            lower(t.s) LIKE lower(p.s) || '%'
            t.s LIKE p.s || 'a%' ESCAPE 'é'
            t.s ILIKE '%' || p.s || 'a%' ESCAPE 'A'
            starts_with(t.s, p.s)
            ends_with(t.s, p.s)
            contains(t.s, p.s)
            contains(t.s, p.s) IS TRUE
            position(p.s IN t.s) > 0
            instr(t.s, p.s) = 1
            instr(t.s, p.s)
            locate(p.s, t.s, 2) <> 0
            left(t.s, length(p.s)) = p.s
            p.s = substr(t.s, 1, p.id % 4)
            right(t.s, length(p.s)) = p.s
            substr(t.s, -length(p.s)) = p.s
            substr(t.s, p.id % 3, 2) = p.s
            t.s REGEXP p.s
            t.s REGEXP '^' || p.s || 'a*b$'
            regexp_full_match(t.s, '.*\\b' || p.s || '.+?')
            t.id % 2 = p.id % 2 AND contains(t.s, p.s)
            nullif(t.id % 3, 0) = nullif(p.id % 4, 1) AND t.s LIKE p.s || '%'
            t.id = p.id OR starts_with(t.s, p.s) OR ends_with(t.s, p.s)
            starts_with(t.s, p.s) OR starts_with(p.s, t.s)
            contains(t.s, p.s) AND t.id < p.id
            """.lines().toList();

    private static final List<String> QUERIES = List.of(
            "SELECT t.id, p.id FROM t, p WHERE %s",
            "SELECT t.id, p.id FROM t FULL JOIN p ON %s",
            "SELECT t.id, p.id FROM p LEFT JOIN t ON %s",
            "SELECT t.id FROM t WHERE EXISTS (SELECT 1 FROM p WHERE %s)",
            "SELECT p.id FROM p WHERE EXISTS (SELECT 1 FROM t WHERE %s)",
            "SELECT p.id FROM p WHERE NOT EXISTS (SELECT 1 FROM t WHERE %s)",
            "SELECT t.id, EXISTS (SELECT 1 FROM p WHERE %s) FROM t",
            "SELECT p.id, EXISTS (SELECT 1 FROM t WHERE %s) FROM p",
            "SELECT p.id, p.id %% 5 IN (SELECT nullif(t.id %% 7, 0) FROM t WHERE %s) FROM p",
            "SELECT p.id, (SELECT count(*) FROM t WHERE %s) FROM p");

    /** The long pieces make literals of several steps of the trie. */
    private static final List<String> PIECES =
            List.of("a", "a", "a", "b", "b", "A", "é", "É", "😀", "%", "_", " ", "abababa", "aaaaaaaa");

    private final WatchedDatabase database = new WatchedDatabase();

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void keepsTheRowsOfANestedLoop() {
        for (int round = 0; round < Sweep.size(1, 20); round++) {
            Random random = new Random(round + Long.getLong("seed", 0));
            createTable("t", 7, random);
            createTable("p", 4, random);
            for (String condition : CONDITIONS) {
                String query = QUERIES.get(random.nextInt(QUERIES.size())).formatted(condition);
                database.set("join_algorithm='block_nested_loop'", "batch_size=2048");
                database.run("RESET join_buffer_size");
                List<String> expected = sorted(query);
                database.set(
                        "join_algorithm='" + (random.nextBoolean() ? "auto" : "hash") + "'",
                        "batch_size=" + (random.nextBoolean() ? 3 : 2048),
                        "disable_join_reorder=" + (random.nextInt(3) == 0));
                if (random.nextInt(5) == 0) {
                    database.set("join_buffer_size='4KB'");
                }
                assertThat(sorted(query)).as("%s in round %d", query, round).isEqualTo(expected);
            }
        }
    }

    @Test
    void workGrowsWithTheInputAndTheAnswer() {
        database.run("CREATE TABLE p AS SELECT range AS id, 'dir_' || (10000 + range) || '/' AS s FROM range(5000)");
        database.run("CREATE TABLE t AS SELECT id, s || 'readme@example.org' AS s FROM p");
        List<String> queries = List.of(
                        "t.s LIKE p.s || '%'",
                        "t.s ILIKE '%' || upper(p.s) || '%@example.org'",
                        "t.s LIKE replace(p.s, '_', '!_') || '%' ESCAPE '!'",
                        "t.s REGEXP '^' || p.s",
                        "instr(t.s, p.s) > 0",
                        "left(t.s, length(p.s)) = p.s",
                        "ends_with(t.s, p.s || 'readme@example.org')",
                        "t.id % 2 = p.id % 2 AND contains(t.s, p.s)",
                        "t.id = p.id OR starts_with(t.s, p.s)")
                .stream()
                .flatMap(condition -> QUERIES.stream().map(form -> form.formatted(condition)))
                .toList();
        for (String query : Sweep.sample(queries, 11, 0)) {
            assertThat(comparisons(query)).as(query).isLessThan(5 * 5000);
        }
    }

    @Test
    void semiJoinOfManyDuplicatesStaysLinear() {
        database.run("CREATE TABLE p AS SELECT range AS id, 'word' || range % 2 AS s FROM range(10000)");
        database.run("CREATE TABLE t AS SELECT id, 'a ' || s || ' ' || id AS s FROM p");
        for (String form : QUERIES.subList(3, 8)) {
            String query = form.formatted("t.s LIKE '%' || p.s || '%'");
            assertThat(comparisons(query)).as(query).isLessThan(10 * 10000);
        }
    }

    @Test
    void findsLiteralsThatAreTooLongForTheTrie() {
        database.run("CREATE TABLE p AS SELECT repeat('ab', 600) || range || repeat('cd', 600) AS s FROM range(40)");
        for (String function : List.of("starts_with", "ends_with", "contains")) {
            assertThat(database.run("SELECT count(*) FROM p t JOIN p ON " + function + "(t.s, p.s)"))
                    .containsExactly("40");
        }
    }

    private long comparisons(String query) {
        return database.analyze(query).stream()
                .filter(AnalyzedOperator::isJoin)
                .mapToLong(join -> join.get("key_comparisons"))
                .sum();
    }

    private List<String> sorted(String query) {
        return database.run(query).stream().sorted().toList();
    }

    private void createTable(String name, int mostPieces, Random random) {
        String rows = IntStream.range(0, 30 + random.nextInt(150))
                .mapToObj(id -> "(%d, %s)".formatted(id, random.nextInt(15) == 0 ? "NULL" : text(mostPieces, random)))
                .collect(Collectors.joining(", "));
        database.run("CREATE OR REPLACE TEMP TABLE %s AS FROM (VALUES %s) v (id, s)".formatted(name, rows));
    }

    private static String text(int mostPieces, Random random) {
        return random.ints(random.nextInt(40) == 0 ? 0 : 1 + random.nextInt(mostPieces), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining("", "'", "'"));
    }
}
