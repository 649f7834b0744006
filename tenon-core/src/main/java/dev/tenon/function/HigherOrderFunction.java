package dev.tenon.function;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The functions that apply a lambda to the elements of a list. */
public enum HigherOrderFunction {
    TRANSFORM("list_transform", "list_apply", "array_transform", "array_apply", "apply", "transform"),
    FILTER("list_filter", "array_filter", "filter"),
    REDUCE("list_reduce", "array_reduce", "reduce");

    private final String sqlName;
    private final String aliases;

    HigherOrderFunction(String sqlName, String... aliases) {
        this.sqlName = sqlName;
        this.aliases = String.join(" ", aliases);
    }

    public static Optional<HigherOrderFunction> named(String name) {
        return Stream.of(values())
                .filter(function -> function.names().stream().anyMatch(name::equalsIgnoreCase))
                .findFirst();
    }

    public String sqlName() {
        return sqlName;
    }

    FunctionEntry entry() {
        return switch (this) {
            case TRANSFORM ->
                entry("x -> value)", "The value for each element. `(x, i) -> value` also gets its position.");
            case FILTER -> entry("x -> condition)", "The elements for which the condition is true.");
            case REDUCE ->
                entry(
                        "(total, x) -> value [, start])",
                        "Folds the elements from the left. NULL for an empty list with no start.");
        };
    }

    private FunctionEntry entry(String rest, String description) {
        return new FunctionEntry("scalar", names(), sqlName + "(list, " + rest, description);
    }

    private List<String> names() {
        return List.of((sqlName + " " + aliases).split(" ", -1));
    }
}
