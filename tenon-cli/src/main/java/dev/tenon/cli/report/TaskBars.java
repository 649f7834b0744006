package dev.tenon.cli.report;

import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/** Draws a bar chart of an operator's rows per thread or task, largest first, to show skew. */
final class TaskBars {
    private static final int MAX_BARS = 96;
    private static final double SKEWED = 2;

    /** With fewer rows, shares are uneven because a batch is not split. */
    private static final long MIN_SKEWED_ROWS = 10_000;

    private TaskBars() {}

    static boolean has(ProfileNode operator) {
        return operator.list("spread", ProfileNode.class).size() > 1;
    }

    static Html of(ProfileNode operator, String title) {
        if (!has(operator)) {
            return Html.NOTHING;
        }
        List<ProfileNode> shares = operator.list("spread", ProfileNode.class).stream()
                .sorted(Comparator.comparingLong(share -> -share.number("rows")))
                .toList();
        long largest = shares.get(0).number("rows");
        long median = shares.get(shares.size() / 2).number("rows");
        LongPredicate skewed = rows -> shares.size() > 2 && rows >= MIN_SKEWED_ROWS && rows >= SKEWED * median;
        int shown = Math.min(shares.size(), MAX_BARS);
        List<Html> bars = IntStream.range(0, shown)
                .mapToObj(bar -> shares.get(bar * shares.size() / shown))
                .map(share -> Html.of(
                        "<i class=\"{}\" style=\"--height:{}\" title=\"{} in {}\"></i>",
                        skewed.test(share.number("rows")) ? "skewed" : "even",
                        NumberFormats.decimal((double) share.number("rows") / Math.max(1, largest)),
                        NumberFormats.rows(share.number("rows")),
                        NumberFormats.time(share.number("time_nanoseconds"))))
                .toList();
        String summary = "%d shares: largest %s, median %s"
                .formatted(shares.size(), NumberFormats.rows(largest), NumberFormats.count(median));
        return Html.of(
                "<figure><figcaption><b>{}</b>{}<small>{}</small></figcaption><div class=\"bars\" role=\"img\" aria-label=\"{}\">{}</div></figure>",
                title,
                skewed.test(largest) ? Html.of(" <span class=\"tag alert\">skewed</span>") : Html.NOTHING,
                summary,
                summary,
                bars);
    }
}
