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
 * The contents of a reader's {@link OwnerRecord}: the names of the files that it has pinned, one per line, after a line with their
 * checksum. The checksum covers the record's name too, and selects the byte of the {@link LockFile} that the reader locks.
 *
 * @param checksum a CRC-32C, unsigned
 */
record PinList(long checksum, String lines) {
    static PinList of(Path record, Set<String> files) {
        return of(record, String.join("\n", files));
    }

    /** Empty if the record cannot be read, is half written, or holds no list. */
    static Optional<PinList> read(Path record) {
        try {
            String text = new String(Files.readAllBytes(record), StandardCharsets.UTF_8);
            return Optional.of(of(record, text.substring(text.indexOf('\n') + 1)))
                    .filter(list -> list.text().equals(text));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    Stream<String> files() {
        return lines.lines();
    }

    String text() {
        return checksum + "\n" + lines;
    }

    static long crc32c(String text) {
        CRC32C checksum = new CRC32C();
        checksum.update(text.getBytes(StandardCharsets.UTF_8));
        return checksum.getValue();
    }

    private static PinList of(Path record, String lines) {
        return new PinList(crc32c(record.getFileName() + lines), lines);
    }
}
