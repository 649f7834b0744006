package dev.tenon.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * SQLite's select4.test and select5.test, whose queries join up to 64 tables. The Maven profile {@code sqlite} runs this
 * class, and puts the files on the class path.
 */
class SqliteSuiteTest {
    private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to [0-9a-f]{32}");
    private static final int SHOWN_FAILURES = 5;

    @ParameterizedTest
    @CsvSource({"select4, 2832", "select5, 732"})
    void everyQueryGivesItsAnswer(String file, int queryCount) throws IOException, SQLException {
        List<String> failures = new ArrayList<>();
        int queries = 0;
        try (Database database = Database.underTest(Variant.DEFAULT)) {
            for (String record : read(file).strip().split("\\R{2,}")) {
                List<String> lines =
                        record.lines().filter(line -> !line.startsWith("#")).toList();
                if (lines.get(0).startsWith("query ")) {
                    queries++;
                    failure(database, lines).ifPresent(failure -> failures.add(record + "\n" + failure));
                } else {
                    assertThat(lines.get(0)).isEqualTo("statement ok");
                    database.execute(String.join("\n", lines.subList(1, lines.size())));
                }
            }
        }
        assertThat(failures.stream().limit(SHOWN_FAILURES))
                .as("%d of %d queries fail", failures.size(), queries)
                .isEmpty();
        assertThat(queries).isEqualTo(queryCount);
    }

    private static String read(String file) throws IOException {
        try (InputStream input = SqliteSuiteTest.class.getResourceAsStream("/test/" + file + ".test")) {
            return new String(
                    Objects.requireNonNull(input, "Run this test with -Psqlite").readAllBytes(),
                    StandardCharsets.UTF_8);
        }
    }

    /** A record is {@code query TYPES ORDER [LABEL]}, the SQL, {@code ----}, and a value on each line or their hash. */
    private static Optional<String> failure(Database database, List<String> lines) {
        int divider = lines.contains("----") ? lines.indexOf("----") : lines.size();
        List<String> expected = lines.stream().skip(divider + 1L).toList();
        try {
            List<String> values = values(
                    database.query(String.join("\n", lines.subList(1, divider))),
                    lines.get(0).split(" ")[2]);
            List<String> actual =
                    expected.size() == 1 && HASHED.matcher(expected.get(0)).matches()
                            ? List.of(hashed(values))
                            : values;
            return actual.equals(expected) ? Optional.empty() : Optional.of("got " + actual);
        } catch (SQLException e) {
            return Optional.of("failed: " + e.getMessage());
        }
    }

    private static List<String> values(List<String> lines, String order) {
        Stream<String[]> rows = lines.stream().map(line -> line.split(" \\| ", -1));
        Stream<String> values = (order.equals("rowsort") ? rows.sorted(Arrays::compare) : rows).flatMap(Stream::of);
        return (order.equals("valuesort") ? values.sorted() : values).toList();
    }

    private static String hashed(List<String> values) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            values.forEach(value -> digest.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
            return values.size() + " values hashing to " + HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
