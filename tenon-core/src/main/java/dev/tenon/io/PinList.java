package dev.tenon.io;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * The contents of a reader's {@link OwnerRecord}: a line with a checksum, the names of its pinned files one per line, and an empty
 * line. The rest of the record is left over from a longer list. The checksum selects the byte that the reader locks.
 *
 * @param checksum the CRC-32C of the record's name followed by {@code lines}
 */
record PinList(long checksum, String lines) {
    static PinList of(Path record, Set<String> files) {
        return of(record, String.join("\n", files));
    }

    /** Empty if the record cannot be read, is half written, or holds no list. */
    static Optional<PinList> read(Path record) {
        try {
            String text = new String(Files.readAllBytes(record), StandardCharsets.UTF_8);
            int start = text.indexOf('\n') + 1;
            int end = text.indexOf("\n\n", start);
            return end < 0
                    ? Optional.empty()
                    : Optional.of(of(record, text.substring(start, end))).filter(list -> text.startsWith(list.text()));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    static long crc32c(String text) {
        CRC32C checksum = new CRC32C();
        checksum.update(text.getBytes(StandardCharsets.UTF_8));
        return checksum.getValue();
    }

    Stream<String> files() {
        return lines.lines();
    }

    String text() {
        return checksum + "\n" + lines + "\n\n";
    }

    private static PinList of(Path record, String lines) {
        return new PinList(crc32c(record.getFileName() + lines), lines);
    }
}
