package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.PredicateKernel;
import dev.tenon.function.Signature;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/** The regular expression functions. The first argument is the text, and the second the pattern. */
public final class RegexFunctions {
    /** What a string in a list takes beside its characters. */
    private static final int PART_BYTES = 56;

    private static final Type TEXTS = Type.list(VARCHAR);

    private RegexFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                test(
                                "regexp_matches(text, pattern [, options])",
                                "Whether the pattern matches anywhere in the text. Also `text REGEXP pattern` and `RLIKE`.",
                                Matcher::find)
                        .alias("regexp_like"),
                test(
                        "regexp_full_match(text, pattern [, options])",
                        "Whether the pattern matches the whole text.",
                        Matcher::matches),
                define(
                                "regexp_extract(text, pattern [, group])",
                                "The first match, or a group of it; empty if there is none.")
                        .specialized(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR).failing(), site -> extraction(new Regex(site)))
                        .specialized(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR, BIGINT).failing(),
                                site -> extraction(new Regex(site))),
                define("regexp_extract_all(text, pattern [, group])", "The list of all matches, or of a group of each.")
                        .specialized(
                                Signature.of(TEXTS, VARCHAR, VARCHAR).failing(), site -> parts(new Regex(site), false))
                        .specialized(
                                Signature.of(TEXTS, VARCHAR, VARCHAR, BIGINT).failing(),
                                site -> parts(new Regex(site), false)),
                define("regexp_split_to_array(text, pattern)", "The list of the parts between the matches.")
                        .alias("string_split_regex", "str_split_regex")
                        .specialized(
                                Signature.of(TEXTS, VARCHAR, VARCHAR).failing(), site -> parts(new Regex(site), true)),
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
            TextBuilder output = arguments.newText();
            for (int row = 0; row < arguments.count(); row++) {
                if (!arguments.isNull(row)) {
                    long number = groups == null ? 0 : groups[row];
                    String match = regex.use(patterns.string(row), "")
                            .match(strings.string(row), matcher -> matcher.find() ? group(matcher, number) : "");
                    output.append(match);
                }
                output.endRow();
            }
            return arguments.result(output);
        };
    }

    /** Gives the matches of each text, or else what is between them. */
    private static Kernel parts(Regex regex, boolean between) {
        return arguments -> {
            BytesVector strings = arguments.bytes(0);
            BytesVector patterns = arguments.bytes(1);
            VectorBuilder parts = VectorBuilder.of(VARCHAR, 0);
            int[] starts = arguments.scratch().ints(arguments.count());
            int[] ends = arguments.scratch().ints(arguments.count());
            for (int row = 0; row < arguments.count(); row++) {
                starts[row] = parts.size();
                if (!arguments.isNull(row)) {
                    String text = strings.string(row);
                    long number = arguments.arity() > 2 ? arguments.longs(2)[row] : 0;
                    Consumer<String> charge = part -> arguments.scratch().charge(PART_BYTES + 2L * part.length());
                    regex.use(patterns.string(row), "")
                            .match(text, matcher -> partsOf(text, matcher, between ? -1 : Math.abs(number), charge))
                            .forEach(parts::add);
                }
                ends[row] = parts.size();
            }
            return new ListVector(TEXTS, arguments.count(), starts, ends, parts.build(), arguments.nulls());
        };
    }
    /** A group of each match or, for -1, the text between matches. An empty match splits only between two characters. */
    private static List<String> partsOf(String text, Matcher matcher, long group, Consumer<String> charge) {
        List<String> parts = new ArrayList<>();
        int copied = 0;
        while (matcher.find()) {
            boolean isAtEnd = matcher.start() == text.length();
            if ((isAtEnd || !Character.isLowSurrogate(text.charAt(matcher.start())))
                    && (group >= 0 || (matcher.end() > copied && !isAtEnd))) {
                parts.add(group >= 0 ? group(matcher, group) : text.substring(copied, matcher.start()));
                charge.accept(parts.get(parts.size() - 1));
                copied = matcher.end();
            }
        }
        if (group < 0) {
            parts.add(text.substring(copied));
        }
        return parts;
    }

    private static Kernel replacement(Regex regex) {
        return arguments -> {
            BytesVector strings = arguments.bytes(0);
            BytesVector patterns = arguments.bytes(1);
            BytesVector templates = arguments.bytes(2);
            BytesVector options = arguments.arity() > 3 ? arguments.bytes(3) : null;
            TextBuilder output = arguments.newText();
            for (int row = 0; row < arguments.count(); row++) {
                if (!arguments.isNull(row)) {
                    String letters = options == null ? "" : options.string(row);
                    String template = templates.string(row);
                    String text = strings.string(row);
                    // The work may run again for another reading of the pattern, and must then give the same result.
                    regex.use(patterns.string(row), letters).match(text, matcher -> {
                        RegexSyntax.checkReplacement(template, matcher);
                        output.clearRow();
                        replace(text, matcher, template, letters.contains("g"), output);
                        return output.copyOfRow();
                    });
                }
                output.endRow();
            }
            return arguments.result(output);
        };
    }

    /** Appends the text with its first match replaced, or with {@code all} every match. */
    private static void replace(String text, Matcher matcher, String template, boolean all, TextBuilder output) {
        int copied = 0;
        for (boolean found = matcher.find(); found; found = all && matcher.find()) {
            // The matcher also finds an empty match between the halves of a surrogate pair.
            if (matcher.start() == text.length() || !Character.isLowSurrogate(text.charAt(matcher.start()))) {
                output.append(text.substring(copied, matcher.start()));
                appendReplacement(template, matcher, output);
                copied = matcher.end();
            }
        }
        output.append(text.substring(copied));
    }

    /** A backslash before a digit stands for that group, and before any other character for that character. */
    private static void appendReplacement(String template, MatchResult match, TextBuilder output) {
        int at = 0;
        while (at < template.length()) {
            boolean escaped = template.charAt(at) == '\\' && at + 1 < template.length();
            int character = template.codePointAt(escaped ? at + 1 : at);
            if (escaped && character >= '0' && character <= '9') {
                output.append(group(match, (long) character - '0'));
            } else {
                output.appendCodePoint(character);
            }
            at += Character.charCount(character) + (escaped ? 1 : 0);
        }
    }

    private static String group(MatchResult match, long number) {
        if (number < 0 || number > match.groupCount()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "The regular expression has no group " + number);
        }
        return Objects.requireNonNullElse(match.group((int) number), "");
    }
}
