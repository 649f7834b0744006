package dev.tenon.io;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The inter-process lock of a folder, for one writer and any number of concurrent readers. Thread-safe.
 *
 * <p>Each role is held in two ways, and other processes respect either. A lock on a byte of the file reaches other machines and
 * containers, but POSIX drops it when the process closes any descriptor of that file, as a copy of the folder does. An
 * {@link OwnerRecord} survives that, but can be checked only on its own machine. Both end with the process.
 *
 * <p>The writer's record is also its fencing token. A new writer removes the records of all earlier ones, so one that
 * has lost both holds learns from {@link #isWriter} that it was replaced.
 *
 * <p>A reader pins either all files, by a reader byte, or those in its {@link PinList}, by the pin byte that the list's checksum
 * selects. A locked pin byte for which the writer finds no list pins all files, so a record that is deleted, unreadable or stale
 * in a network cache loses no file. A reader changes its list only while it holds a reader byte, and the writer reads the lists
 * while it holds all reader bytes.
 */
public final class LockFile implements AutoCloseable {
    private static final String WRITER = "writer";
    private static final String READER = "reader";

    private static final long WRITER_BYTE = 0;

    /**
     * A reader takes a shared lock on any one of these bytes. A JVM cannot lock a byte twice, so each class loader needs its
     * own.
     */
    private static final long FIRST_READER_BYTE = 1;

    private static final long READER_BYTES = 64;

    /** Locked around each attempt on the writer's byte, so that no other process takes that byte while its owner renews it. */
    private static final long GUARD_BYTE = FIRST_READER_BYTE + READER_BYTES;

    private static final long FIRST_PIN_BYTE = GUARD_BYTE + 1;
    private static final long PIN_BYTES = 1L << Integer.SIZE;

    /** Any record that is neither empty nor a list pins all files. */
    private static final String ALL_FILES = "*";

    private static final long RETRY_NANOS = 100_000;

    private final Path file;
    private final Path folder;
    private final boolean writable;

    /** Null if the lock file does not exist and cannot be created. Such a folder has no writer. */
    private @Nullable FileChannel channel;

    private @Nullable Object fileKey;
    private @Nullable FileLock reading;
    private @Nullable FileLock pinning;
    private @Nullable FileLock writing;
    private @Nullable OwnerRecord readerRecord;
    private @Nullable OwnerRecord writerRecord;

    public LockFile(String path) {
        this.file = Path.of(path);
        this.folder = requireNonNull(file.getParent());
        this.writable = Files.isWritable(Files.exists(file) ? file : folder);
        try {
            open();
        } catch (IOException e) {
            throw failure("open", e);
        }
    }

    /** Becomes the writer with a new fencing token, unless another is the writer. */
    public synchronized boolean tryBecomeWriter() {
        if (!writable) {
            throw new TenonException(ErrorCode.INPUT_OUTPUT, "Cannot write \"" + file + "\": permission denied");
        }
        try {
            stopWriting();
            followFile();
            try (FileLock guard = tryLock(GUARD_BYTE, 1, false)) {
                writing =
                        guard == null || OwnerRecord.isAnyHeld(folder, WRITER) ? null : tryLock(WRITER_BYTE, 1, false);
            }
            if (writing == null) {
                return false;
            }
            // Made before the others are listed: of two that get this far at once, one at least removes the other's.
            OwnerRecord own = new OwnerRecord(folder, WRITER);
            writerRecord = own;
            for (Path record : OwnerRecord.list(folder, WRITER)) {
                if (!own.path().equals(record)) {
                    Files.deleteIfExists(record);
                }
            }
            return true;
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    /** Whether this instance became the writer, and no other has since. */
    public synchronized boolean isWriter() {
        return writerRecord != null && writerRecord.exists();
    }

    /** Locks the writer's byte again, in case the system has dropped it. False if this is no longer the writer. */
    public synchronized boolean renew() {
        if (!isWriter()) {
            return false;
        }
        try {
            followFile();
            try (FileLock guard = tryLock(GUARD_BYTE, 1, false)) {
                if (guard == null) {
                    return true;
                }
                release(writing);
                writing = tryLock(WRITER_BYTE, 1, false);
                return writing != null;
            }
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    public synchronized void stopWriting() {
        OwnerRecord record = writerRecord;
        writerRecord = null;
        try (record) {
            release(writing);
        } catch (IOException e) {
            throw failure("unlock", e);
        }
    }

    /** Pins all files. Waits at most for one call of {@link #pinnedFiles} by the writer. */
    public synchronized void pinAll() {
        if (channel != null) {
            try {
                if (reading == null) {
                    lockForReading();
                }
            } catch (IOException e) {
                throw failure("lock", e);
            }
            tryWriteRecord(ALL_FILES);
        }
    }

    /** Pins these files and no others. A reader that cannot write its record pins all files instead. */
    public synchronized void pin(Set<String> files) {
        try {
            if (files.isEmpty()) {
                tryWriteRecord("");
                release(pinning);
                pinning = null;
            } else {
                if (reading == null) {
                    pinAll();
                }
                if (!tryPinList(files)) {
                    return;
                }
            }
            release(reading);
            reading = null;
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    /** The files that live readers have pinned, or empty if one of them has pinned all files. For the writer. */
    public synchronized Optional<Set<String>> pinnedFiles() {
        try (FileLock noReader = tryLock(FIRST_READER_BYTE, READER_BYTES, false)) {
            if (noReader == null) {
                return Optional.empty();
            }
            Set<String> files = new HashSet<>();
            SortedSet<Long> listed = new TreeSet<>();
            for (Path record : OwnerRecord.list(folder, READER)) {
                Optional<PinList> list = lockedList(record);
                if (list.isPresent()) {
                    listed.add(list.get().checksum());
                } else if (!OwnerRecord.isEmpty(record) && OwnerRecord.isHeld(record)) {
                    list = PinList.read(record);
                    if (list.isEmpty()) {
                        return Optional.empty();
                    }
                }
                list.ifPresent(pins -> pins.files().forEach(files::add));
            }
            return isAnyPinByteLockedBut(listed) ? Optional.empty() : Optional.of(files);
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    @Override
    public synchronized void close() {
        FileChannel open = channel;
        OwnerRecord record = readerRecord;
        try (open;
                record) {
            stopWriting();
        } catch (IOException e) {
            throw failure("close", e);
        }
    }

    private void open() throws IOException {
        if (writable) {
            channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        } else if (Files.exists(file)) {
            channel = FileChannel.open(file);
        }
        fileKey = OwnerRecord.fileKey(file);
    }

    /** If the lock file was deleted or replaced, switches to the file that other processes will open. */
    private void followFile() throws IOException {
        if (!Objects.equals(fileKey, OwnerRecord.fileKey(file))) {
            FileChannel old = requireNonNull(channel);
            open();
            old.close();
            if (reading != null || pinning != null) {
                lockForReading();
            }
        }
    }

    private void lockForReading() throws IOException {
        reading = tryLock(FIRST_READER_BYTE, 1, true);
        for (long tries = 1; reading == null; tries++) {
            LockSupport.parkNanos(RETRY_NANOS);
            reading = tryLock(FIRST_READER_BYTE + tries % READER_BYTES, 1, true);
        }
    }

    private boolean tryPinList(Set<String> files) throws IOException {
        OwnerRecord record = readerRecord;
        if (record == null) {
            return false;
        }
        PinList list = PinList.of(record.path(), files);
        release(pinning);
        pinning = tryWriteRecord(list.text()) ? tryLock(FIRST_PIN_BYTE + list.checksum(), 1, true) : null;
        return pinning != null;
    }

    /** A record's list, if some process holds the list's pin byte. */
    private Optional<PinList> lockedList(Path record) throws IOException {
        Optional<PinList> list = PinList.read(record);
        return list.isPresent() && isLocked(FIRST_PIN_BYTE + list.get().checksum(), 1) ? list : Optional.empty();
    }

    private boolean isAnyPinByteLockedBut(SortedSet<Long> checksums) throws IOException {
        long start = 0;
        for (long checksum : checksums) {
            if (isLocked(FIRST_PIN_BYTE + start, checksum - start)) {
                return true;
            }
            start = checksum + 1;
        }
        return isLocked(FIRST_PIN_BYTE + start, PIN_BYTES - start);
    }

    private boolean isLocked(long position, long bytes) throws IOException {
        if (bytes == 0) {
            return false;
        }
        try (FileLock probe = tryLock(position, bytes, false)) {
            return probe == null;
        }
    }

    /** Returns false in a folder that is full or read-only, which must still be readable under the system's lock alone. */
    private boolean tryWriteRecord(String contents) {
        try {
            if (writable && contents.equals(ALL_FILES) && (readerRecord == null || !readerRecord.exists())) {
                replaceReaderRecord();
            }
            if (readerRecord != null) {
                readerRecord.write(contents);
            }
            return readerRecord != null;
        } catch (IOException fullOrReadOnly) {
            return false;
        }
    }

    /** Also removes the records of dead readers. */
    private void replaceReaderRecord() throws IOException {
        if (readerRecord != null) {
            readerRecord.close();
        }
        OwnerRecord own = new OwnerRecord(folder, READER);
        readerRecord = own;
        for (Path record : OwnerRecord.list(folder, READER)) {
            if (!own.path().equals(record)
                    && !OwnerRecord.isHeld(record)
                    && lockedList(record).isEmpty()) {
                record.toFile().delete();
            }
        }
    }

    /** Null if the range is locked. Unlike a blocking lock, this does not close the channel when the thread is interrupted. */
    private @Nullable FileLock tryLock(long position, long bytes, boolean shared) throws IOException {
        try {
            return requireNonNull(channel).tryLock(position, bytes, shared);
        } catch (OverlappingFileLockException heldElsewhereInThisJvm) {
            return null;
        }
    }

    private static void release(@Nullable FileLock lock) throws IOException {
        if (lock != null && lock.isValid()) {
            lock.release();
        }
    }

    private TenonException failure(String action, IOException cause) {
        return LocalFileStore.failure(action, file.toString(), cause);
    }
}
