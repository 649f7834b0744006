package dev.tenon.format.csv;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running a cell of a CSV file as a formula, and from dropping digits of it. */
public final class SpreadsheetText {
    /** Without it, Excel takes the file for one in the local code page. */
    public static final String BYTE_ORDER_MARK = "\uFEFF";

    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|[\\s\\h\\p{Cc}\\p{Cf}]*+[-=+@＝＋－＠]");

    /** A spreadsheet drops zeros in front, and keeps 15 digits. */
    private static final Pattern LOSES_DIGITS = Pattern.compile("0\\d++|-?\\d{16,}+");

    private SpreadsheetText() {}

    /** The value, after an apostrophe if it needs one to stay what it is. */
    public static String of(String value, boolean isNumber) {
        boolean isFinite = isNumber && Character.isDigit(value.charAt(value.length() - 1));
        return LOSES_DIGITS.matcher(value).matches()
                        || (!isFinite && FORMULA.matcher(value).lookingAt())
                ? "'" + value
                : value;
    }
}
