package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.text.DatePattern;
import dev.tenon.format.text.NumberShape;
import dev.tenon.type.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the {@link ColumnFormat} of each column. Where its own cells allow two formats (12.500, 01/02/2024), the
 * other columns may show which the writer meant; if they do not, it is an error that names the option.
 */
final class TypeChooser {
    private final CsvOptions options;
    private final boolean commaDelimited;
    private final Set<Character> provenSeparators = new HashSet<>();
    private final Set<DatePattern> provenPatterns = new HashSet<>();
    private final boolean spacesGroup;

    TypeChooser(Collection<ColumnProfile> profiles, CsvOptions options, boolean commaDelimited) {
        this.options = options;
        this.commaDelimited = commaDelimited;
        this.spacesGroup = profiles.stream()
                .flatMap(profile -> Stream.of(profile.number('.'), profile.number(',')))
                .anyMatch(shape -> shape.isPossible() && shape.isSpaced());
        for (ColumnProfile profile : profiles) {
            List<Character> separators = separators(profile);
            if (separators.size() == 1 && profile.number(separators.get(0)).hasFraction()) {
                provenSeparators.addAll(separators);
            }
            if (profile.datePatterns().size() == 1) {
                provenPatterns.addAll(profile.datePatterns());
            }
        }
    }

    ColumnFormat choose(String name, ColumnProfile profile, @Nullable Type declared) {
        if (declared == null) {
            return options.allText() ? ColumnFormat.plain(Type.VARCHAR) : detect(name, profile);
        }
        if (declared.isNumeric()) {
            return asNumber(name, profile)
                    .orElse(new ColumnFormat(declared, declaredComma(), false, null))
                    .as(declared);
        }
        return switch (declared.kind()) {
            case DATE, TIMESTAMP, TIMESTAMP_TZ, TIMESTAMP_NS, TIMESTAMP_NS_TZ ->
                asDate(name, profile)
                        .orElse(new ColumnFormat(
                                declared, null, false, options.datePatterns().get(0)))
                        .as(declared);
            default -> ColumnFormat.plain(declared);
        };
    }

    private @Nullable Character declaredComma() {
        return Objects.equals(options.decimalSeparator(), ',') ? options.decimalSeparator() : null;
    }

    private ColumnFormat detect(String name, ColumnProfile profile) {
        if (profile.isAllNull()) {
            // It is then coerced to any type, as a NULL literal is.
            return ColumnFormat.plain(Type.NULL);
        }
        if (profile.isBoolean() || profile.isTime()) {
            return ColumnFormat.plain(profile.isBoolean() ? Type.BOOLEAN : profile.dateType());
        }
        return asDate(name, profile)
                .or(() -> asNumber(name, profile).filter(format -> format.type().isNumeric()))
                .orElse(ColumnFormat.plain(Type.VARCHAR));
    }

    private Optional<ColumnFormat> asNumber(String name, ColumnProfile profile) {
        List<Character> separators = separators(profile);
        if (separators.isEmpty()) {
            return Optional.empty();
        }
        char separator = separators.get(0);
        if (separators.size() > 1 && profile.number('.').hasMarks()) {
            if (provenSeparators.size() == 1) {
                separator = provenSeparators.iterator().next();
            } else if (!commaDelimited || !provenSeparators.isEmpty()) {
                throw ambiguous(
                        name,
                        profile,
                        "whose mark may group thousands or start decimals; set decimal_separator to '.' or ','");
            }
        } else if (separator == ','
                && options.decimalSeparator() == null
                && !profile.number(',').hasFraction()
                && commaDelimited
                && !provenSeparators.contains(',')) {
            // Points between groups of three digits, and no comma anywhere: addresses or codes.
            return Optional.empty();
        }
        NumberShape shape = profile.number(separator);
        return Optional.of(
                new ColumnFormat(shape.type(), shape.isPlain() ? null : separator, shape.hasAmounts(), null));
    }

    private List<Character> separators(ColumnProfile profile) {
        return Stream.of('.', ',')
                .filter(separator -> options.decimalSeparator() == null || separator.equals(options.decimalSeparator()))
                .filter(separator -> profile.number(separator).isPossible(spacesGroup))
                .toList();
    }

    private Optional<ColumnFormat> asDate(String name, ColumnProfile profile) {
        List<DatePattern> patterns = profile.datePatterns();
        if (patterns.size() > 1 && options.datePatterns().equals(DatePattern.USUAL)) {
            String choices = patterns.stream()
                    .map(pattern -> "'" + pattern.format() + "'")
                    .collect(Collectors.joining(" or "));
            patterns = patterns.stream().filter(provenPatterns::contains).toList();
            if (patterns.size() != 1) {
                throw ambiguous(
                        name, profile, "where the day or the month may come first; set dateformat to " + choices);
            }
        }
        return patterns.stream()
                .findFirst()
                .map(pattern ->
                        pattern.equals(DatePattern.ISO) && profile.dateType().equals(Type.DATE)
                                ? ColumnFormat.plain(Type.DATE)
                                : new ColumnFormat(profile.dateType(), null, false, pattern));
    }

    private static TenonException ambiguous(String name, ColumnProfile profile, String problem) {
        return new TenonException(ErrorCode.INVALID_ARGUMENT, profile.example().message(name, problem));
    }
}
