package dev.tenon.format;

import dev.tenon.function.Environment;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.type.Field;
import java.util.List;
import java.util.Map;

/**
 * One file that COPY writes.
 *
 * @param format one of the {@link FileFormat#copyFormats}
 * @param options those that are left for the format, which refuses any that it does not know
 */
public record WriteRequest(
        FileStore store,
        String path,
        String format,
        Map<String, String> options,
        List<Field> fields,
        Environment environment,
        MemoryAccount memory) {}
