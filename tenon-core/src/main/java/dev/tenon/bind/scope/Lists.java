package dev.tenon.bind.scope;

import java.util.List;
import java.util.stream.Stream;

/** List operations that the JDK lacks. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
