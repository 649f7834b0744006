package dev.tenon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the manual to what the product does. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w*)\n(.*?)```");

    /** A block of output shows pieces of what the SQL before it prints; three dots stand for the rest of a line. */
    @Test
    void theTuningGuideRunsAndPrintsWhatItShows(@TempDir Path folder) throws IOException {
        String printed = "";
        int shown = 0;
        for (MatchResult block : BLOCK.matcher(Files.readString(ROOT.resolve("docs/tuning.md")))
                .results()
                .toList()) {
            if (block.group(1).equals("sql")) {
                Outcome outcome = Outcome.of("--db", folder.toString(), "-c", block.group(2));
                assertThat(outcome.status()).as(outcome.err()).isZero();
                printed = outcome.out();
            } else {
                // The order of findings depends on times.
                assertThat(printed)
                        .contains(block.group(2)
                                .lines()
                                .map(line -> line.replaceAll("^\\d\\. | \\.\\.\\.$", ""))
                                .toList());
                shown++;
            }
        }
        assertThat(shown).isPositive();
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(path -> path.toString().endsWith(".md"))
                    .toList()) {
                for (MatchResult link : Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)")
                        .matcher(Files.readString(page))
                        .results()
                        .toList()) {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    assertThat(target).as("%s in %s", link.group(), page).exists();
                    if (link.group(2) != null) {
                        assertThat(anchors(target))
                                .as("%s in %s", link.group(), page)
                                .contains(link.group(2));
                    }
                }
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-')
                        .toLowerCase(Locale.ROOT))
                .toList();
    }

    /** CI builds and runs those. */
    @ParameterizedTest
    @CsvSource({"README.md, Embedded", "docs/jdbc.md, ThroughJdbc"})
    void theFirstJavaExampleIsPartOfAProgram(String page, String program) throws IOException {
        String example = BLOCK.matcher(Files.readString(ROOT.resolve(page)))
                .results()
                .filter(block -> block.group(1).equals("java"))
                .findFirst()
                .orElseThrow()
                .group(2);

        assertThat(Files.readString(ROOT.resolve("examples/embedded/src/main/java/" + program + ".java")))
                .containsIgnoringWhitespaces(example);
    }
}
