package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the examples as the README does: in a process of their own, from the root of the checkout. */
class ExamplesTest {
    private static final File ROOT = new File("..");

    @Test
    void topCustomers() throws Exception {
        assertThat(run("top_customers.sql")).isEqualTo("""
                customer,country,orders,spent
                "Elm, Ash & Oak",Canada,3,672.00
                Fichtenwerk,Germany,2,587.40
                Cedro Móveis,Brazil,3,384.05
                Alder Cabinets,Canada,3,349.95
                Birkehus,Denmark,2,286.50
                """);
    }

    @Test
    @Tag("slow")
    void neverOrdered() throws Exception {
        assertThat(run("never_ordered.sql")).isEqualTo("""
                customer,country
                Ginkgo Studio,Japan
                Hornbeam Boats,Ireland
                product
                Mallet
                Tenon saw
                """);
    }

    @Test
    @Tag("slow")
    void parquetAndPlan() throws Exception {
        assertThat(run("parquet_and_plan.sql"))
                .startsWith("country,items\nCanada,27\nBrazil,16\nGermany,9\nDenmark,4\nIreland,3\nplan\n")
                .contains("HASH JOIN INNER", "orders.parquet");
    }

    private static String run(String example) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "--format",
                        "csv",
                        "-f",
                        "examples/" + example)
                .directory(ROOT)
                .start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(err).isZero();
        return out;
    }
}
