package dev.tenon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the report looks like and does in Chromium. */
@Tag("browser")
class ReportInBrowserTest {
    private static final String SALES = """
            CREATE TABLE sales AS SELECT i AS id, if(i % 5 < 3, 0, i % 200000) AS buyer, CAST(i % 5000 AS VARCHAR) AS item, i % 97 AS amount FROM range(1000000) AS r (i);
            CREATE TABLE users AS SELECT i AS id, i % 40 AS region FROM range(200000) AS r (i);
            CREATE TABLE items AS SELECT i AS id, 'group ' || i % 12 AS category FROM range(5000) AS r (i);

            """;

    private static final String QUERY = """
            SELECT t.category, u.region, sum(s.amount) AS revenue
            FROM sales s JOIN items t ON s.item = t.id JOIN users u ON s.buyer = u.id
            WHERE s.amount > u.region
            GROUP BY ALL ORDER BY revenue DESC LIMIT 10""";

    private static final String OVERFLOW =
            "document.documentElement.scrollWidth - document.documentElement.clientWidth";

    @TempDir
    private static Path folder;

    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser(folder.resolve("profile"));
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    private static Path report(String script) {
        Path page = folder.resolve("report.html");
        Outcome outcome = Outcome.of("-c", script, "--report", page.toString());
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return page;
    }

    @Test
    void showsPlanAdviceAndSqlAndFetchesNothing() throws IOException {
        browser.open(report(SALES + QUERY), 1080, 1000);
        browser.screenshot("report");
        assertThat(browser.evaluate("all('#sql pre')[0].textContent")).isEqualTo(QUERY);
        assertThat(browser.evaluate("all('.findings li')[0].innerText"))
                .contains("eys of different types", "CREATE OR REPLACE TABLE sales");
        assertThat(browser.evaluate("performance.getEntriesByType('resource').length + all('script').length"))
                .isEqualTo("0");
        String color = "getComputedStyle(all('summary').find(line => line.innerText.includes('%s'))).backgroundColor";
        assertThat(browser.evaluate(color.formatted("slowest")))
                .isNotEqualTo(browser.evaluate(color.formatted("SCAN items")));
        String edge =
                "parseFloat(getComputedStyle(all('.branch').find(branch => branch.innerText.includes('%s')), '::before').borderLeftWidth)";
        assertThat(browser.evaluate(edge.formatted("SCAN users") + " > 2 * " + edge.formatted("SCAN items")))
                .isEqualTo("true");
    }

    @Test
    void detailsOpenByMouseAndByKeyboard() throws IOException {
        browser.open(report(SALES + QUERY), 1080, 1400);
        for (int link = 0; link <= 4; link++) {
            browser.press(Browser.TAB);
        }
        assertThat(browser.evaluate("document.activeElement === all('summary')[0]"))
                .isEqualTo("true");
        browser.press(Browser.ENTER);
        assertThat(browser.evaluate("all('details[open]')[0].innerText")).contains("sum(s.amount) DESC", "peak memory");
        browser.click(".branch summary");
        assertThat(browser.evaluate("all('details[open]').length")).isEqualTo("2");
        browser.screenshot("details");
    }

    @Test
    void skewShowsInTheTaskBars() throws IOException {
        String settings =
                "SET cluster = 'simulated:4:0'; SET cluster_tasks = 16; SET join_distribution = 'shuffle'; SET skew_handling = false;";
        browser.open(
                report(SALES + settings + "SELECT max(amount + region) FROM sales JOIN users u ON buyer = u.id"),
                1080,
                1600);
        browser.screenshot("skew");
        String heights = "all('.charts figure:first-child i').map(bar => bar.offsetHeight)";

        assertThat(browser.evaluate(heights + "[0] > 5 * " + heights + "[1]")).isEqualTo("true");
        assertThat(browser.evaluate("all('.charts figure')[0].innerText")).contains("skewed");
    }

    @ParameterizedTest
    @ValueSource(ints = {360, 1280})
    void thirtyJoinsStayReadable(int width) throws IOException {
        String joins = IntStream.rangeClosed(1, 30)
                .mapToObj(join -> " JOIN items t%d ON t%d.id = t%d.id".formatted(join, join, join / 2))
                .collect(Collectors.joining());
        browser.open(report(SALES + "SELECT max(t0.category || t30.category) FROM items t0" + joins), width, 1400);
        browser.screenshot("thirty-joins-" + width);
        assertThat(browser.evaluate("all('.name').filter(name => name.innerText.includes('JOIN')).length"))
                .isEqualTo("30");
        assertThat(Integer.parseInt(browser.evaluate("Math.min(...all('summary').map(line => line.offsetWidth))")))
                .isGreaterThan(width / 2);
        assertThat(browser.evaluate("(all('details').forEach(one => one.open = true), " + OVERFLOW + ")"))
                .isEqualTo("0");
    }

    @Test
    void namesAndValuesStayText() {
        String markup = "</pre></style><img src=x onerror=alert(1)>{}&amp;";
        String query = "SELECT /*+ NO_SUCH('#') */ * FROM \"#\" a JOIN \"#\" b USING (\"#\") WHERE a.\"#\" <> '\"#'"
                .replace("#", markup);
        browser.open(report("CREATE TABLE \"#\" AS SELECT '#' AS \"#\";".replace("#", markup) + query), 360, 800);
        assertThat(browser.evaluate("all('img').length + all('body style').length + " + OVERFLOW))
                .isEqualTo("0");
        assertThat(browser.evaluate("all('#sql pre')[0].textContent")).isEqualTo(query);
        assertThat(browser.evaluate("all('.what b').map(name => name.textContent)"))
                .contains(markup);
        assertThat(browser.evaluate("all('.findings p')[0].textContent")).contains(markup);
    }
}
