package dev.tenon.format;

import dev.tenon.format.common.FormatOptions;
import dev.tenon.function.Environment;
import dev.tenon.io.FileRef;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import java.util.List;

/**
 * The files of one table, and how to read them.
 *
 * @param files at least one
 * @param declaredTypes the {@code columns} or {@code types} option, in the order written
 * @param memory for buffers that are needed only until the files have been opened
 */
public record ReadRequest(
        List<FileRef> files,
        FormatOptions options,
        List<Field> declaredTypes,
        Environment environment,
        MemoryCache cache,
        Reservation memory) {}
