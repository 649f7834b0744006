package dev.tenon.plan;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Map, filter and concatenation that return immutable lists. */
public final class Lists {
    private Lists() {}

    public static <A, B> List<B> map(Collection<? extends A> items, Function<? super A, ? extends B> function) {
        List<B> mapped = new ArrayList<>(items.size());
        for (A item : items) {
            mapped.add(function.apply(item));
        }
        return List.copyOf(mapped);
    }

    public static <A> List<A> filter(Collection<? extends A> items, Predicate<? super A> test) {
        List<A> kept = new ArrayList<>();
        for (A item : items) {
            if (test.test(item)) {
                kept.add(item);
            }
        }
        return List.copyOf(kept);
    }

    public static <A> List<A> concat(Collection<? extends A> first, Collection<? extends A> second) {
        List<A> both = new ArrayList<>(first);
        both.addAll(second);
        return List.copyOf(both);
    }

    /** The concatenation without duplicates, in order of first occurrence. */
    public static <A> List<A> union(Collection<? extends A> first, Collection<? extends A> second) {
        Set<A> both = new LinkedHashSet<>(first);
        both.addAll(second);
        return List.copyOf(both);
    }

    /** Pairs keys and values by position. */
    public static <K, V> Map<K, V> zip(List<K> keys, List<V> values) {
        Map<K, V> pairs = new LinkedHashMap<>();
        for (int index = 0; index < keys.size(); index++) {
            pairs.put(keys.get(index), values.get(index));
        }
        return pairs;
    }

    /** The elements of a Java array, which may be of primitives. */
    public static List<?> ofArray(Object array) {
        return IntStream.range(0, Array.getLength(array))
                .mapToObj(index -> Array.get(array, index))
                .toList();
    }
}
