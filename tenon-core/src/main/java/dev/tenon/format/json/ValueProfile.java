package dev.tenon.format.json;

import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.source.NumberSpelling;
import dev.tenon.catalog.source.NumberSpelling.Trait;
import dev.tenon.format.common.ByteSink;
import dev.tenon.format.text.DatePattern;
import dev.tenon.format.text.DateScanner;
import dev.tenon.format.text.NumberShape;
import dev.tenon.format.text.TextFile;
import dev.tenon.function.datetime.IsoDates;
import dev.tenon.type.Type;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Type inference for the values under one key. It gives a type that holds each of them exactly. */
final class ValueProfile {
    /** Where each kind of value first occurs. */
    private final Map<Kind, Occurrence> kinds = new EnumMap<>(Kind.class);

    private final NumberShape numbers = new NumberShape('.');
    private int dateKinds;
    private boolean onlyDates = true;

    /** Whether there are strings such as "n/a", which count as no kind. */
    private boolean hasMissingValues;

    enum Kind {
        BOOLEAN,
        NUMBER,
        STRING,
        LIST,
        OBJECT,
        MAP,
        /** An object or array that is not looked into. */
        DOCUMENT;

        String withArticle() {
            return (this == OBJECT ? "an " : "a ") + name().toLowerCase(Locale.ROOT);
        }
    }

    private record Occurrence(TextFile text, long line) {}

    void note(Kind kind, TextFile text, long line) {
        if (!kinds.containsKey(kind)) {
            kinds.put(kind, new Occurrence(text, line));
        }
    }

    void addNumber(ByteSink digits) {
        numbers.add(digits.makeRoom(Long.BYTES), 0, digits.size());
    }

    void addMissingValue() {
        hasMissingValues = true;
    }

    boolean mayBeDates() {
        return onlyDates;
    }

    void addString(ByteSink string, DateScanner dates) {
        int kind = string.size() < IsoDates.LENGTH
                ? DateScanner.NO_MATCH
                : dates.match(DatePattern.ISO, string.array(), 0, string.size());
        dateKinds |= kind;
        onlyDates &= kind != DateScanner.NO_MATCH;
    }

    /** Merges the profile of a later file. */
    void add(ValueProfile other) {
        other.kinds.forEach(kinds::putIfAbsent);
        numbers.add(other.numbers);
        dateKinds |= other.dateKinds;
        onlyDates &= other.onlyDates;
        hasMissingValues |= other.hasMissingValues;
    }

    boolean has(Kind kind) {
        return kinds.containsKey(kind);
    }

    /** Whether it has values of these kinds, and of no other. */
    boolean hasOnly(Kind... wanted) {
        return kinds.keySet().equals(Set.of(wanted));
    }

    boolean hasNested() {
        return has(Kind.LIST) || has(Kind.OBJECT) || has(Kind.DOCUMENT);
    }

    boolean isMixed() {
        return kinds.size() > 1;
    }

    boolean hasMissingValues() {
        return hasMissingValues;
    }

    /** JSON marks its numbers as such, so their formatting matters only where a DOUBLE drops digits. */
    Optional<NumberSpelling> roundedNumbers() {
        Set<Trait> traits = EnumSet.of(Trait.QUANTITY);
        traits.addAll(numbers.spelling(type()).traits());
        return traits.contains(Trait.ROUNDED) ? Optional.of(new NumberSpelling(0, 0, traits)) : Optional.empty();
    }

    /** The type of values that are not nested. */
    Type type() {
        if (kinds.isEmpty() && !hasMissingValues) {
            return Type.NULL;
        }
        if (kinds.size() != 1) {
            return Type.VARCHAR;
        }
        if (has(Kind.NUMBER)) {
            return numbers.isFloating() && numbers.type().equals(Type.VARCHAR) ? Type.DOUBLE : numbers.type();
        }
        if (has(Kind.STRING) && onlyDates) {
            return DateScanner.typeOf(dateKinds);
        }
        return has(Kind.BOOLEAN) ? Type.BOOLEAN : Type.VARCHAR;
    }

    /** The warning for values of several kinds, which are all read as text. */
    Optional<String> warning(String name) {
        if (kinds.size() < 2 || hasNested()) {
            return Optional.empty();
        }
        List<Map.Entry<Kind, Occurrence>> order = kinds.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<Kind, Occurrence> entry) ->
                                entry.getValue().text().file().path())
                        .thenComparing(entry -> entry.getValue().line()))
                .toList();
        Occurrence place = order.get(1).getValue();
        return Optional.of(place.text()
                .message(
                        place.line(),
                        "has %s in \"%s\" where line %d has %s, so the column is read as text; types = {%s: 'VARCHAR'} keeps it so, and another type converts it"
                                .formatted(
                                        order.get(1).getKey().withArticle(),
                                        name,
                                        order.get(0).getValue().line(),
                                        order.get(0).getKey().withArticle(),
                                        SqlText.quoted(name, '\''))));
    }
}
