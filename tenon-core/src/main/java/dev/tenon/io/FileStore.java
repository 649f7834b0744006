package dev.tenon.io;

import dev.tenon.error.TenonException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A file system, such as the local disk or Hadoop's. Paths are text with {@code /} between their parts. Every failure
 * is a {@link TenonException} that names the path.
 */
public interface FileStore extends Serializable {
    /** The file or folder at the path, if there is one. Links are followed. */
    Optional<FileRef> find(String path);

    /** As {@link #find}, where a store can tell faster that there is nothing. */
    default boolean exists(String path) {
        return find(path).isPresent();
    }

    /** If the path is a pipe that this store may read, waits for its end and returns what came through it. */
    default Optional<FileRef> drain(String path) {
        return Optional.empty();
    }

    /** The absolute path, with links resolved, of a file or folder that exists. */
    String canonicalPath(String path);

    /** The entries of a folder, ordered by name. Links are not followed. The empty path is the working folder. */
    List<FileRef> list(String folder);

    InputFile open(String path);

    /** Starts a file that will atomically replace any file at the path. */
    OutputFile create(String path);

    /** The bytes of a small file, in one version even if it is being replaced; empty if it does not exist. */
    Optional<byte[]> readAll(String path);

    /** Makes a folder, and those above it, unless it exists. */
    void createFolder(String path);

    /** Makes the folder's entries durable, so that a crash cannot undo a rename in it. */
    void sync(String folder);

    /** Renames a file or link atomically. The target must not exist, and its folder must. */
    void move(String from, String to);

    /** Removes a file, a link or an empty folder, if it exists. */
    void delete(String path);

    /**
     * Takes the lock file at the path, unless another thread or process holds it. The file exists until the lock is
     * closed. On a local disk, the death of the process frees the lock too.
     */
    Optional<Lock> tryLock(String path);

    interface Lock extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * The store in which to look for a folder's markers, such as {@code _delta_log}. They govern all files beneath, even
     * for a store that may not read the folder itself.
     */
    default FileStore forMarkersIn(String canonicalFolder) {
        return this;
    }

    /** Whether a file that this store found still has the version that it had then. */
    default boolean isCurrent(FileRef file) {
        return find(file.path()).filter(file::equals).isPresent();
    }

    /** Whether the bytes of an open file can change under its reader. */
    default boolean overwritesInPlace(String path) {
        return true;
    }

    /** Whether it takes URLs of any scheme, as Hadoop does, and so can be a {@link SchemeRouter}'s fallback for them. */
    default boolean takesUrls() {
        return false;
    }
}
