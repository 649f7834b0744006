package dev.tenon.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** Detects whether the standard streams are terminals. That loads a native library, so it is done only on demand. */
enum Terminals {
    SYSTEM,
    /** For streams that are not the process's own. */
    NONE;

    boolean hasInput() {
        return isTerminal(SystemStream.Input);
    }

    boolean hasErrors() {
        return isTerminal(SystemStream.Error);
    }

    /** Whether results go where they cannot meet a progress bar; a pipe may well end on the screen. */
    boolean outputIsFile() {
        return this == SYSTEM && Files.isRegularFile(Path.of("/dev/stdout"));
    }

    private boolean isTerminal(SystemStream stream) {
        try {
            return this == SYSTEM && TerminalProvider.load("jni").isSystemStream(stream);
        } catch (IOException | LinkageError noNativeLibrary) {
            return false;
        }
    }
}
