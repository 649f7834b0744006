package dev.tenon.function;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.function.cast.Uuids;
import dev.tenon.function.scalar.BitOperators;
import dev.tenon.function.scalar.ConditionalFunctions;
import dev.tenon.function.scalar.DateConversions;
import dev.tenon.function.scalar.DateFunctions;
import dev.tenon.function.scalar.EncodingFunctions;
import dev.tenon.function.scalar.MatchFunctions;
import dev.tenon.function.scalar.MathFunctions;
import dev.tenon.function.scalar.Operators;
import dev.tenon.function.scalar.RegexFunctions;
import dev.tenon.function.scalar.RoundingFunctions;
import dev.tenon.function.scalar.SortEntries;
import dev.tenon.function.scalar.StringFunctions;
import dev.tenon.function.scalar.SubstringFunctions;
import dev.tenon.function.scalar.WordFunctions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one list of scalar functions and operators. */
public final class Functions {
    private static final List<FunctionDefinition> ALL = Stream.of(
                    Operators.definitions(),
                    BitOperators.definitions(),
                    ConditionalFunctions.definitions(),
                    RoundingFunctions.definitions(),
                    MathFunctions.definitions(),
                    StringFunctions.definitions(),
                    SubstringFunctions.definitions(),
                    MatchFunctions.definitions(),
                    EncodingFunctions.definitions(),
                    RegexFunctions.definitions(),
                    WordFunctions.definitions(),
                    Uuids.definitions(),
                    DateConversions.definitions(),
                    DateFunctions.definitions())
            .flatMap(List::stream)
            .toList();

    private static final Map<String, FunctionDefinition> BY_NAME = Stream.concat(
                    ALL.stream(), SortEntries.definitions().stream())
            .flatMap(function -> function.names().stream().map(name -> Map.entry(name, function)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private Functions() {}

    public static List<FunctionDefinition> all() {
        return ALL;
    }

    /** Every name and alias that is a word, in order. */
    public static List<String> names() {
        return ALL.stream()
                .flatMap(function -> function.names().stream())
                .filter(name -> Character.isLetter(name.charAt(0)))
                .sorted()
                .toList();
    }

    public static FunctionDefinition named(String name) {
        FunctionDefinition function = BY_NAME.get(name.toLowerCase(Locale.ROOT));
        if (function == null) {
            List<String> known = Stream.concat(names().stream(), AggregateFunction.names().stream())
                    .toList();
            throw new TenonException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "Unknown function \"" + name + "\"" + NearNames.suggestion(name, known));
        }
        return function;
    }
}
