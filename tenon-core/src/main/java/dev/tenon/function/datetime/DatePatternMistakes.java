package dev.tenon.function.datetime;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.text.ValueText;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * For each dialect of date patterns, the signs that a pattern was written for another: it is valid, but has a field in a
 * place that only makes sense by the other's letters, such as a month between the hours and the seconds.
 */
enum DatePatternMistakes {
    C(
            new Slip(
                    "^[^%]*[a-zA-Z][^%]*$",
                    "it has no field such as %Y; date_format takes Hive's yyyy-MM-dd, and to_char Oracle's YYYY-MM-DD"),
            new Slip(
                    "%[iseklrDv]",
                    "it has a field of MySQL's; use date_format or str_to_date, or write %M for minutes and %S for seconds"),
            new Slip(
                    "^(?!.*%-?[HI])(?=.*%-?[dYy]).*%M|(?<!%-?[HI].{0,3})%M[-/., ]+%-?[dYy]",
                    "%M is the minute here; write %B for the month's name, or %m for its number"),
            new Slip("%h:", "%h is the month's name here; write %I for the hour"),
            new Slip("%c[-/.]%-?[dYy]|%-?[dYy][-/.]%c", "%c is the whole date and time here; write %-m for the month"),
            new Slip("^%W,? %-?[dbB]", "%W is the week's number here; write %A for the weekday's name")),
    MYSQL(new Slip(
            "%[HhIkl][:.]?%M|%m.*%[HhIkl].%M|%M[:.]?%[Ss]", "%M is the month's name here; write %i for minutes")),
    ORACLE(
            new Slip(
                    "(?i)FM.*FM",
                    "a second FM ends the first in Oracle, and not in PostgreSQL; write one FM at the start, or use strftime with %-d and the like"),
            new Slip(
                    "(?i)HH(12|24)?[:.]?MM|MM.*HH(12|24)?[\\W_]MM|MM[:.]?SS",
                    "MM is the month here, in either case; write MI for minutes"),
            new Slip("(?i)^(?!.*[AP]M).*HH(?!12|24)", "HH has 12 hours in Oracle and 24 in Hive; write HH24, or HH12"),
            new Slip(
                    "(?i)(?<!F)MMM(?![IS])|DDDD|Y{5}|S{6}",
                    "a field is repeated; write Mon or Month for the month's name, and Dy or Day for the weekday's"),
            new Slip(
                    "(?i)(MM|MON|MONTH)[-/.]D(?![A-Z])|(?<![A-Z])(FM)?D[-/. ](MM|MON)",
                    "D is the weekday's number here; write DD for the day of the month")),
    JAVA(
            new Slip("(?i)HH(12|24)", "HH24 and HH12 are Oracle's; write HH for 24 hours, or hh for 12"),
            new Slip("Y", "Y is the year of the week in Hive; write yyyy, or use to_char for Oracle's YYYY-MM-DD"),
            new Slip("^(?=.*[Mm]).*D", "D is the day of the year in Hive; write dd for the day of the month"),
            new Slip(
                    "y\\W?m|(?<![Hh]\\W?m?)m[-/]?d|d[-/]m|^(?!.*[Hhs]).*(m.*[yd]|[yd].*m)",
                    "mm is the minute here; write MM for the month"),
            new Slip("[Hh][:.]?M|M[:.]?s", "MM is the month here; write mm for minutes"),
            new Slip("m:S", "S is the fraction of a second here; write ss for seconds"));

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Slip> slips;

    private record Slip(Pattern sign, String advice) {
        Slip(String sign, String advice) {
            this(Pattern.compile(sign), advice);
        }
    }

    DatePatternMistakes(Slip... slips) {
        this.slips = List.of(slips);
    }

    /** The error for the first slip in a pattern. Text that the pattern quotes is not searched. */
    Optional<TenonException> find(String pattern) {
        String fields = switch (this) {
            case C, MYSQL -> pattern.replace("%%", "_");
            case ORACLE -> pattern.replaceAll("\"[^\"]*\"", "_");
            case JAVA -> pattern.replaceAll("'[^']*'", "_");
        };
        return slips.stream()
                .filter(slip -> slip.sign().matcher(fields).find())
                .findFirst()
                .map(slip -> new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Cannot use the date pattern " + ValueText.quoted(pattern) + ": " + slip.advice()));
    }

    void check(String pattern) {
        find(pattern).ifPresent(error -> {
            throw error;
        });
    }
}
