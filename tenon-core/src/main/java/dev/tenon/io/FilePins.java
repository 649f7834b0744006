package dev.tenon.io;

import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The readers' side of a {@link LockFile}, which guards it: how a process tells the writer which files it must not delete. A
 * reader takes shared locks on the first of these that is possible:
 *
 * <ol>
 *   <li>A list byte. The files are in a {@link PinList} in the reader's owner record, and the list's checksum selects the byte.
 *       A locked list byte for which the writer finds no list pins all files, so no file is lost if a record is deleted,
 *       unreadable, or stale in a network cache.
 *   <li>A file byte for each file, selected by the hash of its name. This needs no write permission, but a system call per file.
 *   <li>A reader byte, which pins all files.
 * </ol>
 *
 * A reader holds a reader byte while it changes its pins, and the writer holds all reader bytes while it examines them.
 */
final class FilePins implements AutoCloseable {
    private static final String ROLE = "reader";

    /** A reader locks any one of these. A JVM cannot lock a byte twice, so each class loader needs its own. */
    private static final long FIRST_READER_BYTE = 1;

    private static final long READER_BYTES = 64;
    private static final long HASH_VALUES = 1L << Integer.SIZE;
    private static final long FIRST_LIST_BYTE = HASH_VALUES;
    private static final long FIRST_FILE_BYTE = 2 * HASH_VALUES;

    /** The JVM and the kernel both search a file's locks linearly, and a reader locks them again for each statement. */
    private static final int MAX_FILE_BYTES = 256;

    /** A record that is not a list pins all files. */
    private static final String ALL_FILES = "*";

    private static final long RETRY_NANOS = 100_000;

    private final Path folder;
    private final ByteRangeLocks locks;
    private @Nullable FileLock readerByte;

    /** The list byte or the file bytes that this reader holds, by position. */
    private final Map<Long, FileLock> held = new HashMap<>();

    private @Nullable OwnerRecord record;

    FilePins(Path folder, ByteRangeLocks locks) {
        this.folder = folder;
        this.locks = locks;
    }

    void pinAll() throws IOException {
        // A folder that cannot have a lock file has no writer.
        if (!locks.hasFile()) {
            return;
        }
        for (long tries = 0; readerByte == null; tries++) {
            LockSupport.parkNanos(tries == 0 ? 0 : RETRY_NANOS);
            readerByte = locks.tryLock(FIRST_READER_BYTE + tries % READER_BYTES, 1, true);
        }
        if (locks.isWritable() && (record == null || !record.exists())) {
            tryReplaceRecord();
        }
        tryWriteRecord(ALL_FILES);
    }

    void pin(Set<String> files) throws IOException {
        if (files.isEmpty()) {
            if (record != null) {
                tryWriteRecord(PinList.of(record.path(), files).text());
            }
            tryHoldOnly(Set.of());
        } else {
            if (readerByte == null) {
                pinAll();
            }
            if (!locks.hasFile() || !(tryPinByList(files) || tryPinByFileBytes(files))) {
                return;
            }
        }
        ByteRangeLocks.release(readerByte);
        readerByte = null;
    }

    /** Call after the lock file was replaced. Pins all files until the next {@link #pin}, if any were pinned. */
    void relock() throws IOException {
        if (readerByte != null || !held.isEmpty()) {
            readerByte = null;
            held.clear();
            pinAll();
        }
    }

    /** The candidates that no live reader has pinned. */
    Set<String> unpinned(Set<String> candidates) throws IOException {
        try (FileLock allReaderBytes = locks.tryLock(FIRST_READER_BYTE, READER_BYTES, false)) {
            Set<String> free = new HashSet<>(candidates);
            if (allReaderBytes == null || !removeListed(free)) {
                return Set.of();
            }
            if (locks.isLocked(FIRST_FILE_BYTE, HASH_VALUES)) {
                for (String file : List.copyOf(free)) {
                    if (locks.isLocked(fileByte(file), 1)) {
                        free.remove(file);
                    }
                }
            }
            return free;
        }
    }

    @Override
    public void close() throws IOException {
        if (record != null) {
            record.close();
        }
    }

    /** Removes the files that live readers list. Returns false if the list of one of them is missing. */
    private boolean removeListed(Set<String> files) throws IOException {
        SortedSet<Long> explained = new TreeSet<>();
        for (Path other : OwnerRecord.list(folder, ROLE)) {
            Optional<PinList> list = PinList.read(other);
            if (isLocked(list)) {
                explained.add(listByte(list.orElseThrow()));
            } else if (list.filter(idle -> idle.lines().isEmpty()).isPresent() || !OwnerRecord.isHeld(other)) {
                continue;
            } else if (list.isEmpty()) {
                return false;
            }
            list.orElseThrow().files().forEach(files::remove);
        }
        explained.add(FIRST_LIST_BYTE + HASH_VALUES);
        long start = FIRST_LIST_BYTE;
        for (long end : explained) {
            if (locks.isLocked(start, end - start)) {
                return false;
            }
            start = end + 1;
        }
        return true;
    }

    private boolean tryPinByList(Set<String> files) throws IOException {
        if (record == null) {
            return false;
        }
        PinList list = PinList.of(record.path(), files);
        return tryWriteRecord(list.text()) && tryHoldOnly(Set.of(listByte(list)));
    }

    private boolean tryPinByFileBytes(Set<String> files) throws IOException {
        return files.size() <= MAX_FILE_BYTES
                && tryHoldOnly(files.stream().map(FilePins::fileByte).collect(Collectors.toSet()));
    }

    /** Returns false if one of the bytes is taken, as by another class loader. */
    private boolean tryHoldOnly(Set<Long> positions) throws IOException {
        for (long position : List.copyOf(held.keySet())) {
            if (!positions.contains(position)) {
                ByteRangeLocks.release(held.remove(position));
            }
        }
        for (long position : positions) {
            if (!held.containsKey(position)) {
                FileLock lock = locks.tryLock(position, 1, true);
                if (lock == null) {
                    return false;
                }
                held.put(position, lock);
            }
        }
        return true;
    }

    private boolean tryWriteRecord(String contents) {
        try {
            if (record != null) {
                record.write(contents);
            }
            return record != null;
        } catch (IOException diskFull) {
            return false;
        }
    }

    /** Also removes the records of dead readers. */
    private void tryReplaceRecord() {
        try {
            close();
            OwnerRecord own = new OwnerRecord(folder, ROLE);
            record = own;
            for (Path other : OwnerRecord.list(folder, ROLE)) {
                if (!own.path().equals(other) && !OwnerRecord.isHeld(other) && !isLocked(PinList.read(other))) {
                    other.toFile().delete();
                }
            }
        } catch (IOException fullOrReadOnly) {
            // Such a folder must still be readable, under the operating system's locks alone.
        }
    }

    private boolean isLocked(Optional<PinList> list) throws IOException {
        return list.isPresent() && locks.isLocked(listByte(list.get()), 1);
    }

    private static long listByte(PinList list) {
        return FIRST_LIST_BYTE + list.checksum();
    }

    private static long fileByte(String file) {
        return FIRST_FILE_BYTE + PinList.crc32c(file);
    }
}
