package dev.tenon.function.datetime;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Detects a date pattern that was written for another dialect. Such a pattern is valid, but has a field in an
 * implausible place, such as a month between the hours and the seconds. Each constant lists the mistakes of one
 * dialect.
 */
enum DatePatternMistakes {
    C(
            new Mistake(
                    "^[^%]*[a-zA-Z][^%]*$",
                    "it has no field such as %Y; date_format takes Hive's yyyy-MM-dd, and to_char Oracle's YYYY-MM-DD"),
            new Mistake(
                    "%[iseklrDv]",
                    "it has a field of MySQL's; use date_format or str_to_date, or write %M for minutes and %S for seconds"),
            new Mistake(
                    "^(?!.*%-?[HI])(?=.*%-?[dYy]).*%M|(?<!%-?[HI].{0,3})%M[-/., ]+%-?[dYy]",
                    "%M is the minute here; write %B for the month's name, or %m for its number"),
            new Mistake("%h:", "%h is the month's name here; write %I for the hour"),
            new Mistake(
                    "%c[-/.]%-?[dYy]|%-?[dYy][-/.]%c", "%c is the whole date and time here; write %-m for the month"),
            new Mistake("^%W,? %-?[dbB]", "%W is the week's number here; write %A for the weekday's name")),
    MYSQL(new Mistake(
            "%[HhIkl][:.]?%M|%m.*%[HhIkl].%M|%M[:.]?%[Ss]", "%M is the month's name here; write %i for minutes")),
    ORACLE(
            new Mistake(
                    "(?i)FM.*FM",
                    "a second FM ends the first in Oracle, and not in PostgreSQL; write one FM at the start, or use strftime with %-d and the like"),
            new Mistake(
                    "(?i)HH(12|24)?[:.]?MM|MM.*HH(12|24)?[\\W_]MM|MM[:.]?SS",
                    "MM is the month here, in either case; write MI for minutes"),
            new Mistake(
                    "(?i)^(?!.*[AP]M).*HH(?!12|24)", "HH has 12 hours in Oracle and 24 in Hive; write HH24, or HH12"),
            new Mistake(
                    "(?i)(?<!F)MMM(?![IS])|DDDD|Y{5}|S{6}",
                    "a field is repeated; write Mon or Month for the month's name, and Dy or Day for the weekday's"),
            new Mistake(
                    "(?i)(MM|MON|MONTH)[-/.]D(?![A-Z])|(?<![A-Z])(FM)?D[-/. ](MM|MON)",
                    "D is the weekday's number here; write DD for the day of the month")),
    JAVA(
            new Mistake("(?i)HH(12|24)", "HH24 and HH12 are Oracle's; write HH for 24 hours, or hh for 12"),
            new Mistake("Y", "Y is the year of the week in Hive; write yyyy, or use to_char for Oracle's YYYY-MM-DD"),
            new Mistake("^(?=.*[Mm]).*D", "D is the day of the year in Hive; write dd for the day of the month"),
            new Mistake(
                    "y\\W?m|(?<![Hh]\\W?m?)m[-/]?d|d[-/]m|^(?!.*[Hhs]).*(m.*[yd]|[yd].*m)",
                    "mm is the minute here; write MM for the month"),
            new Mistake("[Hh][:.]?M|M[:.]?s", "MM is the month here; write mm for minutes"),
            new Mistake("m:S", "S is the fraction of a second here; write ss for seconds"));

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Mistake> mistakes;

    private record Mistake(Pattern symptom, String advice) {
        Mistake(String symptom, String advice) {
            this(Pattern.compile(symptom), advice);
        }
    }

    DatePatternMistakes(Mistake... mistakes) {
        this.mistakes = List.of(mistakes);
    }

    /** The error for the first mistake in a pattern. Quoted text in the pattern is ignored. */
    Optional<TenonException> find(String pattern) {
        String fields = switch (this) {
            case C, MYSQL -> pattern.replace("%%", "_");
            case ORACLE -> pattern.replaceAll("\"[^\"]*\"", "_");
            case JAVA -> pattern.replaceAll("'[^']*'", "_");
        };
        return mistakes.stream()
                .filter(mistake -> mistake.symptom().matcher(fields).find())
                .findFirst()
                .map(mistake -> new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Cannot use the date pattern " + ValueText.quoted(pattern) + ": " + mistake.advice()));
    }

    void check(String pattern) {
        find(pattern).ifPresent(error -> {
            throw error;
        });
    }
}
