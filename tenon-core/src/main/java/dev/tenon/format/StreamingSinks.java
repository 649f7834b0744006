package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.FolderMarkers.Marker;
import dev.tenon.io.FileFinder;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Filters the output folders of Spark streaming queries by their commit log. Such a folder also holds the files of
 * failed and unfinished batches. The log has a file {@code 7} for each batch, and periodically a {@code 9.compact} for
 * all batches so far.
 */
final class StreamingSinks {
    static final Marker LOG = new Marker("_spark_metadata");

    private static final Pattern BATCH = Pattern.compile("\\d{1,18}(\\.compact)?");

    /** Files are matched by name alone: the folder may have been moved, and each name contains a UUID. */
    private static final Pattern FILE_NAME = Pattern.compile("\"path\"\\s*:\\s*\"(?:[^\"]*/)?([^\"/]+)\"");

    private final FileStore store;
    private final FolderMarkers markers;
    private final Map<String, Set<String>> namesByLog = new HashMap<>();

    StreamingSinks(FileStore store, FolderMarkers markers) {
        this.store = store;
        this.markers = markers;
    }

    /** The files that are in no such folder, or in its log; at least one. */
    List<FileRef> committed(List<FileFinder.Found> found) {
        List<FileRef> files = found.stream()
                .filter(file -> isCommitted(file.canonicalPath()))
                .map(FileFinder.Found::file)
                .toList();
        if (files.isEmpty()) {
            throw new TenonException(
                    ErrorCode.FILE_NOT_FOUND,
                    "\"%s\" is in the folder of a Spark streaming query, whose %s does not list it as committed"
                            .formatted(found.get(0).file().path(), LOG.name()));
        }
        return files;
    }

    private boolean isCommitted(String path) {
        String folder = FilePaths.parent(path);
        return markers.nearest(folder, LOG)
                .map(sink -> FilePaths.child(sink, LOG.name()))
                .map(log -> log.equals(folder)
                        || namesByLog.computeIfAbsent(log, this::names).contains(FilePaths.name(path)))
                .orElse(true);
    }

    private Set<String> names(String log) {
        FileStore source = store.forMarkersIn(FilePaths.parent(log));
        List<FileRef> batches = source.list(log).stream()
                .filter(file -> BATCH.matcher(file.name()).matches())
                .toList();
        long first = batches.stream()
                .filter(file -> file.name().endsWith(".compact"))
                .mapToLong(StreamingSinks::number)
                .max()
                .orElse(0);
        return batches.stream()
                .filter(file -> number(file) >= first)
                .map(file -> source.readAll(file.path()).orElseThrow(() -> FileRef.changed(file.path())))
                .flatMap(bytes -> FILE_NAME
                        .matcher(new String(bytes, StandardCharsets.UTF_8))
                        .results())
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
    }

    private static long number(FileRef batch) {
        return Long.parseLong(batch.name().replace(".compact", ""));
    }
}
