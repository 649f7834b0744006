package dev.tenon.spark;

import dev.tenon.io.OutputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * A file that is written under a hidden name and renamed on commit. Only HDFS renames over an existing file; elsewhere
 * the old file is moved aside until the new one is in place.
 */
final class HadoopOutputFile implements OutputFile {
    private final String path;
    private final FileSystem system;
    private final Path target;
    private final Path unfinished;
    private final OutputStream stream;

    HadoopOutputFile(String path, FileSystem system, Path target) throws IOException {
        if (path.endsWith("/")
                || (system.exists(target) && system.getFileStatus(target).isDirectory())) {
            throw new IOException("it is a folder");
        }
        this.path = path;
        this.system = system;
        this.target = target;
        this.unfinished = hiddenSibling();
        this.stream = system.create(unfinished, false);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            stream.write(bytes, offset, length);
        } catch (IOException failure) {
            throw HadoopFileStore.failure("write", path, failure);
        }
    }

    @Override
    public void commit() {
        try {
            stream.close();
            if (system instanceof DistributedFileSystem hdfs) {
                hdfs.rename(unfinished, target, Options.Rename.OVERWRITE);
                return;
            }
            Path old = hiddenSibling();
            boolean replaces = system.exists(target) && system.rename(target, old);
            if (!system.rename(unfinished, target)) {
                boolean asBefore = !replaces || system.rename(old, target);
                throw new IOException(
                        "the file system refused to rename it" + (asBefore ? "" : "; the old file is " + old));
            }
            system.delete(old, false);
        } catch (IOException failure) {
            throw HadoopFileStore.failure("write", path, failure);
        }
    }

    @Override
    public void close() {
        try {
            stream.close();
            system.delete(unfinished, false);
        } catch (IOException failure) {
            throw HadoopFileStore.failure("write", path, failure);
        }
    }

    private Path hiddenSibling() {
        return new Path(target.getParent(), ".tenon-" + UUID.randomUUID() + ".tmp");
    }
}
