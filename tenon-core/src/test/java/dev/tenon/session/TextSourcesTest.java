package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tenon.format.Tables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that is compressed with Zstandard, or comes from a pipe. */
class TextSourcesTest extends FolderFixture {
    private static final String ROWS = "SELECT i AS n, 'é' || i AS s FROM range(20000) t(i)";
    private static final String TOTALS = "FROM (SELECT count(*), sum(n), max(s) FROM '@/%s')";
    private static final String EXPECTED = "20000 | 199990000 | é9999";

    @ParameterizedTest
    @ValueSource(strings = {"csv.zst", "json.zst"})
    void zstandardIsExchangedWithDuckDb(String ending) throws IOException {
        run("COPY (" + ROWS + ") TO '@/ours." + ending + "'");

        assertThat(Files.readAllBytes(place("ours." + ending))).startsWith(0x28, 0xB5, 0x2F, 0xFD);
        assertThat(Tables.duckDb(
                        at("COPY (" + ROWS + ") TO '@/theirs." + ending + "'"), at(TOTALS.formatted("ours." + ending))))
                .containsExactly(EXPECTED);
        assertThat(run(TOTALS.formatted("theirs." + ending))).containsExactly(EXPECTED);
    }

    @Test
    void everyFrameIsRead() throws IOException {
        run("COPY (SELECT 2 AS n, 'x' AS s) TO '@/a.json.zst'");
        Files.write(place("a.json.zst"), Files.readAllBytes(place("a.json.zst")), StandardOpenOption.APPEND);

        assertThat(run(TOTALS.formatted("a.json.zst"))).containsExactly("2 | 4 | x");
    }

    /** The data frames hold "n,s\n1,a\n2," and "b\n" raw, and between those "bbb" as a repeated byte. */
    @Test
    void skippableFramesAreSkipped() throws IOException {
        String skippable = "502a4d18" + "04000000" + "28b52ffd";
        String first = "28b52ffd" + "0058" + "510000" + "6e2c730a312c610a322c";
        String second = "28b52ffd" + "2005" + "1a0000" + "62" + "110000" + "620a";
        Files.write(place("a.csv.zst"), HexFormat.of().parseHex(skippable + first + skippable + second + skippable));

        assertThat(run(TOTALS.formatted("a.csv.zst"))).containsExactly("2 | 3 | bbbb");
    }

    @Test
    void aWindowThatIsTooLargeIsNotCalledDamage() throws IOException {
        Files.write(place("a.csv.zst"), HexFormat.of().parseHex("28b52ffd" + "0088" + "210000" + "6e0a310a"));

        assertRefused("FROM '@/a.csv.zst'", "a.csv.zst\": it needs a zstd window of more than 8 MB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv.zst", "json.zst"})
    void aFileThatIsCutShortIsRefused(String ending) throws IOException {
        run("COPY (" + ROWS + ") TO '@/whole." + ending + "'");
        byte[] whole = Files.readAllBytes(place("whole." + ending));
        for (int length : new int[] {5, whole.length / 2, whole.length - 1}) {
            String name = length + "." + ending;
            Files.write(place(name), Arrays.copyOf(whole, length));

            assertRefused(TOTALS.formatted(name), name);
        }
    }

    @Test
    void aPipeIsReadOnceForEachStatement() throws IOException, InterruptedException {
        Path pipe = pipe("p.csv");

        feed(pipe, "n,s\n1,a\n2,b\n");
        assertThat(run("SELECT a.s, b.s FROM '@/p.csv' a JOIN read_csv('@/p.csv') b ON a.n < b.n"))
                .containsExactly("a | b");
        feed(pipe, "n,s\n" + "3,c\n".repeat(30_000));
        assertThat(run(TOTALS.formatted("p.csv"))).containsExactly("30000 | 90000 | c");
        feed(pipe, "n,s\n4,d\n");
        assertThat(run(TOTALS.formatted("p.csv"))).containsExactly("1 | 4 | d");
    }

    @Test
    void aTableIsFilledFromAPipe() throws IOException, InterruptedException {
        feed(pipe("p.csv"), "n,l\n1,\"[1, 2]\"\n");

        assertThat(run("CREATE TABLE t (n INT, l INT[]); COPY t FROM '@/p.csv' (HEADER true); SELECT n, l[2] FROM t"))
                .containsExactly("1 | 2");
    }

    /** Nothing writes to the pipes, so opening one would wait for ever. */
    @Test
    void aConfinedSessionOpensNoPipe() throws IOException, InterruptedException {
        pipe("outside.csv");
        session.confineTo(List.of(pipe("open/inside.csv").getParent()));

        assertRefused("FROM '@/outside.csv'", "outside.csv");
        assertRefused("FROM '@/open/inside.csv'", "inside.csv");
    }

    private Path pipe(String name) throws IOException, InterruptedException {
        Path pipe = place(name);
        try {
            assumeTrue(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor() == 0, "no named pipes here");
        } catch (IOException e) {
            abort("there is no mkfifo");
        }
        return pipe;
    }

    private static void feed(Path pipe, String text) {
        Thread writer = new Thread(() -> {
            try {
                Files.writeString(pipe, text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        writer.setDaemon(true);
        writer.start();
    }
}
