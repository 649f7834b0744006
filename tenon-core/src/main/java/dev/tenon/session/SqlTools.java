package dev.tenon.session;

import dev.tenon.error.ByteSize;
import dev.tenon.format.csv.SpreadsheetText;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.setting.Setting;
import dev.tenon.sql.EscapeStrings;
import dev.tenon.sql.SecretRedactor;
import dev.tenon.sql.SqlParser;
import java.util.List;

/** Helpers for programs that edit SQL or print results, such as a shell. None needs a database. */
public final class SqlTools {
    /** Starts a CSV file for spreadsheets. Without it, Excel takes the file for one in the local code page. */
    public static final String BYTE_ORDER_MARK = SpreadsheetText.BYTE_ORDER_MARK;

    private SqlTools() {}

    /** Whether a shell has nothing more to wait for: the text ends with a semicolon, or holds only comments. */
    public static boolean isComplete(String sql) {
        return SqlParser.isComplete(sql);
    }

    /** The keywords of the grammar, in capitals. */
    public static List<String> keywords() {
        return List.copyOf(SqlParser.keywords());
    }

    /** The names and aliases of all built-in functions. */
    public static List<String> functionNames() {
        return FunctionRegistry.BUILT_IN.entries().stream()
                .flatMap(function -> function.names().stream())
                .toList();
    }

    public static List<String> settingNames() {
        return Setting.all().stream().map(Setting::name).toList();
    }

    /** Whether the script has a statement that may hold a password, and so belongs in no history or log. */
    public static boolean mayHoldPassword(String script) {
        return !SecretRedactor.redactScript(script).equals(script);
    }

    /** Any text, such as an error message, with stars in place of what looks like a login. */
    public static String maskLogins(String text) {
        return SecretRedactor.redactLogins(text);
    }

    /** The text with an escape, such as {@code \n}, for each invisible character. */
    public static String escapeInvisible(String text) {
        return EscapeStrings.escapeInvisible(text);
    }

    /** Equivalent SQL in which each string that has an invisible character is written as {@code E'...'}. */
    public static String escapeStringLiterals(String sql) {
        return EscapeStrings.escapeLiterals(sql, "");
    }

    /** A CSV cell, after an apostrophe if a spreadsheet would otherwise run it as a formula or drop digits of it. */
    public static String spreadsheetCell(String value, boolean isNumber) {
        return SpreadsheetText.of(value, isNumber);
    }

    /** An amount of memory as plans and errors show it, such as {@code 64MB}. */
    public static String formatBytes(long bytes) {
        return ByteSize.format(bytes);
    }
}
