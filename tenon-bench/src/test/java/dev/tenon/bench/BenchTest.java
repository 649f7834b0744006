package dev.tenon.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the suites at a small scale, which also tests Tenon's answers to them against DuckDB's. */
class BenchTest {
    @TempDir
    static Path data;

    @ParameterizedTest
    @ValueSource(strings = {"files", "tables"})
    void tpchAnswersAreDuckDbs(String source) {
        String output = bench(0, "tpch --scale 0.02 --threads 3 --check --source " + source);

        assertThat(output.lines()).filteredOn(line -> line.contains(" ok, ")).hasSize(22);
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "tables"})
    void joinSuiteAnswersAreDuckDbs(String source) {
        String output = bench(0, "joins --scale 0.01 --threads 3 --check --source " + source);

        assertThat(output.lines()).filteredOn(line -> line.contains(" ok, ")).hasSize(18);
    }

    @ParameterizedTest
    @CsvSource({"joins, 18", "hard, 16", "nested, 3", "skew, 1"})
    @Tag("slow")
    void answersHoldUnderAMemoryLimit(String suite, int queries) {
        String output = bench(0, suite + " --scale 0.01 --threads 2 --check --source files --memory-limit 12MB");
        assertThat(output.lines()).filteredOn(line -> line.contains(" ok, ")).hasSize(queries);
    }

    @Test
    void printsTimesAndTheirMean() {
        assertThat(bench(0, "tpch --scale 0.02 --queries 6,q15 --runs 1 --warmups 1 --source files"))
                .containsPattern("q6 +1( +[0-9.]+){3}")
                .contains("q15", "Geometric mean of Tenon / DuckDB over 2 queries");
    }

    @Test
    @Tag("slow")
    void forcedOrdersAreObeyedAndAgree() {
        assertThat(bench(0, "orders --scale 0.02 --runs 1 --warmups 0 --source tables")
                        .lines())
                .filteredOn(line -> line.matches("q\\d+( +[0-9.]+){4} .*"))
                .hasSize(6);
    }

    @Test
    void anAntiJoinGetsOnePlanHoweverItIsWritten() {
        String options = "joins --scale 0.01 --explain --source files --queries ";
        List<String> notExists = bench(0, options + "not_exists")
                .lines()
                .dropWhile(line -> !line.startsWith("AGGREGATE"))
                .toList();

        assertThat(notExists).anyMatch(line -> line.contains("ANTI"));
        assertThat(bench(0, options + "left_join_is_null").lines()).endsWith(notExists.toArray(String[]::new));
    }

    @Test
    @Tag("slow")
    void tpchDrawsNoFindings() {
        assertThat(bench(0, "tpch --scale 0.02 --advise --runs 1 --warmups 0").lines())
                .filteredOn(line -> line.startsWith("0 findings"))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashing --scale 0.01", "csv --scale 0.02"})
    @Tag("slow")
    void rivalsAgree(String arguments) {
        assertThat(bench(0, arguments + " --runs 1 --warmups 0")).contains(" ms");
    }

    @Test
    void printsPlans() {
        assertThat(bench(0, "tpch --scale 0.02 --queries 3 --explain --source files"))
                .contains("HASH JOIN");
    }

    @ParameterizedTest
    @CsvSource({
        "tpch --queries 23, No query '23'",
        "joins --queries dense, dense_key",
        "tpch --scale 0, --scale must be",
        "tpch --runs 0, --runs must be",
        "tpch --check --only tenon, cannot go with --only"
    })
    void refusesWrongUsage(String arguments, String message) {
        assertThat(bench(2, arguments)).contains(message);
    }

    private static String bench(int expectedStatus, String arguments) {
        StringWriter output = new StringWriter();
        int status = Bench.commandLine()
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(Stream.concat(Stream.of(arguments.split(" ")), Stream.of("--data", data.toString()))
                        .toArray(String[]::new));
        assertThat(status).as("%s", output).isEqualTo(expectedStatus);
        return output.toString();
    }

    @ParameterizedTest
    @CsvSource({"--scaling, Tenon's speedups", "--first, first run over its warm one", "--heap, least heap is"})
    @Tag("slow")
    void measuresThreadsAndNewProcesses(String option, String summary) {
        assertThat(bench(0, "tpch --scale 0.02 --queries 6 --runs 1 --warmups 0 --source files " + option))
                .contains(summary);
    }
}
