package dev.tenon.remote;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A condition in a server's SQL, and the values of its {@code ?}. */
record Where(String sql, List<Object> parameters) {
    static final Where ALWAYS = new Where("1 = 1", List.of());
    static final Where NEVER = new Where("1 = 0", List.of());

    /** A query has at most two such conditions, and some versions of PostgreSQL's driver allow only 32,767 parameters. */
    private static final int MAX_PARAMETERS = 10_000;

    /** Some versions of MySQL allow only 4 MB per packet, and a character may need six bytes in transit. */
    private static final long MAX_CHARACTERS = 300_000;

    static Where all(List<Where> parts) {
        return parts.contains(NEVER) ? NEVER : joined(parts, " AND ", ALWAYS);
    }

    static Where any(List<Where> parts) {
        return parts.contains(ALWAYS) ? ALWAYS : joined(parts, " OR ", NEVER);
    }

    /** Whether it is within the limits of every server and driver. */
    boolean fits() {
        return parameters.size() <= MAX_PARAMETERS
                && parameters.stream()
                                .mapToLong(value -> value instanceof String text
                                        ? text.length()
                                        : value instanceof byte[] bytes ? bytes.length : 0)
                                .sum()
                        <= MAX_CHARACTERS;
    }

    private static Where joined(List<Where> parts, String operator, Where neutral) {
        List<Where> kept = parts.stream().filter(part -> !part.equals(neutral)).toList();
        if (kept.size() < 2) {
            return kept.isEmpty() ? neutral : kept.get(0);
        }
        String sql = kept.stream().map(Where::sql).collect(joining(operator));
        return new Where(
                neutral.equals(NEVER) ? "(" + sql + ")" : sql,
                kept.stream().flatMap(part -> part.parameters().stream()).toList());
    }
}
