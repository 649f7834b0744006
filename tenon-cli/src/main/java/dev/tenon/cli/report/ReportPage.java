package dev.tenon.cli.report;

import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Renders the HTML page of {@code --report}: totals, advice, plan, task charts and the SQL. */
public final class ReportPage {
    private static final int MAX_CHARTS = 6;

    private ReportPage() {}

    /** {@code profile} is what SHOW PROFILE FORMAT=JSON gives. */
    public static String render(String query, String profile, List<Advice> advice) throws IOException {
        ProfileNode root = ProfileNode.parse(profile);
        return Html.of(
                        """
                <!DOCTYPE html>
                <html lang="en">
                <head>
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>Tenon query report</title>
                <style>{}</style>
                </head>
                <body>
                <header><h1>Tenon <span>query report</span></h1>
                <nav><a href="#advice">Advice</a> <a href="#plan">Plan</a> <a href="#tasks">Tasks</a> <a href="#sql">SQL</a></nav>
                <dl class="totals">{}</dl></header>
                <main>
                <section id="advice"><h2>Advice</h2>{}</section>
                <section id="plan"><h2>Plan</h2>
                <p class="legend">Rows flow upward, and a thicker edge carries more. A warmer colour means more time. Open an operator for its details.</p>
                {}</section>
                <section id="tasks"><h2>Tasks</h2>{}</section>
                <section id="sql"><h2>SQL</h2><pre>{}</pre></section>
                </main>
                </body>
                </html>
                """,
                        Html.resource("report.css"),
                        totals(root),
                        advice(advice),
                        new PlanTree(root).draw(root),
                        tasks(root),
                        query)
                .toString();
    }

    private static List<Html> totals(ProfileNode root) {
        List<ProfileNode> all = root.all();
        ToLongFunction<String> sum = counter -> all.stream()
                .mapToLong(operator -> operator.actual().number(counter))
                .sum();
        Map<String, String> totals = new LinkedHashMap<>();
        totals.put("time", NumberFormats.time(root.number("elapsed_nanoseconds")));
        totals.put(
                "rows read",
                NumberFormats.count(all.stream()
                        .filter(operator -> operator.name().equals("SCAN"))
                        .mapToLong(scan -> scan.actual().number("rows_read"))
                        .sum()));
        totals.put("rows returned", NumberFormats.count(root.rows()));
        totals.put(
                "joins",
                NumberFormats.count(all.stream()
                        .filter(operator -> operator.name().contains(" JOIN"))
                        .count()));
        Stream.of("spilled_bytes", "moved_bytes")
                .filter(counter -> sum.applyAsLong(counter) > 0)
                .forEach(counter -> totals.put(
                        NumberFormats.label(counter), NumberFormats.counter(counter, sum.applyAsLong(counter))));
        return totals.entrySet().stream()
                .map(total -> Html.of("<div><dt>{}</dt><dd>{}</dd></div>", total.getKey(), total.getValue()))
                .toList();
    }

    private static Html advice(List<Advice> advice) {
        return advice.isEmpty()
                ? Html.of("<p class=\"healthy\">No findings.</p>")
                : Html.of(
                        "<ol class=\"findings\">{}</ol>",
                        advice.stream()
                                .map(one -> Html.of(
                                        "<li class=\"{}\"><h3>{} <span class=\"tag alert\">{}</span></h3><p>{}</p>{}{}</li>\n",
                                        one.doubtsAnswer() ? "answer" : "speed",
                                        one.finding(),
                                        one.impact(),
                                        one.evidence(),
                                        one.verification().isEmpty()
                                                ? Html.NOTHING
                                                : Html.of("<p class=\"proof\">{}</p>", one.verification()),
                                        one.fix().isEmpty() ? Html.NOTHING : Html.of("<pre>{}</pre>", one.fix())))
                                .toList());
    }

    /** The task charts of the slowest joins, and then of the slowest other operators. */
    private static Html tasks(ProfileNode root) {
        List<Html> charts = root.all().stream()
                .filter(TaskBars::has)
                .sorted(Comparator.comparing(
                                (ProfileNode operator) -> !operator.name().contains(" JOIN"))
                        .thenComparingLong(operator -> -operator.nanoseconds()))
                .limit(MAX_CHARTS)
                .map(operator -> TaskBars.of(
                        operator,
                        PlanTree.title(operator)
                                + (operator.name().contains(" JOIN") ? ": " + PlanTree.summary(operator) : "")))
                .toList();
        return charts.isEmpty()
                ? Html.of("<p class=\"legend\">One thread did all the work.</p>")
                : Html.of(
                        "<p class=\"legend\">Each bar is the rows of one thread or task. One that towers over the others is skew.</p><div class=\"charts\">{}</div>",
                        charts);
    }
}
