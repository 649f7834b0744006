package dev.tenon.io;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hidden file whose name says which process uses a folder, like PostgreSQL's {@code postmaster.pid}:
 *
 * <pre>.tenon-ROLE-PID-START-FOLDER-RANDOM</pre>
 *
 * Unlike a POSIX lock, it is not lost when the process opens and closes the file a second time. It counts only while
 * that process lives, and only in the folder where it was made, so neither a kill nor a copy leaves one that blocks.
 * A process on another machine or in another container cannot be seen, and counts as dead.
 */
final class OwnerRecord implements AutoCloseable {
    private static final Pattern NAME =
            Pattern.compile("\\.tenon-(\\w+)-(\\d{1,18})-(\\d{1,18})-(\\p{XDigit}{8})-\\p{XDigit}{16}");

    /** Linux derives a process's start time from the boot time, which shifts when the clock is adjusted. */
    private static final long START_TOLERANCE_MILLIS = 2_000;

    private static final long PID = ProcessHandle.current().pid();
    private static final long START = startOf(ProcessHandle.current().info());

    private final File path;

    /** Not a channel, which an interrupt would close. */
    private final RandomAccessFile file;

    OwnerRecord(Path folder, String role) throws IOException {
        String random = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        path = folder.resolve(".tenon-" + role + "-" + PID + "-" + START + "-" + identity(folder) + "-" + random)
                .toFile();
        file = new RandomAccessFile(path, "rw");
    }

    /** The records of one role in a folder, held or not. */
    static List<Path> list(Path folder, String role) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> {
                        Matcher name = NAME.matcher(entry.getFileName().toString());
                        return name.matches() && name.group(1).equals(role);
                    })
                    .toList();
        }
    }

    static boolean isAnyHeld(Path folder, String role) throws IOException {
        return list(folder, role).stream().anyMatch(OwnerRecord::isHeld);
    }

    /** Whether the process that made a record still holds it. */
    static boolean isHeld(Path record) {
        Matcher name = NAME.matcher(record.getFileName().toString());
        if (!name.matches() || !name.group(4).equals(identity(Objects.requireNonNull(record.getParent())))) {
            return false;
        }
        long pid = Long.parseLong(name.group(2));
        // A process that was killed, but that its parent has not yet reaped, has no command line.
        Optional<ProcessHandle.Info> owner = ProcessHandle.of(pid)
                .map(ProcessHandle::info)
                .filter(process -> process.commandLine().isPresent()
                        && Math.abs(startOf(process) - Long.parseLong(name.group(3))) <= START_TOLERANCE_MILLIS);
        if (owner.isEmpty()) {
            return false;
        }
        // A record that came back with a restored backup is not among its maker's open files, where those can be seen.
        // Where they cannot, this process needs no record of itself: the JVM remembers its own locks.
        File[] descriptors = new File("/proc/" + pid + "/fd").listFiles();
        Object key = fileKey(record);
        return descriptors == null
                ? pid != PID
                : key != null && Stream.of(descriptors).anyMatch(open -> key.equals(fileKey(open.toPath())));
    }

    /** The file's identity, such as its inode; null if it is gone or the file system has none. */
    static @Nullable Object fileKey(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (IOException gone) {
            return null;
        }
    }

    boolean exists() {
        return path.exists();
    }

    Path path() {
        return path.toPath();
    }

    /**
     * Overwrites the start of the record. It is changed in place, since a file that came and went would break a copy of the folder,
     * and never truncated, which costs far more than a write.
     */
    void write(String contents) throws IOException {
        file.seek(0);
        file.write(contents.getBytes(StandardCharsets.UTF_8));
    }

    /** A record that cannot be deleted is harmless, since it is no longer held. */
    @Override
    public void close() throws IOException {
        file.close();
        path.delete();
    }

    private static String identity(Path folder) {
        return HexFormat.of().toHexDigits(Objects.hashCode(fileKey(folder)));
    }

    private static long startOf(ProcessHandle.Info process) {
        return process.startInstant().map(Instant::toEpochMilli).orElse(0L);
    }
}
