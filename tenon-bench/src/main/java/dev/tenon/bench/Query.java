package dev.tenon.bench;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One benchmark query.
 *
 * @param setup statements that run before it, untimed, such as the view of TPC-H's query 15
 * @param duckDbSql the same text, with names quoted as DuckDB needs them
 */
record Query(String name, List<String> setup, String sql, String duckDbSql) implements Serializable {
    private static final Pattern ORDER_BY = Pattern.compile("(?i)ORDER\\s+BY");
    private static final Pattern LIMIT = Pattern.compile("(?i)\\s+LIMIT\\s+\\d+$");

    /** Takes the script's last statement as the query, and those before it as its setup. */
    static Query parse(String name, String script) {
        List<String> statements = SqlText.statements(script);
        int last = statements.size() - 1;
        return new Query(name, List.copyOf(statements.subList(0, last)), statements.get(last), statements.get(last));
    }

    String sqlFor(Engine.Kind engine) {
        return engine == Engine.Kind.DUCKDB ? duckDbSql : sql;
    }

    /** Whether the query has an ORDER BY outside all parentheses. */
    boolean isOrdered() {
        return ORDER_BY.matcher(sql)
                .results()
                .map(match -> sql.substring(match.end()))
                .anyMatch(rest -> count(rest, '(') == count(rest, ')'));
    }

    /** DuckDB's text of an ordered query, without its LIMIT, and with all columns as further keys in one direction. */
    String withTiesBroken(int columns, String direction) {
        return LIMIT.matcher(duckDbSql).replaceFirst("")
                + IntStream.rangeClosed(1, columns)
                        .mapToObj(column -> ", " + column + " " + direction)
                        .collect(Collectors.joining());
    }

    private static long count(String text, char wanted) {
        return text.chars().filter(character -> character == wanted).count();
    }
}
