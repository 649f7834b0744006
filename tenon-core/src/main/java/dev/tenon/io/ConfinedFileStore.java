package dev.tenon.io;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Restricts file access to some local folders. Each step of a path is resolved through links, and must end inside an
 * allowed folder or at an ancestor of one; so neither a link nor {@code ..} reaches or reveals anything else. In the
 * ancestors, only {@linkplain #forMarkersIn markers} are visible. Every URL is refused, whichever store would take it.
 *
 * @param folders the allowed folders, as real paths
 * @param barred real paths that are refused even inside those
 */
public record ConfinedFileStore(List<String> folders, List<String> barred) implements FileStore {
    private static final FileStore DISK = new LocalFileStore();

    /** A glob is matched from its root, so the ancestors of the allowed folders can be found too. */
    @Override
    public Optional<FileRef> find(String path) {
        follow(path);
        return DISK.find(path).map(this::own);
    }

    @Override
    public boolean exists(String path) {
        follow(path);
        return DISK.exists(path);
    }

    @Override
    public String canonicalPath(String path) {
        follow(path);
        return DISK.canonicalPath(path);
    }

    @Override
    public List<FileRef> list(String folder) {
        return DISK.list(within(folder)).stream().map(this::own).toList();
    }

    @Override
    public InputFile open(String path) {
        return DISK.open(within(path));
    }

    @Override
    public OutputFile create(String path) {
        return DISK.create(within(path));
    }

    @Override
    public Optional<byte[]> readAll(String path) {
        return DISK.readAll(within(path));
    }

    @Override
    public void createFolder(String path) {
        DISK.createFolder(within(path));
    }

    @Override
    public void sync(String folder) {
        DISK.sync(within(folder));
    }

    @Override
    public void move(String from, String to) {
        DISK.move(entryWithin(from), entryWithin(to));
    }

    @Override
    public void delete(String path) {
        DISK.delete(entryWithin(path));
    }

    @Override
    public Optional<Lock> tryLock(String path) {
        return DISK.tryLock(within(path));
    }

    @Override
    public FileStore forMarkersIn(String canonicalFolder) {
        Path folder = Path.of(canonicalFolder);
        boolean isAbove = folders.stream().noneMatch(folder::startsWith)
                && folders.stream().anyMatch(allowed -> Path.of(allowed).startsWith(folder));
        return isAbove ? DISK : this;
    }

    private FileRef own(FileRef file) {
        return file.in(this, file.path());
    }

    /** Moving or removing a link does nothing to what it leads to, so only its folder must be allowed. */
    private String entryWithin(String path) {
        within(
                Files.isSymbolicLink(LocalFileStore.resolve(path)) && !path.endsWith("/")
                        ? FilePaths.parent(path)
                        : path);
        return path;
    }

    private String within(String path) {
        if (folders.stream().noneMatch(follow(path)::startsWith)) {
            throw refusal(path);
        }
        return path;
    }

    private Path follow(String path) {
        if (FilePaths.isUrl(path)) {
            throw refusal(path);
        }
        Path whole = LocalFileStore.resolve(path);
        Path place = whole.isAbsolute() ? requireNonNull(whole.getRoot()) : Path.of(LocalFileStore.realPath(""));
        for (Path name : whole) {
            place = step(place, name, path);
        }
        return place;
    }

    private Path step(Path from, Path name, String path) {
        // Nothing in "from" is a link, so its parent is the real one.
        Path next = from.resolve(name).normalize();
        try {
            Path real = Files.isSymbolicLink(next) ? next.toRealPath() : next;
            if (barred.stream().noneMatch(real::startsWith)
                    && folders.stream()
                            .anyMatch(folder ->
                                    real.startsWith(folder) || Path.of(folder).startsWith(real))) {
                return real;
            }
        } catch (IOException dangling) {
            // A dangling link cannot be checked, so it is refused.
        }
        throw refusal(path);
    }

    private static TenonException refusal(String path) {
        return new TenonException(
                ErrorCode.NOT_ALLOWED,
                "\"" + path + "\" is outside the folders that this connection may use (allowed_folders)");
    }
}
