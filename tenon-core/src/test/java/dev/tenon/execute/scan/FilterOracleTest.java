package dev.tenon.execute.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded joins and top-Ns over many small splits give the same rows with runtime filters as without. */
class FilterOracleTest {
    private static final int QUERIES_PER_SEED = 40;

    /** Groups of keys that can be compared with each other. {@code #} is the table's alias. */
    private static final List<List<String>> KEYS = List.of(
            List.of("#.i", "#.j", "#.i + 1", "7 - #.i", "#.i * -2", "#.i // 3", "coalesce(#.j, 3)", "#.p", "#.p % 2"),
            List.of("#.s", "upper(#.s)", "lower(#.s)", "trim(#.s)", "#.s || #.p", "coalesce(#.s, 'a')", "#.f::VARCHAR"),
            List.of("#.t::DATE", "#.t", "date_trunc('month', #.t)", "#.t + INTERVAL 1 MONTH", "#.t - INTERVAL 1 DAY"),
            List.of("#.f", "-#.f", "#.i::DOUBLE", "#.f + 1"),
            List.of("#.d", "#.d + 0.5", "#.i::DECIMAL(30, 1)", "#.d::INTEGER"));

    private static final List<String> PROBES = List.of(
            "big",
            "big",
            "(FROM big UNION ALL FROM small)",
            "(SELECT DISTINCT * FROM big)",
            "(SELECT * FROM big QUALIFY rank() OVER (PARTITION BY p, j ORDER BY id) < 3)",
            "(SELECT x.id, x.i, y.j, x.s, x.t, y.f, x.d, x.p FROM big x LEFT JOIN small y ON x.i = y.i)",
            "(SELECT x.id, y.i, x.j, y.s, x.t, y.f, x.d, y.p FROM big x RIGHT JOIN small y ON x.i = y.i)",
            "(SELECT x.id, y.i, x.j, x.s, y.t, x.f, x.d, x.p FROM big x JOIN small y ON x.i = y.i AND x.p <=> y.p)");

    private static final List<String> OPERATORS = List.of("=", "=", "=", "<=>", "<", ">=");

    static IntStream seeds() {
        return IntStream.range(0, Sweep.size(2, 16));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void filtersChangeNoRows(int seed, @TempDir Path folder) throws SQLException {
        Random random = new Random(seed);
        Variant variant = new Variant(List.of(
                "threads=" + (1 + seed % 3),
                "batch_size=" + (2 + seed % 5),
                "predicate_transfer='" + (seed % 4 < 2 ? "auto" : "always") + "'",
                "disable_join_reorder=" + (seed % 8 < 4)));
        String cluster = System.getProperty("cluster");
        try (Database database =
                Database.underTest(cluster == null ? variant : variant.with("cluster='" + cluster + "'"))) {
            database.execute("CREATE TABLE small AS " + rows(random, random.nextInt(9)));
            if (seed % 2 == 0) {
                database.execute(
                        "COPY (" + rows(random, 90) + ") TO '" + folder + "' (FORMAT parquet, PARTITION_BY (p))");
                database.execute("CREATE TEMP VIEW big AS FROM '" + folder + "/'");
            } else {
                database.execute("CREATE TABLE big AS " + rows(random, 90));
            }
            for (int count = 0; count < QUERIES_PER_SEED; count++) {
                String query = query(random);
                database.execute("SET runtime_filter_mode = 'off'");
                List<String> expected = database.query(query);
                database.execute("RESET runtime_filter_mode");
                assertThat(database.query(query)).as(query).isEqualTo(expected);
            }
        }
    }

    /** The values rise with the folder {@code p}, so that its statistics rule some out. */
    private static String rows(Random random, int count) {
        List<String> rows = new ArrayList<>();
        for (int id = 0; id <= count; id++) {
            int p = random.nextInt(6);
            rows.add(
                    "(%d, %s::INTEGER, %s::BIGINT, %s::VARCHAR, %s::TIMESTAMP, %s::DOUBLE, %s::DECIMAL(9, 1), %d::BIGINT)"
                            .formatted(
                                    id,
                                    orNull(random, "" + (2 * p + random.nextInt(3))),
                                    orNull(random, "" + random.nextInt(6)),
                                    orNull(
                                            random,
                                            pick(
                                                    random,
                                                    List.of(
                                                            "'a'",
                                                            "'A'",
                                                            "' a'",
                                                            "'é'",
                                                            "''",
                                                            "'0.0'",
                                                            "'long prefix " + p + "'"))),
                                    orNull(
                                            random,
                                            "'2020-01-%02d %02d:00:00'".formatted(26 + p, random.nextInt(3) * 11)),
                                    orNull(
                                            random,
                                            pick(random, List.of("'NaN'", "'-0.0'", "0", "'-Infinity'", "1", "" + p))),
                                    orNull(random, p + "." + 5 * random.nextInt(2)),
                                    p));
        }
        return "FROM (VALUES " + String.join(", ", rows) + ") v(id, i, j, s, t, f, d, p) WHERE id > 0";
    }

    private static String query(Random random) {
        String probe = pick(random, PROBES) + " a ";
        String on = comparison(random);
        for (int more = random.nextInt(3); more > 0; more--) {
            on = random.nextInt(3) > 0
                    ? on + " AND " + comparison(random)
                    : "(" + on + " OR "
                            + pick(random, List.of(comparison(random), comparison(random), "b.j IS NULL", "a.j = 1"))
                            + ")";
        }
        String from = probe
                + pick(
                        random,
                        List.of(
                                "JOIN small b ON ",
                                "JOIN small b ON ",
                                "RIGHT JOIN small b ON ",
                                "LEFT JOIN small b ON "))
                + on;
        if (random.nextInt(4) == 0) {
            from = probe + "WHERE " + pick(random, List.of("", "NOT ")) + "EXISTS (FROM small b WHERE " + on + ")";
        }
        if (random.nextBoolean()) {
            return "SELECT count(*), sum(a.id) FROM " + from;
        }
        String first = pick(random, pick(random, KEYS)).replace("#", "a");
        String order = " ORDER BY " + first + pick(random, List.of("", " DESC"))
                + pick(random, List.of(" NULLS FIRST", " NULLS LAST")) + ", a.id" + pick(random, List.of("", " DESC"));
        return "SELECT a.id FROM " + (random.nextBoolean() ? from : probe) + order + " LIMIT " + (1 + random.nextInt(4))
                + " OFFSET " + random.nextInt(3);
    }

    private static String comparison(Random random) {
        List<String> keys = pick(random, KEYS);
        return "(" + pick(random, keys).replace("#", "a") + ") " + pick(random, OPERATORS) + " ("
                + pick(random, keys).replace("#", "b") + ")";
    }

    private static String orNull(Random random, String value) {
        return random.nextInt(8) == 0 ? "NULL" : value;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
