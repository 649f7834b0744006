package dev.tenon.function;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.function.cast.Uuids;
import dev.tenon.function.json.JsonFunctions;
import dev.tenon.function.nested.ListFunctions;
import dev.tenon.function.nested.ListSearchFunctions;
import dev.tenon.function.nested.ListStatistics;
import dev.tenon.function.nested.MapFunctions;
import dev.tenon.function.nested.SeriesFunctions;
import dev.tenon.function.nested.SplitFunctions;
import dev.tenon.function.nested.StructFunctions;
import dev.tenon.function.scalar.BitOperators;
import dev.tenon.function.scalar.BoundFunctions;
import dev.tenon.function.scalar.ConditionalFunctions;
import dev.tenon.function.scalar.DateConversions;
import dev.tenon.function.scalar.DateFunctions;
import dev.tenon.function.scalar.EditDistances;
import dev.tenon.function.scalar.EncodingFunctions;
import dev.tenon.function.scalar.FormatFunctions;
import dev.tenon.function.scalar.LikeConversions;
import dev.tenon.function.scalar.MatchFunctions;
import dev.tenon.function.scalar.MathFunctions;
import dev.tenon.function.scalar.Operators;
import dev.tenon.function.scalar.RegexFunctions;
import dev.tenon.function.scalar.RoundingFunctions;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.function.scalar.StringFunctions;
import dev.tenon.function.scalar.SubstringFunctions;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The functions that a statement can call by name: the built-in ones, and those that a program has registered. Immutable. */
public final class FunctionRegistry {
    public static final FunctionRegistry BUILT_IN = new FunctionRegistry(
            Stream.of(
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
                            EditDistances.definitions(),
                            FormatFunctions.definitions(),
                            Uuids.definitions(),
                            DateConversions.definitions(),
                            DateFunctions.definitions(),
                            ListFunctions.definitions(),
                            ListSearchFunctions.definitions(),
                            ListStatistics.definitions(),
                            SplitFunctions.definitions(),
                            SeriesFunctions.definitions(),
                            MapFunctions.definitions(),
                            StructFunctions.definitions(),
                            JsonFunctions.definitions())
                    .flatMap(List::stream)
                    .toList(),
            Map.of());

    private final List<FunctionDefinition> scalars;

    /** Also holds the internal functions, which only the binder and the optimizer call. */
    private final Map<String, FunctionDefinition> scalarsByName;

    private final Set<String> scalarNames;
    private final Map<String, UserFunction> userFunctions;

    private FunctionRegistry(List<FunctionDefinition> scalars, Map<String, UserFunction> userFunctions) {
        this.scalars = scalars;
        this.scalarsByName = Stream.of(
                        scalars,
                        SortKeyEncoding.definitions(),
                        BoundFunctions.definitions(),
                        LikeConversions.definitions(),
                        ListFunctions.internalDefinitions(),
                        ListSearchFunctions.internalDefinitions())
                .flatMap(List::stream)
                .flatMap(function -> function.names().stream().map(name -> Map.entry(name, function)))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
        this.scalarNames = scalars.stream()
                .flatMap(function -> function.names().stream())
                .filter(name -> Character.isLetter(name.charAt(0)))
                .collect(Collectors.toCollection(TreeSet::new));
        this.userFunctions = userFunctions;
    }

    /** A registry that also has this function, in place of an earlier one of its name. */
    public FunctionRegistry with(UserFunction function) {
        Map<String, UserFunction> more = new HashMap<>(userFunctions);
        more.put(function.name(), function);
        return new FunctionRegistry(scalars, Map.copyOf(more));
    }

    /** The names and aliases of the built-in scalar functions, sorted, without operators. */
    public Set<String> scalarNames() {
        return Collections.unmodifiableSet(scalarNames);
    }

    /** The built-in scalar function or operator of this name. */
    public FunctionDefinition scalar(String name) {
        FunctionDefinition function = scalarsByName.get(name.toLowerCase(Locale.ROOT));
        if (function == null) {
            List<String> known = Stream.concat(scalarNames.stream(), AggregateFunction.names().stream())
                    .toList();
            throw new TenonException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "Unknown function \"" + name + "\"" + NearNames.suggestion(name, known));
        }
        return function;
    }

    /** By their names in lower case. */
    public Map<String, UserFunction> userFunctions() {
        return userFunctions;
    }

    /** The manual's entry for each built-in function: scalar, aggregate, window and table. */
    public List<FunctionEntry> entries() {
        return FunctionEntry.listing(scalars);
    }
}
