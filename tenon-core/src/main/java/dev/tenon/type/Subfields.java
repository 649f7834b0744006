package dev.tenon.type;

import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a query uses of the structs in a column. Lists are looked through: those of {@code items[1].sku} are {@code sku}.
 *
 * @param fields by their names in lower case; null if the whole value is used
 */
public record Subfields(@Nullable Map<String, Subfields> fields) implements Serializable {
    public static final Subfields ALL = new Subfields(null);

    /** Only the lengths of lists are used, and which values are NULL. */
    public static final Subfields NONE = new Subfields(Map.of());

    public static Subfields of(String field, Subfields within) {
        return new Subfields(Map.of(field.toLowerCase(Locale.ROOT), within));
    }

    /** What is used of a field; null if it is not used. */
    public @Nullable Subfields within(String field) {
        return fields == null ? ALL : fields.get(field.toLowerCase(Locale.ROOT));
    }

    public Subfields union(Subfields other) {
        if (fields == null || other.fields == null) {
            return ALL;
        }
        Map<String, Subfields> both = new TreeMap<>(fields);
        other.fields.forEach((field, used) -> both.merge(field, used, Subfields::union));
        return new Subfields(both);
    }

    /** As plans show it after a column's name: {@code (address(city), qty)}. */
    @Override
    public String toString() {
        return fields == null
                ? ""
                : fields.entrySet().stream()
                        .map(field -> field.getKey() + field.getValue())
                        .collect(Collectors.joining(", ", "(", ")"));
    }
}
