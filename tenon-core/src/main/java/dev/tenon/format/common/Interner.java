package dev.tenon.format.common;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Returns one shared instance for equal values, so that thousands of files with one schema hold it once. Not thread-safe. */
public final class Interner<T> {
    private final Map<T, T> instances = new HashMap<>();

    public T intern(T value) {
        return intern(value, UnaryOperator.identity());
    }

    /** A value that is new is first replaced by the equal one that {@code compact} makes, as by interning its parts. */
    public T intern(T value, UnaryOperator<T> compact) {
        T known = instances.get(value);
        if (known == null) {
            known = compact.apply(value);
            instances.put(known, known);
        }
        return known;
    }

    public List<T> internAll(List<T> values) {
        return values.stream().map(this::intern).toList();
    }
}
