package dev.tenon.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Prints one result, row by row. After an error {@link #finish} is not called, so the output does not look complete.
 */
interface RowPrinter {
    /** Takes values as {@code CAST(x AS VARCHAR)} gives them, and may keep the array. */
    void print(@Nullable String[] row) throws IOException;

    default void finish() throws IOException {}
}
