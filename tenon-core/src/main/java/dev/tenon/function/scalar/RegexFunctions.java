package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.PredicateKernel;
import dev.tenon.function.Signature;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/** Functions of regular expressions. The text is the first argument and the pattern the second. */
public final class RegexFunctions {
    private RegexFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                test(
                                "regexp_matches(text, pattern [, options])",
                                "Whether a part of the text fits. Also `text REGEXP pattern` and `RLIKE`.",
                                Matcher::find)
                        .alias("regexp_like"),
                test("regexp_full_match(text, pattern [, options])", "Whether all of the text fits.", Matcher::matches),
                define(
                                "regexp_extract(text, pattern [, group])",
                                "The first match, or a group of it; empty if there is none.")
                        .specialized(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR).failing(), site -> extraction(new Regex(site)))
                        .specialized(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR, BIGINT).failing(),
                                site -> extraction(new Regex(site))),
                define(
                                "regexp_replace(text, pattern, new [, options])",
                                "With the first match replaced, or with option `g` all. In `new`, `\\1` is a group.")
                        .specialized(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR, VARCHAR).failing(),
                                site -> replacement(new Regex(site)))
                        .specialized(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR, VARCHAR, VARCHAR)
                                        .failing(),
                                site -> replacement(new Regex(site))));
    }

    private static FunctionDefinition test(String usage, String description, Predicate<Matcher> fits) {
        return define(usage, description)
                .specialized(Signature.of(BOOLEAN, VARCHAR, VARCHAR).failing(), site -> test(new Regex(site), fits))
                .specialized(
                        Signature.of(BOOLEAN, VARCHAR, VARCHAR, VARCHAR).failing(),
                        site -> test(new Regex(site), fits));
    }

    private static PredicateKernel test(Regex regex, Predicate<Matcher> fits) {
        return (arguments, selected) -> {
            BytesVector strings = arguments.bytes(0);
            BytesVector patterns = arguments.bytes(1);
            BytesVector options = arguments.arity() > 2 ? arguments.bytes(2) : null;
            int found = 0;
            for (int row = 0; row < arguments.count(); row++) {
                if (!arguments.isNull(row)
                        && regex.use(patterns.string(row), options == null ? "" : options.string(row))
                                .match(strings.string(row), fits::test)) {
                    selected[found++] = row;
                }
            }
            return found;
        };
    }

    private static Kernel extraction(Regex regex) {
        return arguments -> {
            BytesVector strings = arguments.bytes(0);
            BytesVector patterns = arguments.bytes(1);
            long[] groups = arguments.arity() > 2 ? arguments.longs(2) : null;
            return eachRow(
                    arguments,
                    arguments.newText(),
                    row -> regex.use(patterns.string(row), "")
                            .match(
                                    strings.string(row),
                                    matcher -> matcher.find() ? group(matcher, groups == null ? 0 : groups[row]) : ""));
        };
    }

    private static Kernel replacement(Regex regex) {
        return arguments -> {
            BytesVector strings = arguments.bytes(0);
            BytesVector patterns = arguments.bytes(1);
            BytesVector templates = arguments.bytes(2);
            BytesVector options = arguments.arity() > 3 ? arguments.bytes(3) : null;
            TextBuilder output = arguments.newText();
            return eachRow(arguments, output, row -> {
                String letters = options == null ? "" : options.string(row);
                String template = templates.string(row);
                return regex.use(patterns.string(row), letters).match(strings.string(row), matcher -> {
                    RegexSyntax.checkReplacement(template, matcher);
                    return replace(matcher, template, letters.contains("g"), output);
                });
            });
        };
    }

    private static Vector eachRow(Arguments arguments, TextBuilder output, IntFunction<String> resultOfRow) {
        for (int row = 0; row < arguments.count(); row++) {
            output.append(arguments.isNull(row) ? "" : resultOfRow.apply(row)).endRow();
        }
        return arguments.result(output);
    }

    /**
     * Replaces the first match, or all. In the template, a backslash before a digit stands for that group, and before any other
     * character for that character. Room is reserved in {@code output} as the result grows, so that the memory limit applies to it.
     */
    private static String replace(Matcher matcher, String template, boolean all, TextBuilder output) {
        StringBuilder result = new StringBuilder();
        for (boolean found = matcher.find(); found; found = all && matcher.find()) {
            matcher.appendReplacement(result, "");
            int at = 0;
            while (at < template.length()) {
                boolean escaped = template.charAt(at) == '\\' && at + 1 < template.length();
                char character = template.charAt(escaped ? at + 1 : at);
                if (escaped && character >= '0' && character <= '9') {
                    result.append(group(matcher, (long) character - '0'));
                } else {
                    result.append(character);
                }
                output.reserve(result.length());
                at += escaped ? 2 : 1;
            }
        }
        return matcher.appendTail(result).toString();
    }

    private static String group(MatchResult match, long number) {
        if (number < 0 || number > match.groupCount()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "The regular expression has no group " + number);
        }
        return Objects.requireNonNullElse(match.group((int) number), "");
    }
}
