package dev.tenon.explain;

import static dev.tenon.explain.Figures.millis;
import static dev.tenon.explain.Figures.number;

import dev.tenon.error.ByteSize;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinDecision;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;

/**
 * Renders a plan as an indented tree: a line for each operator, then its details, then its inputs. A join's first input
 * is its probe side, and its second its build side. A profile stays within {@link #WIDTH} columns, so a subtree that is
 * too deep is printed afterwards as a numbered part.
 */
final class PlanText {
    private static final int WIDTH = 100;
    /** Deep in a tree, lines run past the width rather than shrink to nothing. */
    private static final int MIN_TEXT_WIDTH = 40;

    private static final int MAX_PROFILE_INDENT = 40;

    private final List<String> lines = new ArrayList<>();
    private final List<ExplainNode> parts = new ArrayList<>();
    private final boolean profiled;
    private final long longestNanoseconds;
    private final long totalNanoseconds;

    private PlanText(ExplainNode root, boolean profiled) {
        this.profiled = profiled;
        this.longestNanoseconds = root.longestNanoseconds();
        this.totalNanoseconds =
                root.all().stream().mapToLong(ExplainNode::nanoseconds).sum();
    }

    /** Renders the plan, with each operator's counters if it has run. */
    static List<String> render(ExplainNode root, OptionalLong elapsedNanoseconds, List<HintLog.Outcome> hints) {
        PlanText text = new PlanText(root, elapsedNanoseconds.isPresent());
        text.add(root, "");
        for (int part = 0; part < text.parts.size(); part++) {
            text.lines.add("PART " + (part + 2));
            text.add(text.parts.get(part), "  ");
        }
        if (!hints.isEmpty()) {
            text.lines.add("HINTS");
        }
        for (HintLog.Outcome hint : hints) {
            text.addDetail(
                    "",
                    hint.status().label(),
                    List.of(hint.hint() + (hint.reason().isEmpty() ? "" : ": " + hint.reason())));
        }
        if (elapsedNanoseconds.isPresent()) {
            text.lines.add("TOTAL " + millis(elapsedNanoseconds.getAsLong()) + " on the clock, "
                    + millis(text.totalNanoseconds) + " in operators");
        }
        return List.copyOf(text.lines);
    }

    private void add(ExplainNode node, String indent) {
        if (profiled && indent.length() > MAX_PROFILE_INDENT) {
            parts.add(node);
            lines.add(indent + "(see part " + (parts.size() + 1) + ")");
            return;
        }
        addTitle(node, indent);
        node.details().forEach((label, items) -> addDetail(indent, label, items));
        JoinDecision decision = node.decision();
        if (decision != null) {
            addDetail(indent, "reason", List.of(decision.reason() + cost(decision.cost())));
            addDetail(
                    indent,
                    "rejected",
                    decision.rejected().stream()
                            .map(alternative ->
                                    alternative.description().toLowerCase(Locale.ROOT) + cost(alternative.cost()))
                            .toList());
        }
        addDetail(
                indent,
                "actual",
                node.counters().entrySet().stream()
                        .filter(entry -> entry.getKey() != Counter.OUTPUT_ROWS)
                        .map(entry -> counter(entry.getKey(), entry.getValue()))
                        .toList());
        // A fragment's own counters already describe the spread over its tasks.
        if (node.shares().size() > 1 && !node.counters().containsKey(Counter.LONGEST_TASK)) {
            addSpread(node.shares(), indent);
        }
        node.inputs().forEach(input -> add(input, indent + "  "));
    }

    private void addTitle(ExplainNode node, String indent) {
        Long rows = node.counters().get(Counter.OUTPUT_ROWS);
        String title = node.subject().isEmpty() ? node.operator() : node.operator() + " " + oneLine(node.subject());
        String counts = "(estimated rows " + number(node.estimatedRows())
                + (rows == null ? "" : ", actual " + number((double) rows)) + ")";
        String line = indent + title + "  " + counts;
        if (profiled && line.length() > WIDTH) {
            addWrapped(indent, title, indent);
            lines.add(indent + "    " + counts);
        } else {
            lines.add(line);
        }
        if (node.nanoseconds() == longestNanoseconds) {
            lines.add(indent + "  * SLOWEST: " + Figures.percent((double) longestNanoseconds / totalNanoseconds)
                    + " of the time");
        }
    }

    private void addSpread(List<OperatorProfile.Share> shares, String indent) {
        LongSummaryStatistics rows =
                shares.stream().mapToLong(OperatorProfile.Share::rows).summaryStatistics();
        LongSummaryStatistics time =
                shares.stream().mapToLong(OperatorProfile.Share::nanoseconds).summaryStatistics();
        addDetail(
                indent,
                "spread over " + shares.size(),
                List.of(
                        number((double) rows.getMin()) + " to " + number((double) rows.getMax()) + " rows",
                        millis(time.getMin()) + " to " + millis(time.getMax())));
    }

    private void addDetail(String indent, String label, List<String> items) {
        if (!items.isEmpty()) {
            addWrapped(indent + "  - ", label + ": " + oneLine(String.join(", ", items)), indent);
        }
    }

    private void addWrapped(String firstPrefix, String text, String indent) {
        String prefix = firstPrefix;
        String rest = text;
        while (!rest.isEmpty()) {
            int end = lineEnd(rest, Math.max(MIN_TEXT_WIDTH, WIDTH - prefix.length()));
            lines.add(prefix + rest.substring(0, end));
            rest = rest.substring(rest.startsWith(" ", end) ? end + 1 : end);
            prefix = indent + "      ";
        }
    }

    private int lineEnd(String text, int room) {
        if (text.length() <= room) {
            return text.length();
        }
        int afterItem = text.lastIndexOf(", ", room - 1) + 1;
        int end = afterItem > room / 2 ? afterItem : text.lastIndexOf(' ', room);
        if (end <= 0) {
            end = profiled ? text.offsetByCodePoints(room + 1, -2) : text.indexOf(' ', room);
        }
        return end > 0 ? end : text.length();
    }

    private static String oneLine(String text) {
        return text.replace("\n", "\\n").replace("\r", "\\r");
    }

    private static String cost(double cost) {
        return " (cost " + number(cost) + ")";
    }

    private static String counter(Counter counter, long value) {
        return counter.label() + " "
                + switch (counter.unit()) {
                    case COUNT -> number((double) value);
                    case NANOSECONDS -> millis(value);
                    case BYTES -> ByteSize.format(value);
                };
    }
}
