package dev.tenon.bind.query;

import dev.tenon.catalog.View;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** The syntax trees of views, which would otherwise be parsed at each use. A tree is kept for as long as its view's text is. */
final class ViewQueries {
    private static final Map<String, Query> BY_TEXT = Collections.synchronizedMap(new WeakHashMap<>());

    private ViewQueries() {}

    static Query of(View view) {
        Query query = BY_TEXT.get(view.sql());
        if (query == null) {
            query = ((Statement.Select) SqlParser.parse(view.sql())).query();
            BY_TEXT.put(view.sql(), query);
        }
        return query;
    }
}
