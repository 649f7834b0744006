package dev.tenon.io;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.Serializable;
import java.util.Optional;

/**
 * A file or folder as it was when it was found. Two references are equal only while the file stays the same, so what
 * was learned from a file can be cached by its reference.
 *
 * @param version changes when the file is written or replaced
 */
public record FileRef(FileStore store, String path, boolean isFolder, long size, long version) implements Serializable {
    /** The last part of the path. */
    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Opens the file, unless it has changed since it was found: offsets into the old one would read nonsense. */
    public InputFile open() {
        InputFile input = store.open(path);
        if (!store.find(path).equals(Optional.of(this))) {
            input.close();
            throw changed(path);
        }
        return input;
    }

    /** The error for a file whose bytes are not what they were when the statement was planned. */
    public static TenonException changed(String path) {
        return new TenonException(
                ErrorCode.INPUT_OUTPUT,
                "File \"" + path + "\" changed while it was being read; run the statement again");
    }
}
