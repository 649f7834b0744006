package dev.tenon.setting;

import java.io.Serializable;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The value of {@code runtime_filter_type}: the kinds of filter that a join may make. */
public record RuntimeFilterTypes(Set<Kind> kinds) implements Serializable {
    /** Each join chooses the kinds that suit its keys. */
    public static final RuntimeFilterTypes AUTO = new RuntimeFilterTypes(EnumSet.allOf(Kind.class));

    static final String SYNTAX =
            "auto, a list from in, bloom, min_max, in_or_bloom and bitmap, or a sum of their numbers 1, 2, 4, 8 and 16";

    /** In the order of their bits in Doris's numeric form of the setting. */
    public enum Kind {
        IN,
        BLOOM,
        MIN_MAX,
        IN_OR_BLOOM,
        BITMAP
    }

    public boolean allows(Kind kind) {
        return kinds.contains(kind) || (kinds.contains(Kind.IN_OR_BLOOM) && (kind == Kind.IN || kind == Kind.BLOOM));
    }

    static Optional<RuntimeFilterTypes> parse(String text) {
        if (text.equalsIgnoreCase("auto")) {
            return Optional.of(AUTO);
        }
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        if (text.matches("\\d{1,2}") && Integer.parseInt(text) < 1 << Kind.values().length) {
            BitSet.valueOf(new long[] {Integer.parseInt(text)}).stream().forEach(bit -> kinds.add(Kind.values()[bit]));
            return Optional.of(new RuntimeFilterTypes(kinds));
        }
        for (String word : text.split(",", -1)) {
            // Doris calls them BLOOM_FILTER and the like.
            String name = word.strip().toUpperCase(Locale.ROOT).replaceFirst("_FILTER$", "");
            Optional<Kind> kind = Stream.of(Kind.values())
                    .filter(known -> known.name().equals(name))
                    .findFirst();
            if (kind.isEmpty()) {
                return Optional.empty();
            }
            kinds.add(kind.get());
        }
        return Optional.of(new RuntimeFilterTypes(kinds));
    }

    @Override
    public String toString() {
        if (equals(AUTO)) {
            return "auto";
        }
        return kinds.isEmpty()
                ? "0"
                : kinds.stream()
                        .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(","));
    }
}
