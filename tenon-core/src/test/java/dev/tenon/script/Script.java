package dev.tenon.script;

import java.util.ArrayList;
import java.util.List;

/**
 * A file of SQL and its expected results, in the manner of sqllogictest. Blank lines separate records, and lines that
 * start with {@code #} before a record are comments.
 *
 * <pre>
 * statement ok       statement error         query [rowsort]       variants off
 * SQL                SQL                     SQL
 *                    ----                    ----
 *                    part of the message     a line per row
 * </pre>
 *
 * @param runsVariants false when the file says {@code variants off}, as one that shows plans or settings must
 */
record Script(List<Step> steps, boolean runsVariants) {
    static final String SEPARATOR = "----";

    enum Kind {
        STATEMENT,
        ERROR,
        ORDERED_QUERY,
        UNORDERED_QUERY
    }

    /**
     * One record. Its header is at index {@code header} of the file's lines and its SQL follows; the separator and the
     * expected lines, where it has them, fill {@code [sqlEnd, end)}.
     */
    record Step(Kind kind, String sql, List<String> expected, int header, int sqlEnd, int end) {
        boolean isQuery() {
            return kind == Kind.ORDERED_QUERY || kind == Kind.UNORDERED_QUERY;
        }
    }

    static Script parse(List<String> lines) {
        List<Step> steps = new ArrayList<>();
        boolean runsVariants = true;
        int next = 0;
        while (next < lines.size()) {
            String line = lines.get(next).strip();
            if (line.isEmpty() || line.startsWith("#")) {
                next++;
            } else if (line.equals("variants off")) {
                runsVariants = false;
                next++;
            } else {
                Step step = parseStep(lines, next);
                steps.add(step);
                next = step.end();
            }
        }
        return new Script(steps, runsVariants);
    }

    private static Step parseStep(List<String> lines, int header) {
        Kind kind = switch (lines.get(header).strip()) {
            case "statement ok" -> Kind.STATEMENT;
            case "statement error" -> Kind.ERROR;
            case "query" -> Kind.ORDERED_QUERY;
            case "query rowsort" -> Kind.UNORDERED_QUERY;
            default -> throw malformed(header, "unknown record '" + lines.get(header) + "'");
        };
        int end = header;
        while (end < lines.size() && !lines.get(end).isBlank()) {
            end++;
        }
        int separator = lines.subList(header, end).indexOf(SEPARATOR);
        int sqlEnd = separator < 0 ? end : header + separator;
        List<String> expected = lines.subList(Math.min(sqlEnd + 1, end), end);
        if (kind == Kind.ERROR && expected.isEmpty()) {
            throw malformed(header, "'statement error' needs a part of the message, after " + SEPARATOR);
        }
        if (kind == Kind.STATEMENT && !expected.isEmpty()) {
            throw malformed(header, "'statement ok' checks no rows; use 'query'");
        }
        return new Step(kind, String.join("\n", lines.subList(header + 1, sqlEnd)), expected, header, sqlEnd, end);
    }

    private static IllegalArgumentException malformed(int index, String problem) {
        return new IllegalArgumentException("line " + (index + 1) + ": " + problem);
    }
}
