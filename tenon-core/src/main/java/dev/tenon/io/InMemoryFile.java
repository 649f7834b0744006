package dev.tenon.io;

import java.util.List;
import java.util.Optional;

/** A read-only store of one file that is held in memory, for sending a local file to a cluster's task. */
public record InMemoryFile(String path, byte[] bytes) implements FileStore, InputFile {
    @Override
    public Optional<FileRef> find(String wanted) {
        return readAll(wanted).map(found -> new FileRef(this, path, FileRef.Kind.FILE, found.length, null));
    }

    @Override
    public String canonicalPath(String wanted) {
        return wanted;
    }

    @Override
    public Optional<byte[]> readAll(String wanted) {
        return wanted.equals(path) ? Optional.of(bytes) : Optional.empty();
    }

    @Override
    public InputFile open(String wanted) {
        return this;
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) {
        System.arraycopy(bytes, Math.toIntExact(position), target, offset, length);
    }

    @Override
    public void close() {
        // It holds nothing open.
    }

    @Override
    public List<FileRef> list(String folder) {
        throw readOnly();
    }

    @Override
    public OutputFile create(String other) {
        throw readOnly();
    }

    @Override
    public void createFolder(String folder) {
        throw readOnly();
    }

    @Override
    public void sync(String folder) {
        throw readOnly();
    }

    @Override
    public void move(String from, String to) {
        throw readOnly();
    }

    @Override
    public void delete(String other) {
        throw readOnly();
    }

    @Override
    public Optional<Lock> tryLock(String other) {
        throw readOnly();
    }

    private UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException("A copy of " + path + " can only be read");
    }
}
