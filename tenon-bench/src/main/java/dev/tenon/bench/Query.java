package dev.tenon.bench;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One benchmark query.
 *
 * @param setup statements that run before it, untimed, such as the view of TPC-H's query 15
 */
record Query(String name, List<String> setup, String sql) {
    private static final Pattern OUTERMOST_ORDER_BY = Pattern.compile("(?i)ORDER\\s+BY([^()]*)$");

    /** Takes the script's last statement as the query, and those before it as its setup. */
    static Query parse(String name, String script) {
        List<String> statements = SqlText.statements(script);
        int last = statements.size() - 1;
        return new Query(name, statements.subList(0, last), statements.get(last));
    }

    /** Whether the query's final ORDER BY names this result column. */
    boolean isOrderedBy(String column) {
        Matcher orderBy = OUTERMOST_ORDER_BY.matcher(sql);
        return orderBy.find() && List.of(orderBy.group(1).split("\\W+", -1)).contains(column);
    }
}
