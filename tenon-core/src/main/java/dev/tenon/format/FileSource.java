package dev.tenon.format;

import dev.tenon.format.common.SampledSource;
import dev.tenon.io.FileRef;
import dev.tenon.memory.MemoryCache;

/** One file as a table. It holds the schema and a small description of each split, and no data. */
public abstract class FileSource extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final FileRef file;

    protected FileSource(FileRef file, MemoryCache cache) {
        super(cache);
        this.file = file;
    }

    public final FileRef file() {
        return file;
    }

    @Override
    public final String name() {
        return file.path();
    }
}
