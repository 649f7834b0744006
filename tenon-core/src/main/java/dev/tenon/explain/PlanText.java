package dev.tenon.explain;

import dev.tenon.error.ByteSize;
import dev.tenon.plan.Choice;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.QueryProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Shows a plan as an indented tree: a line for each operator, then its details, then its inputs. A join's first input
 * is its probe side, and its second its build side.
 */
public final class PlanText {
    private static final int WIDTH = 100;
    /** Deep in a tree, lines run past the width rather than shrink to nothing. */
    private static final int MIN_TEXT_WIDTH = 40;
    /** Larger numbers are guesses at products, and their digits say nothing. */
    private static final double MAX_SPELLED_OUT = 1e12;

    private static final double NANOS_PER_MILLI = 1e6;

    private final List<String> lines = new ArrayList<>();

    private PlanText() {}

    /** The lines of the plan; with a profile, also what each operator really did. */
    public static List<String> render(PhysicalPlan plan, @Nullable QueryProfile profile, List<HintLog.Outcome> hints) {
        PlanText text = new PlanText();
        text.add(PlanDescriber.describe(plan, profile), "");
        if (!hints.isEmpty()) {
            text.lines.add("HINTS");
        }
        for (HintLog.Outcome hint : hints) {
            text.addDetail(
                    "",
                    hint.status().label(),
                    List.of(hint.hint() + (hint.reason().isEmpty() ? "" : ": " + hint.reason())));
        }
        return List.copyOf(text.lines);
    }

    private void add(Step step, String indent) {
        Long rows = step.counters().get(Counter.OUTPUT_ROWS);
        String title = step.subject().isEmpty() ? step.operator() : step.operator() + " " + oneLine(step.subject());
        lines.add(indent + title + "  (estimated rows " + number(step.estimatedRows())
                + (rows == null ? "" : ", actual " + number((double) rows)) + ")");
        step.details().forEach((label, items) -> addDetail(indent, label, items));
        Choice choice = step.choice();
        if (choice != null) {
            addDetail(indent, "reason", List.of(choice.reason() + cost(choice.cost())));
            addDetail(
                    indent,
                    "rejected",
                    choice.rejected().stream()
                            .map(rival -> rival.description().toLowerCase(Locale.ROOT) + cost(rival.cost()))
                            .toList());
        }
        addDetail(
                indent,
                "actual",
                step.counters().entrySet().stream()
                        .filter(entry -> entry.getKey() != Counter.OUTPUT_ROWS)
                        .map(entry -> counter(entry.getKey(), entry.getValue()))
                        .toList());
        step.inputs().forEach(input -> add(input, indent + "  "));
    }

    /** Wraps at spaces, under the start of the label. */
    private void addDetail(String indent, String label, List<String> items) {
        if (items.isEmpty()) {
            return;
        }
        String prefix = indent + "  - ";
        String rest = label + ": " + oneLine(String.join(", ", items));
        while (!rest.isEmpty()) {
            int end = lineEnd(rest, Math.max(MIN_TEXT_WIDTH, WIDTH - prefix.length()));
            lines.add(prefix + rest.substring(0, end));
            rest = rest.substring(Math.min(rest.length(), end + 1));
            prefix = indent + "      ";
        }
    }

    private static int lineEnd(String text, int room) {
        if (text.length() <= room) {
            return text.length();
        }
        int afterItem = text.lastIndexOf(", ", room - 1) + 1;
        int end = afterItem > room / 2 ? afterItem : text.lastIndexOf(' ', room);
        end = end > 0 ? end : text.indexOf(' ', room);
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
                    case NANOSECONDS -> String.format(Locale.ROOT, "%,.1f ms", value / NANOS_PER_MILLI);
                    case BYTES -> ByteSize.format(value);
                };
    }

    static String number(double value) {
        return String.format(Locale.ROOT, value < MAX_SPELLED_OUT ? "%,.0f" : "%.1e", value);
    }
}
