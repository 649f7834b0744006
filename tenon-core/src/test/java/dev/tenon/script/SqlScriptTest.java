package dev.tenon.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.tenon.testing.Database;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each {@link Script} under {@code src/test/resources/sql} on a fresh database per {@link Variant}, up to the first
 * variant that fails.
 *
 * <ul>
 *   <li>{@code -Dscript=join/outer} runs the files whose path starts so.
 *   <li>{@code -Dvariants=off} keeps to the default settings.
 *   <li>{@code -Dcluster=simulated:3:0} runs them on that cluster.
 *   <li>{@code -Drewrite} first records the actual rows in the files. Read the diff.
 * </ul>
 */
public class SqlScriptTest {
    /** As seen from any module. */
    private static final Path ROOT = Path.of("..", "tenon-core", "src", "test", "resources", "sql");

    @TempDir
    Path temporaryRoot;

    @TestFactory
    Stream<DynamicTest> scripts() throws IOException {
        String prefix = System.getProperty("script", "");
        List<Path> files;
        try (Stream<Path> all = Files.walk(ROOT)) {
            files = all.filter(
                            file -> name(file).endsWith(".test") && name(file).startsWith(prefix))
                    .sorted()
                    .toList();
        }
        assertThat(files).as("scripts that start with '%s'", prefix).isNotEmpty();
        return files.stream().map(file -> DynamicTest.dynamicTest(name(file), file.toUri(), () -> run(file)));
    }

    protected Optional<String> cluster() {
        return Optional.ofNullable(System.getProperty("cluster"));
    }

    private void run(Path file) throws IOException, SQLException {
        if (Boolean.getBoolean("rewrite")) {
            try (Database database = Database.underTest(Variant.DEFAULT)) {
                Files.write(file, runner(database).rewrite(Files.readAllLines(file)));
            }
        }
        Script script = parse(file);
        List<Variant> variants =
                cluster().map(url -> clusterVariants(url, file)).orElseGet(() -> localVariants(file));
        boolean runsAll = script.runsVariants() && !"off".equals(System.getProperty("variants"));
        for (Variant variant : runsAll ? variants : variants.subList(0, 1)) {
            try (Database database = Database.underTest(variant)) {
                List<String> failures = runner(database).failures(script);
                if (!failures.isEmpty()) {
                    fail(name(file) + " under " + variant + "\n\n" + String.join("\n\n", failures) + "\n");
                }
            }
        }
    }

    /** A stage on Spark takes tens of milliseconds, so there a file gets the first variant and one other. */
    private static List<Variant> clusterVariants(String url, Path file) {
        List<Variant> all = Variant.onCluster(url);
        return url.startsWith("simulated") || System.getProperty("script") != null
                ? all
                : List.of(all.get(0), all.get(1 + Math.floorMod(name(file).hashCode(), all.size() - 1)));
    }

    /** The default settings and one of the others, which differs from file to file. A chosen script gets them all. */
    private static List<Variant> localVariants(Path file) {
        if (System.getProperty("script") != null) {
            return Variant.ALL;
        }
        List<Variant> others = Variant.ALL.subList(1, Variant.ALL.size());
        return Stream.concat(
                        Stream.of(Variant.DEFAULT),
                        Sweep.sample(others, others.size(), name(file).hashCode()).stream())
                .toList();
    }

    private static Script parse(Path file) throws IOException {
        try {
            return Script.parse(Files.readAllLines(file));
        } catch (IllegalArgumentException e) {
            return fail(name(file) + ", " + e.getMessage());
        }
    }

    private ScriptRunner runner(Database database) throws IOException {
        return new ScriptRunner(database, Files.createTempDirectory(temporaryRoot, "run"));
    }

    private static String name(Path file) {
        return ROOT.relativize(file).toString().replace('\\', '/');
    }
}
