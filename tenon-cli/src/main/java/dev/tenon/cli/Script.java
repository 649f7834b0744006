package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** The SQL text of one {@code -c}, one {@code -f} or stdin. {@code file} is for error messages. */
record Script(String sql, @Nullable String file) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    static Script typed(String sql) {
        return new Script(sql, null);
    }

    static Script read(InputStream in) {
        return new Script(text(in, "stdin"), null);
    }

    static Script read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new Script(text(in, file), file);
        } catch (IOException failure) {
            throw new UsageException("Cannot read " + failure.getMessage(), failure);
        }
    }

    /** Decodes the text, drops a byte order mark, and normalizes line breaks to LF, inside string literals too. */
    private static String text(InputStream in, String name) {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(in.readAllBytes()))
                    .toString();
            return text.substring(text.startsWith(BYTE_ORDER_MARK) ? 1 : 0).replaceAll("\r\n?", "\n");
        } catch (CharacterCodingException malformed) {
            throw new UsageException(name + " is not UTF-8 text; save the SQL as UTF-8", malformed);
        } catch (IOException failure) {
            throw new UsageException("Cannot read " + name + ": " + failure.getMessage(), failure);
        }
    }
}
