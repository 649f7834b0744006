package dev.tenon.bind.context;

import dev.tenon.plan.Placement;
import dev.tenon.sql.tree.Hint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the arguments of {@code SKEWJOIN(t)}, {@code SKEWJOIN(t(a, b))} and {@code SKEWJOIN(t(a, b)((1, 'x'), (2, 'y')))}. */
final class SkewHints {
    static final String NAME = "SKEWJOIN";

    private SkewHints() {}

    /** The skew of each table, by table name. Empty if the arguments are malformed. */
    static Map<String, Placement.Skew> read(List<Hint.Item> items) {
        Map<String, Placement.Skew> tables = new LinkedHashMap<>();
        for (int next = 0; next < items.size(); ) {
            String table = items.get(next++).word();
            List<List<Hint.Item>> lists = items.stream()
                    .skip(next)
                    .takeWhile(item -> item.word() == null)
                    .map(Hint.Item::list)
                    .toList();
            Optional<Placement.Skew> skew = skew(lists);
            if (table == null || skew.isEmpty()) {
                return Map.of();
            }
            tables.put(table, skew.get());
            next += lists.size();
        }
        return tables;
    }

    /** Parses an optional list of columns, followed by an optional list of hot keys. */
    private static Optional<Placement.Skew> skew(List<List<Hint.Item>> lists) {
        List<String> columns = lists.isEmpty() ? List.of() : words(lists.get(0));
        List<List<String>> keys = lists.stream()
                .skip(1)
                .flatMap(List::stream)
                .map(key -> words(key.word() == null ? key.list() : List.of(key)))
                .toList();
        boolean wellFormed = lists.size() <= 2
                && columns.isEmpty() == lists.isEmpty()
                && keys.stream().allMatch(key -> key.size() == columns.size());
        return wellFormed ? Optional.of(new Placement.Skew(columns, keys)) : Optional.empty();
    }

    /** The items as words; empty if any of them is a list. */
    private static List<String> words(List<Hint.Item> items) {
        List<String> words =
                items.stream().flatMap(item -> Stream.ofNullable(item.word())).toList();
        return words.size() == items.size() ? words : List.of();
    }
}
