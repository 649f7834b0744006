package dev.tenon.session;

import dev.tenon.error.Position;
import dev.tenon.memory.DeepStack;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.StatementText;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A parsed statement. It is thread-safe, and can run any number of times in any session. */
public final class SqlStatement {
    private final Statement syntax;
    private final String text;
    private final SqlSource source;
    private final int parameterCount;
    private final List<Hint> hints;
    private final Set<String> tableNames = ConcurrentHashMap.newKeySet();
    private final PlanCache planCache = new PlanCache();

    private SqlStatement(StatementText text, SqlSource source) {
        this.syntax =
                Failures.translating(source, () -> DeepStack.call(text.sql().length(), () -> SqlParser.parse(text)));
        this.text = text.sql();
        this.source = source;
        this.hints = SqlParser.hints(text);
        this.parameterCount = text.sql().contains("?") ? SqlParser.parameterCount(text.sql()) : 0;
    }

    private SqlStatement(SqlStatement written, Statement syntax, int parameterCount) {
        this.syntax = syntax;
        this.text = written.text;
        this.source = written.source;
        this.hints = written.hints;
        this.parameterCount = parameterCount;
    }

    /** Parses exactly one statement, which may end with a semicolon. */
    public static SqlStatement parse(String sql) {
        return new SqlStatement(new StatementText(sql, new Position(1, 1)), new SqlSource(sql, null));
    }

    /** The statements of a script. Each is parsed when the iteration reaches it, and its errors give the script's lines. */
    public static Iterable<SqlStatement> script(String sql) {
        List<StatementText> texts = Failures.translating(null, () -> SqlParser.split(sql));
        return () -> texts.stream()
                .map(text -> new SqlStatement(text, new SqlSource(sql, texts.size() > 1 ? text.start() : null)))
                .iterator();
    }

    /** The number of {@code ?} in it. */
    public int parameterCount() {
        return parameterCount;
    }

    /** Whether it gives rows, as a query, EXPLAIN, DESCRIBE and SHOW do. */
    public boolean returnsRows() {
        return syntax.returnsRows();
    }

    /** The text of the query that it runs, explains, tunes, copies or stores, if it has one. */
    public Optional<String> query() {
        return DeepStack.call(length(), () -> SqlParser.queryOf(text));
    }

    /** A statement with another syntax tree, whose errors still point into this one's text. */
    SqlStatement rewritten(Statement other, int otherParameterCount) {
        return new SqlStatement(this, other, otherParameterCount);
    }

    int length() {
        return text.length();
    }

    Statement syntax() {
        return syntax;
    }

    SqlSource source() {
        return source;
    }

    /**
     * The names that have resolved to tables in earlier runs. The binder adds to it, and never takes one of them for a file
     * path.
     */
    Set<String> tableNames() {
        return tableNames;
    }

    PlanCache planCache() {
        return planCache;
    }

    List<Hint> hints() {
        return hints;
    }
}
