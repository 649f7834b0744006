package dev.tenon.function.datetime;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.function.datetime.DateFormat.DateField;
import dev.tenon.function.datetime.DateFormat.Digits;
import dev.tenon.function.datetime.DateFormat.Element;
import dev.tenon.function.datetime.DateFormat.Fraction;
import dev.tenon.function.datetime.DateFormat.Name;
import dev.tenon.function.text.PatternLimit;
import dev.tenon.type.Binary;
import dev.tenon.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Compiles date patterns of four dialects: C ({@code strftime}), MySQL, Oracle and Java (Hive). The fields of the last
 * three are defined by their C equivalents.
 */
public final class DatePatterns {
    private static final List<String> MONTHS = List.of(
            "",
            "January",
            "February",
            "March",
            "April",
            "May",
            "June",
            "July",
            "August",
            "September",
            "October",
            "November",
            "December");
    private static final List<String> WEEKDAYS =
            List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");

    /** Oracle pads names to the length of "September" and "Wednesday". */
    private static final int LONGEST_NAME = 9;

    private static final Pattern PERCENT_TOKEN = Pattern.compile("%(-?.?)|[^%]+", Pattern.DOTALL);
    private static final Pattern ORACLE_TOKEN = Pattern.compile(
            "(YYYY|IYYY|YY|MONTH|MON|MM|MI|MS|US|IW|WW|DDD|DD|DAY|DY|D|HH24|HH12|HH|SSSSS?|SS|FF[1-9]?|FM|AM|PM|Q|%?[A-Z]+)|\"([^\"]*)\"|.",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private static final Pattern JAVA_TOKEN = Pattern.compile("([a-zA-Z])\\1*|'((?:[^']|'')*+)'|.", Pattern.DOTALL);

    /** The C equivalent of each Java field. */
    private static final Map<String, String> JAVA_FIELDS = Map.ofEntries(
            Map.entry("y", "%Y"),
            Map.entry("yy", "%y"),
            Map.entry("yyyy", "%Y"),
            Map.entry("M", "%-m"),
            Map.entry("MM", "%m"),
            Map.entry("MMM", "%b"),
            Map.entry("MMMM", "%B"),
            Map.entry("d", "%-d"),
            Map.entry("dd", "%d"),
            Map.entry("D", "%-j"),
            Map.entry("DDD", "%j"),
            Map.entry("E", "%a"),
            Map.entry("EE", "%a"),
            Map.entry("EEE", "%a"),
            Map.entry("EEEE", "%A"),
            Map.entry("H", "%-H"),
            Map.entry("HH", "%H"),
            Map.entry("h", "%-I"),
            Map.entry("hh", "%I"),
            Map.entry("m", "%-M"),
            Map.entry("mm", "%M"),
            Map.entry("s", "%-S"),
            Map.entry("ss", "%S"),
            Map.entry("a", "%p"));

    private DatePatterns() {}

    public static DateFormat ofC(String pattern) {
        PatternLimit.check("A date pattern", pattern);
        DatePatternMistakes.C.check(pattern);
        return new DateFormat(inC(pattern));
    }

    /** Compiles a MySQL pattern or, if it has no percent sign, a Java pattern as Hive does. */
    public static DateFormat ofMySql(String pattern) {
        PatternLimit.check("A date pattern", pattern);
        if (!pattern.contains("%")) {
            return ofJava(pattern);
        }
        DatePatternMistakes.MYSQL.check(pattern);
        return new DateFormat(percentPattern(pattern, DatePatterns::mySqlSpecifier));
    }

    /**
     * Compiles an Oracle pattern. One that is invalid as such, but is a valid Java pattern with lower-case letters, is
     * compiled as Java's.
     */
    public static DateFormat ofOracle(String pattern) {
        PatternLimit.check("A date pattern", pattern);
        try {
            List<Element> elements = oracleElements(pattern);
            DatePatternMistakes.ORACLE.check(pattern);
            return new DateFormat(elements);
        } catch (TenonException notOracle) {
            if (pattern.contains("%") || !isJava(pattern)) {
                throw notOracle;
            }
            return ofJava(pattern);
        }
    }

    private static boolean isJava(String pattern) {
        return !pattern.equals(pattern.toUpperCase(Locale.ROOT))
                && DatePatternMistakes.JAVA.find(pattern).isEmpty()
                && JAVA_TOKEN
                        .matcher(pattern)
                        .results()
                        .allMatch(token -> token.group(1) == null
                                || !javaField(token.group()).isEmpty());
    }

    private static DateFormat ofJava(String pattern) {
        DatePatternMistakes.JAVA.check(pattern);
        List<Element> elements = new ArrayList<>();
        for (Matcher token = JAVA_TOKEN.matcher(pattern); token.find(); ) {
            String quoted = token.group(2);
            List<Element> part = token.group(1) != null
                    ? javaField(token.group())
                    : List.of(
                            text(quoted == null ? token.group() : quoted.isEmpty() ? "'" : quoted.replace("''", "'")));
            if (part.isEmpty()) {
                throw unknown(
                        token.group(),
                        "one without % is Hive's, as in yyyy-MM-dd HH:mm:ss, with text in single quotes");
            }
            elements.addAll(part);
        }
        return new DateFormat(elements);
    }

    /** Empty if there is no such field. */
    private static List<Element> javaField(String letters) {
        return letters.matches("S{1,9}")
                ? List.of(new Fraction(letters.length()))
                : inC(JAVA_FIELDS.getOrDefault(letters, ""));
    }

    private static List<Element> oracleElements(String pattern) {
        List<Element> elements = new ArrayList<>();
        boolean pads = true;
        for (Matcher token = ORACLE_TOKEN.matcher(pattern); token.find(); ) {
            String word = token.group(1);
            if (word == null) {
                elements.add(text(Objects.requireNonNullElse(token.group(2), token.group())));
            } else if (word.equalsIgnoreCase("FM")) {
                pads = false;
            } else {
                elements.add(styled(oracleElement(word), word, pads));
            }
        }
        return elements;
    }

    private static List<Element> percentPattern(String pattern, Function<String, List<Element>> specifiers) {
        List<Element> elements = new ArrayList<>();
        for (Matcher token = PERCENT_TOKEN.matcher(pattern); token.find(); ) {
            elements.addAll(token.group(1) == null ? List.of(text(token.group())) : specifiers.apply(token.group(1)));
        }
        return elements;
    }

    private static List<Element> cSpecifier(String specifier) {
        return switch (specifier) {
            case "F", "x" -> inC("%Y-%m-%d");
            case "T", "X" -> inC("%H:%M:%S");
            case "c" -> inC("%F %T");
            default ->
                List.of(
                        specifier.length() > 1 && specifier.startsWith("-")
                                ? unpadded(cElement(specifier.substring(1)))
                                : cElement(specifier));
        };
    }

    private static Element cElement(String letter) {
        return switch (letter) {
            case "Y" -> new Digits(DateField.YEAR, 4);
            case "y" -> new Digits(DateField.YEAR_OF_CENTURY, 2);
            case "G" -> new Digits(DateField.ISO_YEAR, 4);
            case "m" -> new Digits(DateField.MONTH, 2);
            case "V" -> new Digits(DateField.ISO_WEEK, 2);
            case "U" -> new Digits(DateField.SUNDAY_WEEK, 2);
            case "W" -> new Digits(DateField.MONDAY_WEEK, 2);
            case "j" -> new Digits(DateField.DAY_OF_YEAR, 3);
            case "d" -> new Digits(DateField.DAY, 2);
            case "w" -> new Digits(DateField.WEEKDAY, 1);
            case "u" -> new Digits(DateField.ISO_WEEKDAY, 1);
            case "H" -> new Digits(DateField.HOUR, 2);
            case "I" -> new Digits(DateField.HOUR_OF_HALF_DAY, 2);
            case "M" -> new Digits(DateField.MINUTE, 2);
            case "S" -> new Digits(DateField.SECOND, 2);
            case "g" -> new Fraction(3);
            case "f" -> new Fraction(6);
            case "n" -> new Fraction(9);
            case "B" -> new Name(DateField.MONTH, MONTHS);
            case "b", "h" -> abbreviated(DateField.MONTH, MONTHS);
            case "A" -> new Name(DateField.WEEKDAY, WEEKDAYS);
            case "a" -> abbreviated(DateField.WEEKDAY, WEEKDAYS);
            case "p" -> new Name(DateField.HALF_DAY, List.of("AM", "PM"));
            case "z" -> new DateFormat.Offset();
            case "%" -> text("%");
            default -> throw unknown("%" + letter, "write %% for a percent sign");
        };
    }

    private static List<Element> mySqlSpecifier(String letter) {
        return switch (letter) {
            case "Y", "y", "m", "d", "H", "I", "S", "T", "U", "a", "b", "f", "j", "p", "w", "%" -> cSpecifier(letter);
            case "c" -> inC("%-m");
            case "e" -> inC("%-d");
            case "h" -> inC("%I");
            case "i" -> inC("%M");
            case "k" -> inC("%-H");
            case "l" -> inC("%-I");
            case "M" -> inC("%B");
            case "r" -> inC("%I:%M:%S %p");
            case "s" -> inC("%S");
            case "v" -> inC("%V");
            case "W" -> inC("%A");
            case "x" -> inC("%G");
            case "D" ->
                List.of(new Name(
                        DateField.DAY,
                        IntStream.rangeClosed(0, 31)
                                .mapToObj(DatePatterns::ordinal)
                                .toList()));
            default -> throw unknown("%" + letter, "write %% for a percent sign");
        };
    }

    private static Element oracleElement(String word) {
        String name = word.toUpperCase(Locale.ROOT);
        if (name.startsWith("FF")) {
            return name.length() == 2 ? cElement("f") : new Fraction(name.charAt(2) - '0');
        }
        return switch (name) {
            case "YYYY" -> cElement("Y");
            case "YY" -> cElement("y");
            case "IYYY" -> cElement("G");
            case "Q" -> new Digits(DateField.QUARTER, 1);
            case "MM" -> cElement("m");
            case "MONTH" -> cElement("B");
            case "MON" -> cElement("b");
            case "IW" -> cElement("V");
            case "WW" -> new Digits(DateField.WEEK_OF_YEAR, 2);
            case "DDD" -> cElement("j");
            case "DD" -> cElement("d");
            case "D" -> new Name(DateField.WEEKDAY, List.of("1", "2", "3", "4", "5", "6", "7"));
            case "DAY" -> cElement("A");
            case "DY" -> cElement("a");
            case "HH24" -> cElement("H");
            case "HH12", "HH" -> cElement("I");
            case "MI" -> cElement("M");
            case "SS" -> cElement("S");
            case "SSSS", "SSSSS" -> new Digits(DateField.SECOND_OF_DAY, 1);
            case "MS" -> cElement("g");
            case "US" -> cElement("f");
            case "AM", "PM" -> cElement("p");
            default ->
                throw unknown(
                        word,
                        word.startsWith("%")
                                ? "fields with % are for strftime, strptime, date_format and str_to_date"
                                : "put text in double quotes");
        };
    }

    /** Applies Oracle's padding and case rules: a name takes the case of its field, as in MON, Mon or mon. */
    private static Element styled(Element element, String word, boolean pads) {
        if (!(element instanceof Name name)) {
            return pads ? element : unpadded(element);
        }
        boolean isFull = name.names().equals(MONTHS) || name.names().equals(WEEKDAYS);
        List<String> names = new ArrayList<>(name.names());
        if (Character.isLowerCase(word.charAt(0))) {
            names.replaceAll(each -> each.toLowerCase(Locale.ROOT));
        } else if (Character.isUpperCase(word.charAt(word.length() - 1))) {
            names.replaceAll(each -> each.toUpperCase(Locale.ROOT));
        }
        if (pads && isFull) {
            names.replaceAll(each -> each + " ".repeat(LONGEST_NAME - each.length()));
        }
        return new Name(name.field(), names);
    }

    private static List<Element> inC(String pattern) {
        return percentPattern(pattern, DatePatterns::cSpecifier);
    }

    private static Element unpadded(Element element) {
        return element instanceof Digits digits ? new Digits(digits.field(), 1) : element;
    }

    private static Element abbreviated(DateField field, List<String> names) {
        return new Name(
                field,
                names.stream()
                        .map(name -> name.substring(0, Math.min(3, name.length())))
                        .toList());
    }

    private static String ordinal(int day) {
        boolean isIrregular = day % 10 >= 1 && day % 10 <= 3 && day / 10 != 1;
        return day + (isIrregular ? List.of("st", "nd", "rd").get(day % 10 - 1) : "th");
    }

    private static Element text(String text) {
        return new DateFormat.Text(new Binary(Values.toBytes(text)));
    }

    private static TenonException unknown(String part, String advice) {
        return new TenonException(
                ErrorCode.INVALID_ARGUMENT, ValueText.quoted(part) + " is not supported in a date pattern; " + advice);
    }
}
