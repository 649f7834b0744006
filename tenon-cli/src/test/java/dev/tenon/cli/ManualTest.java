package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the manual to what the product does. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Path TUNING = ROOT.resolve("docs/tuning.md");

    @TempDir
    Path folder;

    /** All pages but the tuning guide, whose tables are large. The tutorial's program reads the tables that its SQL made. */
    @Test
    void theSqlOfEveryPageRunsAndPrintsWhatThePageShows() throws Exception {
        List<Path> pages =
                Manual.pages(ROOT).stream().filter(page -> !page.equals(TUNING)).toList();
        assertThat(runPages(pages)).isGreaterThan(4);
    }

    @Test
    @Tag("slow")
    void theTuningGuideRunsAndPrintsWhatItShows() throws Exception {
        assertThat(runPages(List.of(TUNING))).isPositive();
    }

    /**
     * Returns the number of {@code output} blocks. Each shows lines that the SQL or the program before it prints, in any
     * order; three dots stand for the rest of a line.
     */
    private int runPages(List<Path> pages) throws IOException, InterruptedException {
        Path data = Files.createDirectories(folder.resolve("examples/data"));
        try (Stream<Path> files = Files.list(ROOT.resolve("examples/data"))) {
            for (Path file : files.toList()) {
                Files.copy(file, data.resolve(file.getFileName()));
            }
        }
        java(Stream.concat(
                        Stream.of(Manual.class.getName()),
                        pages.stream().map(page -> page.toAbsolutePath().toString()))
                .toList());
        int shown = 0;
        for (Path page : pages) {
            List<Manual.Block> blocks = Manual.blocks(page);
            String printed = "";
            for (int index = 0; index < blocks.size(); index++) {
                Manual.Block block = blocks.get(index);
                if (block.language().equals("sql")) {
                    printed = Files.readString(folder.resolve(Manual.outputFile(page, index)));
                } else if (block.language().equals("java") && block.text().contains("void main(")) {
                    printed = java(List.of(Files.writeString(folder.resolve("Program.java"), block.text())
                            .toString()));
                } else if (block.language().equals("output")) {
                    assertThat(printed)
                            .as("%s", page)
                            .contains(block.text()
                                    .lines()
                                    .map(line -> line.replaceAll("^\\d\\. | \\.\\.\\.$", ""))
                                    .toList());
                    shown++;
                }
            }
        }
        return shown;
    }

    private String java(List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().put("SHOP_PASSWORD", "of-the-manual");
        Process process = builder.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        for (Path page : Manual.pages(ROOT)) {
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
        String example = Manual.blocks(ROOT.resolve(page)).stream()
                .filter(block -> block.language().equals("java"))
                .findFirst()
                .orElseThrow()
                .text();

        assertThat(Files.readString(ROOT.resolve("examples/embedded/src/main/java/" + program + ".java")))
                .containsIgnoringWhitespaces(example);
    }
}
