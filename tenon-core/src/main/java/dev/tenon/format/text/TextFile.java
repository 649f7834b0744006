package dev.tenon.format.text;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.io.BlockInputStream;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** A file as a stream of UTF-8, whatever its compression and encoding. Offsets count the bytes of that stream. */
public record TextFile(FileRef file, TextCompression compression, String encoding) implements Serializable {

    private static final int MAX_SHOWN_CHARACTERS = 60;

    public static TextFile of(FileRef file, String encoding) {
        return new TextFile(file, TextCompression.of(file), encoding);
    }

    /** The name of the encoding that the options give, or of UTF-8. */
    public static String encoding(FormatOptions options) {
        String name = options.text("encoding").orElse("utf-8");
        try {
            return Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name)
                    .name();
        } catch (IllegalArgumentException e) {
            throw FormatOptions.invalid(
                    "encoding", name, "the name of an encoding, such as utf-16, windows-1252 or gbk");
        }
    }

    /** Whether reading can start at any offset, so that the file can have several splits. */
    public boolean isSeekable() {
        return compression == TextCompression.NONE && isUtf8();
    }

    public InputStream stream(InputFile input, long offset) throws IOException {
        if (isSeekable()) {
            return input.stream(offset, file.size());
        }
        InputStream bytes = input.stream(0, file.size());
        bytes = compression.decompress(bytes);
        bytes = isUtf8()
                ? bytes
                : new Recoder(
                        new InputStreamReader(bytes, Charset.forName(encoding).newDecoder()));
        bytes.skipNBytes(offset);
        return bytes;
    }

    public static TenonException empty(FileRef file) {
        return new TenonException(
                ErrorCode.DAMAGED_FILE, "File \"" + file.path() + "\" is empty, so it has no columns");
    }

    public TenonException failure(IOException cause) {
        if (cause instanceof ZstdFrameInputStream.WindowTooLarge) {
            return new TenonException(
                    ErrorCode.UNSUPPORTED, "Cannot read \"" + file.path() + "\": " + cause.getMessage(), cause);
        }
        String reason = cause instanceof CharacterCodingException
                ? "it is not " + encoding + " text; set encoding to the one it has"
                : "its " + compression.name().toLowerCase(Locale.ROOT) + " data is damaged or cut short";
        return new TenonException(ErrorCode.DAMAGED_FILE, "Cannot read \"" + file.path() + "\": " + reason, cause);
    }

    /** {@code problem} continues "Line 3 of the file", and ends with the remedy. */
    public TenonException error(ErrorCode code, long line, String problem) {
        return new TenonException(code, message(line, problem));
    }

    public String message(long line, String problem) {
        return "Line " + line + " of \"" + file.path() + "\" " + problem;
    }

    /** Text from a file as a message shows it: short, and on one line. */
    public static String show(String text) {
        String cut = text.length() > MAX_SHOWN_CHARACTERS ? text.substring(0, MAX_SHOWN_CHARACTERS) + "..." : text;
        return "'" + cut.replaceAll("\\p{Cntrl}", " ") + "'";
    }

    private boolean isUtf8() {
        return encoding.equals(StandardCharsets.UTF_8.name());
    }

    /** The characters of a reader as UTF-8. */
    private static final class Recoder extends BlockInputStream {
        private static final int CHARACTERS = 8192;

        private final Reader reader;
        private final char[] characters = new char[CHARACTERS + 1];
        private ByteBuffer encoded = ByteBuffer.allocate(0);

        Recoder(Reader reader) {
            this.reader = reader;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (!encoded.hasRemaining()) {
                int count = reader.read(characters, 0, CHARACTERS);
                if (count < 0) {
                    return -1;
                }
                if (Character.isHighSurrogate(characters[count - 1])) {
                    count += Math.max(0, reader.read(characters, count, 1));
                }
                encoded = StandardCharsets.UTF_8.encode(CharBuffer.wrap(characters, 0, count));
            }
            int count = Math.min(length, encoded.remaining());
            encoded.get(target, offset, count);
            return count;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
