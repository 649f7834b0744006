package dev.tenon.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Draws a plan with a line for each operator. The input with the most operators continues the trunk and the others
 * branch off, so that a chain of 30 joins is no wider than one join.
 */
final class PlanTree {
    private static final double THINNEST_EDGE = 1.5;
    private static final double THICKEST_EDGE = 14;

    /** Of these details, the first that an operator has is shown on its line. */
    private static final List<String> SUMMARY_DETAILS =
            List.of("keys", "keys_of_any", "bounds", "nearest", "residual", "filters", "order", "computes");

    private final long mostRows;
    private final long longestNanoseconds;
    private final long totalNanoseconds;

    PlanTree(ProfileNode root) {
        List<ProfileNode> all = root.all();
        this.mostRows =
                Math.max(1, all.stream().mapToLong(ProfileNode::rows).max().orElseThrow());
        this.longestNanoseconds = Math.max(
                1, all.stream().mapToLong(ProfileNode::nanoseconds).max().orElseThrow());
        this.totalNanoseconds =
                Math.max(1, all.stream().mapToLong(ProfileNode::nanoseconds).sum());
    }

    static String title(ProfileNode operator) {
        return (operator.name() + " " + operator.text("table")).strip();
    }

    static String summary(ProfileNode operator) {
        return SUMMARY_DETAILS.stream()
                .map(name -> String.join(", ", operator.list(name, String.class)))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }

    Html draw(ProfileNode root) {
        return Html.of("<ol class=\"tree\">{}</ol>", trunk(root, ""));
    }

    private List<Html> trunk(ProfileNode top, String topRole) {
        List<Html> steps = new ArrayList<>();
        String role = topRole;
        for (ProfileNode step = top; step != null; ) {
            List<ProfileNode> inputs = step.inputs();
            int next = IntStream.range(0, inputs.size())
                    .boxed()
                    .max(Comparator.comparingInt(index -> inputs.get(index).size()))
                    .orElse(-1);
            List<Html> branches = new ArrayList<>();
            for (int index = 0; index < inputs.size(); index++) {
                if (index != next) {
                    branches.add(Html.of(
                            "<ol class=\"branch\" style=\"--branch:{}px\">{}</ol>",
                            edge(inputs.get(index)),
                            trunk(inputs.get(index), role(step, index))));
                }
            }
            steps.add(Html.of(
                    "<li style=\"--edge:{}px\">{}{}</li>\n",
                    next < 0 ? 0 : edge(inputs.get(next)),
                    line(step, role),
                    branches));
            role = role(step, next);
            step = next < 0 ? null : inputs.get(next);
        }
        return steps;
    }

    private static String role(ProfileNode parent, int input) {
        return !parent.name().contains(" JOIN ") ? "" : input == 0 ? "probe" : "build";
    }

    /** The width grows with the square root of the rows, so that both small and large differences show. */
    private String edge(ProfileNode input) {
        return NumberFormats.decimal(
                THINNEST_EDGE + (THICKEST_EDGE - THINNEST_EDGE) * Math.sqrt((double) input.rows() / mostRows));
    }

    private Html line(ProfileNode operator, String role) {
        List<Html> tags = new ArrayList<>();
        if (!role.isEmpty()) {
            tags.add(Html.of(" <span class=\"tag\">{}</span>", role));
        }
        if (operator.members().containsKey("slowest")) {
            tags.add(Html.of(" <span class=\"tag alert\">slowest</span>"));
        }
        if (operator.actual().number("rows_spilled") > 0) {
            tags.add(Html.of(" <span class=\"tag alert\">spilled</span>"));
        }
        return Html.of(
                """
                <details style="--heat:{}"><summary><span class="what"><span class="name">{}</span> <b>{}</b>{}<span class="gist">{}</span></span>\
                <span class="figure">{}<small>estimated {}</small></span><span class="figure">{}<small>{}%</small></span></summary>{}</details>""",
                NumberFormats.decimal((double) operator.nanoseconds() / longestNanoseconds),
                operator.name(),
                operator.text("table"),
                tags,
                summary(operator),
                NumberFormats.rows(operator.rows()),
                NumberFormats.count(operator.number("estimated_rows")),
                NumberFormats.time(operator.nanoseconds()),
                Math.round(100.0 * operator.nanoseconds() / totalNanoseconds),
                details(operator));
    }

    private static Html details(ProfileNode operator) {
        Map<String, String> facts = new LinkedHashMap<>();
        operator.members()
                .keySet()
                .forEach(name -> facts.put(name, String.join(", ", operator.list(name, String.class))));
        facts.put("reason", operator.text("reason"));
        facts.put(
                "rejected",
                operator.list("rejected", ProfileNode.class).stream()
                        .map(alternative -> alternative.text("description") + " (cost "
                                + NumberFormats.count(alternative.number("cost")) + ")")
                        .collect(Collectors.joining(", ")));
        List<Html> words = facts.entrySet().stream()
                .filter(fact -> !fact.getValue().isEmpty())
                .map(fact -> Html.of("<dt>{}</dt><dd>{}</dd>", NumberFormats.label(fact.getKey()), fact.getValue()))
                .toList();
        ProfileNode actual = operator.actual();
        List<Html> counters = actual.members().keySet().stream()
                .filter(name -> actual.number(name) > 0)
                .map(name -> Html.of(
                        "<div><dt>{}</dt><dd>{}</dd></div>",
                        NumberFormats.label(name),
                        NumberFormats.counter(name, actual.number(name))))
                .toList();
        return Html.of(
                "<div class=\"more\"><dl class=\"facts\">{}</dl><dl class=\"counters\">{}</dl>{}</div>",
                words,
                counters,
                TaskBars.of(operator, ""));
    }
}
