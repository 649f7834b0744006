package dev.tenon.cli.report;

import dev.tenon.session.ColumnInfo;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One finding of ADVISE, formatted for display. {@code fix} and {@code verification} may be empty. */
public record Advice(
        String finding, boolean doubtsAnswer, String impact, String evidence, String fix, String verification) {
    public static Advice of(List<ColumnInfo> columns, @Nullable String[] row) {
        List<String> names = columns.stream().map(ColumnInfo::name).toList();
        UnaryOperator<String> cell = name -> names.contains(name) ? Objects.toString(row[names.indexOf(name)], "") : "";
        String impact = switch (cell.apply("concern")) {
            case "answer" -> "the answer may be wrong";
            case "speed" -> Math.round(100 * Double.parseDouble(cell.apply("time_share"))) + "% of the time";
            default -> "the advice is incomplete";
        };
        return new Advice(
                cell.apply("finding"),
                cell.apply("concern").equals("answer"),
                impact,
                cell.apply("evidence"),
                cell.apply("fix"),
                verification(cell));
    }

    private static String verification(UnaryOperator<String> cell) {
        String result = switch (cell.apply("same_result")) {
            case "true" -> "the same result";
            case "false" -> "another result";
            default -> "a result that cannot be compared";
        };
        String setup = cell.apply("setup_ms").matches("0\\.\\d")
                ? ""
                : " The fix's own statements took " + cell.apply("setup_ms") + " ms.";
        return cell.apply("speedup").isEmpty()
                ? ""
                : "Tried: %s ms before, %s ms after, %s times as fast, with %s.%s"
                        .formatted(
                                cell.apply("before_ms"), cell.apply("after_ms"), cell.apply("speedup"), result, setup);
    }
}
