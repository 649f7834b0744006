package dev.tenon.format;

import dev.tenon.format.common.UniqueColumnNames;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parsed and unescaped name of a Hive partition folder, {@code key=value}.
 *
 * @param value null for Hive's default partition, which stands for NULL
 * @param isNullWord whether the value is {@code NULL} without an escape: text to Hive and Spark, but NULL to some writers
 */
record PartitionName(String key, @Nullable String value, boolean isNullWord) {
    private static final String DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    /** What Hive and Spark escape, which on Windows is a little more. */
    private static final Pattern SPECIAL = Pattern.compile("[\\x00-\\x1F\\x7F\"#%'*/:=?\\\\{\\[\\]^"
            + (System.getProperty("os.name").startsWith("Windows") ? " <>|" : "") + "]");

    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    /** DuckDB up to version 1.4, as Parquet footers name it. The first versions give no number. */
    private static final Pattern WRITES_NULL_WORD = Pattern.compile("DuckDB( version v?(0|1\\.[0-4])\\..*)?");

    PartitionName(String key, @Nullable String value) {
        this(key, value, false);
    }

    static Optional<PartitionName> parse(String folder) {
        int equals = folder.indexOf('=');
        if (equals <= 0) {
            return Optional.empty();
        }
        String value = folder.substring(equals + 1);
        return Optional.of(new PartitionName(
                unescape(folder.substring(0, equals)),
                value.equals(DEFAULT_PARTITION) ? null : unescape(value),
                value.equals("NULL")));
    }

    /**
     * Resolves the word NULL by the program that wrote the folder's files. {@code createdBy} is called only for that
     * word.
     */
    PartitionName asMeantBy(Supplier<Optional<String>> createdBy) {
        return isNullWord
                        && createdBy
                                .get()
                                .filter(WRITES_NULL_WORD.asMatchPredicate())
                                .isPresent()
                ? new PartitionName(key, null)
                : this;
    }

    /** The case-insensitive form of the key, by which it is matched. */
    String column() {
        return UniqueColumnNames.key(key);
    }

    /**
     * The folder name, escaped as Hive does. The first character is escaped too where the folder would be hidden, or
     * its text read as NULL.
     */
    String folder() {
        return escape(key, key.startsWith(".") || key.startsWith("_tmp.")) + "="
                + (value == null ? DEFAULT_PARTITION : escape(value, value.equals(DEFAULT_PARTITION)));
    }

    private static String escape(String text, boolean firstToo) {
        return firstToo
                ? escape(text.charAt(0)) + escape(text.substring(1), false)
                : SPECIAL.matcher(text).replaceAll(match -> escape(match.group().charAt(0)));
    }

    private static String escape(char character) {
        return "%%%02X".formatted((int) character);
    }

    /** A plus is itself, and so is a percent sign that escapes nothing. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        decode(HexFormat.of().parseHex(match.group().replace("%", "")))));
    }

    /** DuckDB and Arrow escape the bytes of UTF-8. Other bytes are a character each, as Hive reads them. */
    private static String decode(byte[] bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
    }
}
