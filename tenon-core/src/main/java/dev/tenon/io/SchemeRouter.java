package dev.tenon.io;

import dev.tenon.error.TenonException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/**
 * Routes each path to a store by its scheme: a URL to the registered {@link UrlStore} of its scheme, and any other path to
 * {@code fallback}. A URL that no store takes is refused. The {@link FileRef}s that it returns point at the chosen store.
 *
 * <p>A confined session uses {@link ConfinedFileStore} in place of a router, and so reaches none of these stores.
 */
public record SchemeRouter(FileStore fallback) implements FileStore {
    /** Initialized at the first URL. */
    private static final class Registered {
        static final Map<String, FileStore> BY_SCHEME =
                ServiceLoader.load(UrlStore.class, UrlStore.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .collect(Collectors.toMap(UrlStore::scheme, store -> store, (first, later) -> first));
    }

    @Override
    public Optional<FileRef> find(String path) {
        return reading(path).find(path);
    }

    @Override
    public boolean exists(String path) {
        return route(path).filter(store -> store.exists(path)).isPresent();
    }

    @Override
    public Optional<FileRef> drain(String path) {
        return reading(path).drain(path);
    }

    @Override
    public String canonicalPath(String path) {
        return reading(path).canonicalPath(path);
    }

    @Override
    public List<FileRef> list(String folder) {
        return reading(folder).list(folder);
    }

    @Override
    public InputFile open(String path) {
        return reading(path).open(path);
    }

    @Override
    public OutputFile create(String path) {
        return writing(path).create(path);
    }

    @Override
    public Optional<byte[]> readAll(String path) {
        return reading(path).readAll(path);
    }

    @Override
    public void createFolder(String path) {
        writing(path).createFolder(path);
    }

    @Override
    public void sync(String folder) {
        writing(folder).sync(folder);
    }

    @Override
    public void move(String from, String to) {
        writing(from).move(from, to);
    }

    @Override
    public void delete(String path) {
        writing(path).delete(path);
    }

    @Override
    public Optional<Lock> tryLock(String path) {
        return writing(path).tryLock(path);
    }

    @Override
    public FileStore forMarkersIn(String canonicalFolder) {
        return reading(canonicalFolder).forMarkersIn(canonicalFolder);
    }

    private Optional<FileStore> route(String path) {
        if (!FilePaths.isUrl(path)) {
            return Optional.of(fallback);
        }
        String scheme = path.substring(0, path.indexOf(':')).toLowerCase(Locale.ROOT);
        return Optional.ofNullable(Registered.BY_SCHEME.get(scheme))
                .or(() -> Optional.of(fallback).filter(FileStore::takesUrls));
    }

    private FileStore reading(String path) {
        return route(path).orElseThrow(() -> unsupported("Reading from", path));
    }

    private FileStore writing(String path) {
        return route(path).orElseThrow(() -> unsupported("Writing to", path));
    }

    private static TenonException unsupported(String action, String path) {
        return TenonException.unsupported(action + " a URL, such as \"" + path + "\", without a cluster");
    }
}
