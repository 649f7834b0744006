package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.PredicateKernel;
import dev.tenon.function.Signature;
import dev.tenon.function.nested.ListSearchFunctions;
import dev.tenon.function.nested.ListSignatures;
import dev.tenon.function.text.LikeMatcher;
import dev.tenon.function.text.TextSearch;
import dev.tenon.function.text.Utf8;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import java.util.List;

/** LIKE, and the functions that search for one string in another. */
public final class MatchFunctions {
    private static final Signature TEST = Signature.of(BOOLEAN, VARCHAR, VARCHAR);
    private static final Signature PLACE = Signature.of(BIGINT, VARCHAR, VARCHAR);

    private MatchFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                like(
                        "text LIKE pattern [ESCAPE c]",
                        "Whether the text matches: `%` is any run of characters, and `_` is one.",
                        false),
                like("text ILIKE pattern [ESCAPE c]", "`LIKE`, ignoring case.", true),
                define("starts_with(text, prefix)", "Whether the text starts with the prefix.")
                        .alias("prefix")
                        .overload(
                                TEST, (PredicateKernel) (arguments, selected) -> hasAtEdge(arguments, true, selected)),
                define("ends_with(text, suffix)", "Whether the text ends with the suffix.")
                        .alias("suffix")
                        .overload(
                                TEST, (PredicateKernel) (arguments, selected) -> hasAtEdge(arguments, false, selected)),
                define("contains(text, part)", "Whether the part occurs in the text; of a list, `list_contains`.")
                        .overload(TEST, (PredicateKernel) MatchFunctions::contains)
                        .generic(ListSignatures.onListAndValue(BOOLEAN), ListSearchFunctions::contains),
                define(
                                "strpos(text, part)",
                                "Where the part first occurs, from 1, or 0. Also `POSITION(part IN text)`.")
                        .alias("instr")
                        .overload(PLACE, MatchFunctions::position),
                define(
                                "locate(part, text [, start])",
                                "`strpos` in MySQL's order, looking from the given character on.")
                        .overload(PLACE, Operators.swapped(MatchFunctions::position))
                        .overload(
                                Signature.of(BIGINT, VARCHAR, VARCHAR, BIGINT),
                                Operators.swapped(MatchFunctions::position)));
    }

    private static FunctionDefinition like(String usage, String description, boolean ignoresCase) {
        return define(usage, description)
                .specialized(TEST, site -> like(site, ignoresCase))
                .specialized(
                        Signature.of(BOOLEAN, VARCHAR, VARCHAR, VARCHAR).failing(), site -> like(site, ignoresCase));
    }

    private static PredicateKernel like(CallSite site, boolean ignoresCase) {
        Object escape = site.arity() == 2 ? "" : site.constant(2);
        if (site.constant(1) instanceof String text && escape instanceof String character) {
            LikePattern pattern = LikePattern.compile(
                    text, character, ignoresCase, site.environment().cancellation());
            return (arguments, selected) -> pattern.select(subject(arguments, ignoresCase), selected);
        }
        return site.arity() == 2
                ? (arguments, selected) -> likeEachRow(arguments, ignoresCase, selected)
                : (arguments, selected) -> likeWithEscapes(arguments, ignoresCase, selected);
    }

    private static int likeEachRow(Arguments arguments, boolean ignoresCase, int[] selected) {
        BytesVector strings = subject(arguments, ignoresCase);
        BytesVector patterns = subject(arguments.with(0, arguments.vector(1)), ignoresCase);
        int found = 0;
        for (int row = 0; row < arguments.count(); row++) {
            selected[found] = row;
            found +=
                    !arguments.isNull(row) && LikeMatcher.matches(strings, row, patterns, row, arguments.cancellation())
                            ? 1
                            : 0;
        }
        return found;
    }

    /** A pattern is compiled once for each run of rows that share it, as the rows of a nested loop join do. */
    private static int likeWithEscapes(Arguments arguments, boolean ignoresCase, int[] selected) {
        BytesVector strings = subject(arguments, ignoresCase);
        BytesVector patterns = arguments.bytes(1);
        BytesVector escapes = arguments.bytes(2);
        LikePattern pattern = null;
        int compiledRow = 0;
        int found = 0;
        for (int row = 0; row < arguments.count(); row++) {
            if (arguments.isNull(row)) {
                continue;
            }
            if (pattern == null
                    || !TextSearch.rowsEqual(patterns, row, compiledRow)
                    || !TextSearch.rowsEqual(escapes, row, compiledRow)) {
                pattern = LikePattern.compile(
                        patterns.string(row), escapes.string(row), ignoresCase, arguments.cancellation());
                compiledRow = row;
                arguments.cancellation().check();
            }
            selected[found] = row;
            found += pattern.matches(strings.data(), strings.starts()[row], strings.ends()[row]) ? 1 : 0;
        }
        return found;
    }

    private static BytesVector subject(Arguments arguments, boolean ignoresCase) {
        return ignoresCase ? LetterCase.change(arguments, false) : arguments.bytes(0);
    }

    private static int hasAtEdge(Arguments arguments, boolean atStart, int[] selected) {
        BytesVector strings = arguments.bytes(0);
        BytesVector parts = arguments.bytes(1);
        int found = 0;
        for (int row = 0; row < arguments.count(); row++) {
            int length = parts.length(row);
            int from = atStart ? strings.starts()[row] : strings.ends()[row] - length;
            boolean passes = length <= strings.length(row)
                    && Bytes.equal(
                            strings.data(), from, from + length, parts.data(), parts.starts()[row], parts.ends()[row]);
            selected[found] = row;
            found += passes ? 1 : 0;
        }
        return found;
    }

    private static int contains(Arguments arguments, int[] selected) {
        BytesVector strings = arguments.bytes(0);
        BytesVector parts = arguments.bytes(1);
        int found = 0;
        for (int row = 0; row < arguments.count(); row++) {
            selected[found] = row;
            found += ~TextSearch.indexOf(
                            strings.data(),
                            strings.starts()[row],
                            strings.ends()[row],
                            parts,
                            row,
                            arguments.cancellation())
                    >>> 31;
        }
        return found;
    }

    private static Vector position(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        BytesVector parts = arguments.bytes(1);
        long[] firsts = arguments.arity() == 2 ? null : arguments.longs(2);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            long first = firsts == null ? 1 : firsts[row];
            int start = strings.starts()[row];
            int end = strings.ends()[row];
            int place = TextSearch.indexOf(
                    strings.data(),
                    Utf8.skip(strings.data(), start, end, first - 1),
                    end,
                    parts,
                    row,
                    arguments.cancellation());
            long position = place == TextSearch.ABSENT ? 0 : Utf8.length(strings.data(), start, place) + 1L;
            results[row] = first >= 1 && position >= first ? position : 0;
        }
        return arguments.result(results);
    }
}
