package dev.tenon.io;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file, folder or link with the size and version that it had when it was found. Two references are equal only while
 * the file is unchanged, so a reference is a safe cache key.
 *
 * @param version null if the file is {@link #immutable}
 */
public record FileRef(
        FileStore store,
        String path,
        Kind kind,
        long size,
        @Nullable FileVersion version) implements Serializable {
    private static final int OBJECT_BYTES = 160;

    public enum Kind {
        FILE,
        FOLDER,
        /** A symbolic link. Only {@link FileStore#list} reports one; {@link FileStore#find} follows it. */
        LINK
    }

    /** An estimate of its heap size, with its path and version. */
    public long retainedBytes() {
        return OBJECT_BYTES + (long) path.length();
    }

    public boolean isFolder() {
        return kind == Kind.FOLDER;
    }

    /** The last part of the path. */
    public String name() {
        return FilePaths.name(path);
    }

    /** The same file under another store and path. */
    public FileRef in(FileStore other, String otherPath) {
        return new FileRef(other, otherPath, kind, size, version);
    }

    /**
     * For a file that is never rewritten, and whose reader verifies checksums. Its version is not checked, so a backup
     * that links to it or a change of its permissions does not make it unreadable.
     */
    public FileRef immutable() {
        return new FileRef(store, path, kind, size, null);
    }

    /** Opens the file. Each read gives bytes of this version, or fails with {@link #changed}. */
    public InputFile open() {
        InputFile input = store.open(path);
        if (version == null) {
            return input;
        }
        try {
            if (store.find(path).filter(this::equals).isEmpty()) {
                throw changed(path);
            }
        } catch (TenonException changed) {
            input.close();
            throw changed;
        }
        return store.overwritesInPlace(path) ? new CheckedInput(this, input) : input;
    }

    /** The first {@code length} bytes, or all of a shorter file. */
    public byte[] readPrefix(int length) {
        byte[] prefix = new byte[(int) Math.min(length, size)];
        try (InputFile input = open()) {
            input.read(0, prefix, 0, prefix.length);
        }
        return prefix;
    }

    /** Returns once any further write is sure to change the version. Call it before reading what will be cached. */
    public void awaitStableVersion() {
        if (version != null) {
            version.awaitNextTick();
        }
    }

    /** The error for a file whose bytes are not what they were when the statement was planned. */
    public static TenonException changed(String path) {
        return new TenonException(
                ErrorCode.INPUT_OUTPUT,
                "File \"" + path + "\" changed while it was being read; run the statement again");
    }

    /** A write sets the file's times before its bytes, so a check after each read sees any write that the read saw. */
    private record CheckedInput(FileRef file, InputFile input) implements InputFile {
        @Override
        public void read(long position, byte[] target, int offset, int length) {
            input.read(position, target, offset, length);
            if (!file.store.isCurrent(file)) {
                throw changed(file.path);
            }
        }

        @Override
        public void close() {
            input.close();
        }
    }
}
