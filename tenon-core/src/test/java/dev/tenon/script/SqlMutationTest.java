package dev.tenon.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Drops, repeats, swaps and replaces words in the queries of the SQL scripts. Whatever comes of it must give rows or an
 * error about the statement, never one about the engine. {@code -Dseed} and {@code -Dmutations} widen the search.
 */
class SqlMutationTest {
    private static final Path ROOT = Path.of("src/test/resources/sql");
    private static final Pattern WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w.]+|[<>=!|:]+|\\S");
    private static final List<String> STRANGERS = List.of(
            "NULL",
            "0",
            "-1",
            "''",
            "1e308",
            "9223372036854775807",
            "*",
            "(",
            ")",
            ",",
            "'",
            "NOT",
            "DISTINCT",
            "true",
            "(SELECT 1)",
            "count(*)",
            "rank() OVER ()",
            "?");
    private static final List<String> PREFIXES =
            List.of("", "", "", "", "", "EXPLAIN ANALYZE ", "DESCRIBE ", "ADVISE ");

    /** A changed number may ask for endless work. */
    private static final int PATIENCE_SECONDS = 2;

    @TempDir
    Path temporary;

    @TestFactory
    Stream<DynamicTest> changedQueriesGiveRowsOrAnErrorOfTheirOwn() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT)) {
            List<Path> scripts = files.filter(file -> file.toString().endsWith(".test"))
                    .sorted()
                    .toList();
            return Sweep.sample(scripts, 3, 0).stream()
                    .map(file -> DynamicTest.dynamicTest(ROOT.relativize(file).toString(), () -> mutate(file)));
        }
    }

    private void mutate(Path file) throws IOException, SQLException {
        Random random = new Random(
                Long.getLong("seed", 1) * 31 + file.getFileName().toString().hashCode());
        String folder = Files.createTempDirectory(temporary, "run").toString();
        List<String> faults = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:tenon:?memory_limit=256MB");
                Statement statement = connection.createStatement()) {
            for (Script.Step step : Script.parse(Files.readAllLines(file)).steps()) {
                String sql = ScriptRunner.withFolders(step.sql(), Path.of(folder));
                if (step.kind() == Script.Kind.STATEMENT) {
                    statement.setQueryTimeout(0);
                    statement.execute(sql);
                } else if (sql.matches("(?s)(SELECT|WITH|FROM) .*")) {
                    statement.setQueryTimeout(PATIENCE_SECONDS);
                    for (int round = 0; round < Integer.getInteger("mutations", Sweep.size(1, 2)); round++) {
                        faultOf(statement, pick(PREFIXES, random) + mutated(sql, random))
                                .ifPresent(faults::add);
                    }
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    private static String mutated(String sql, Random random) {
        List<String> words = new ArrayList<>(
                WORD.matcher(sql).results().map(word -> word.group()).toList());
        int place = random.nextInt(words.size());
        switch (random.nextInt(6)) {
            case 0 -> words.remove(place);
            case 1 -> words.add(place, pick(words, random));
            case 2 -> Collections.swap(words, place, random.nextInt(words.size()));
            case 3 -> words.set(place, pick(STRANGERS, random));
            default -> replaceOperand(words, random);
        }
        return String.join(" ", words);
    }

    /** Most such changes still parse, and so reach the later stages. The scripts write keywords in capitals. */
    private static void replaceOperand(List<String> words, Random random) {
        List<Integer> operands = IntStream.range(0, words.size())
                .filter(place -> words.get(place).matches("(?s)[a-z0-9'].*"))
                .boxed()
                .toList();
        if (!operands.isEmpty()) {
            words.set(
                    pick(operands, random),
                    random.nextBoolean() ? words.get(pick(operands, random)) : pick(STRANGERS, random));
        }
    }

    private static Optional<String> faultOf(Statement statement, String sql) {
        try {
            statement.setMaxRows(1000);
            try (ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next()) {
                    rows.getString(1);
                }
            }
            return Optional.empty();
        } catch (SQLException failure) {
            Throwable cause = failure;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            return "XX000".equals(failure.getSQLState()) || cause instanceof Error
                    ? Optional.of("\n" + sql + "\n    " + cause + " "
                            + Arrays.stream(cause.getStackTrace())
                                    .filter(frame -> frame.getClassName().startsWith("dev.tenon"))
                                    .limit(2)
                                    .toList())
                    : Optional.empty();
        }
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
