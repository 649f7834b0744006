package dev.tenon.advice.fix;

import dev.tenon.sql.EscapeStrings;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A proposed fix: statements to run, and the rewritten query, which is null if the query stays the same. */
public record Fix(List<String> statements, @Nullable String query) {
    public String queryOr(String original) {
        return query == null ? original : query;
    }

    /**
     * The fix as a script. Invisible characters other than tabs and line feeds are escaped, since they do not survive
     * copy and paste.
     */
    public String sql() {
        return Stream.concat(statements.stream(), Stream.ofNullable(query))
                .map(statement -> EscapeStrings.escapeLiterals(statement, " \t\n") + ";")
                .collect(Collectors.joining("\n"));
    }
}
