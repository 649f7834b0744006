package dev.tenon.io;

import java.io.IOException;

/** Makes the files that rows are spilled to. */
public interface TemporaryFiles {
    TemporaryFile create() throws IOException;

    /** Where the files are created, for error messages. */
    String location();
}
