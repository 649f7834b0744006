package dev.tenon.advice.fix;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Statements to run, and then the query to use in place of the old one if it has changed. */
public record Fix(List<String> statements, @Nullable String query) {
    public String queryOr(String original) {
        return query == null ? original : query;
    }

    public String sql() {
        return Stream.concat(statements.stream(), Stream.ofNullable(query))
                .map(statement -> statement + ";")
                .collect(Collectors.joining("\n"));
    }
}
