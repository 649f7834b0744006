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
}
