package dev.tenon.io;

import dev.tenon.error.TenonException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A place that holds files, such as the local disk. Paths are text with {@code /} between their parts. Every failure is
 * a {@link TenonException} that names the path.
 */
public interface FileStore extends Serializable {
    /** The file or folder at the path, if there is one. */
    Optional<FileRef> find(String path);

    /** What a folder holds, ordered by name. The empty path is the working folder. */
    List<FileRef> list(String folder);

    InputFile open(String path);

    /** Starts a file that will replace whatever the path holds. */
    OutputFile create(String path);

    /** All of a small file, as it was at one moment even if it is being replaced; nothing if there is none. */
    Optional<byte[]> readAll(String path);

    /** Makes a folder, and those above it, unless it exists. */
    void createFolder(String path);

    /** Returns once a crash can no longer undo the names that files of the folder have been given. */
    void sync(String folder);

    /** Gives a file another path at a stroke. Nothing has that path yet, and its folder exists. */
    void move(String from, String to);

    /** Removes a file or an empty folder, if it exists. */
    void delete(String path);

    /** Whether a path may start with a scheme, as {@code hdfs://}. */
    default boolean takesUrls() {
        return false;
    }
}
