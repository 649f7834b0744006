package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileFinder;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Expands the paths of a scan to data files. The result has all or none of the files of any concurrent COPY. */
final class FileListing {
    private static final int MAX_PASSES = 6;

    /** An entry is held in its folder's listing, as a found file, and in the result of the pass before. */
    private static final int COPIES_PER_ENTRY = 3;

    private FileListing() {}

    /**
     * Returns at least one file. Listing many folders takes time, in which a whole COPY may commit, so it is repeated
     * until two passes {@link #agree}.
     */
    static List<FileRef> of(FileStore store, List<String> paths, MemoryAccount account) {
        Reservation memory = account.reserve("listing \"" + String.join(", ", paths) + "\"");
        List<FileRef> previous = pass(store, paths, memory);
        if (paths.equals(List.of(previous.get(0).path()))) {
            return previous;
        }
        for (int pass = 1; pass < MAX_PASSES; pass++) {
            List<FileRef> files = pass(store, paths, memory);
            if (agree(previous, files)) {
                return files;
            }
            previous = files;
        }
        throw new TenonException(
                ErrorCode.INPUT_OUTPUT,
                "The files of \"%s\" changed while they were being listed; run the statement again"
                        .formatted(String.join(", ", paths)));
    }

    /**
     * Whether no COPY removed or wrote a file between two passes. Files that other programs add or append to are
     * ignored, since in a folder of logs that never stops.
     */
    private static boolean agree(List<FileRef> earlier, List<FileRef> later) {
        Set<String> paths = later.stream().map(FileRef::path).collect(Collectors.toSet());
        return earlier.stream().map(FileRef::path).allMatch(paths::contains)
                && namedAsByCopy(earlier).equals(namedAsByCopy(later));
    }

    private static List<FileRef> namedAsByCopy(List<FileRef> files) {
        return files.stream()
                .filter(file -> file.name().startsWith(FileWriters.PARTITION_FILE + "."))
                .toList();
    }

    /** The reservation grows with each folder listed. It replaces that of the pass before, of which only the result is left. */
    private static List<FileRef> pass(FileStore store, List<String> paths, Reservation memory) {
        memory.resize(0);
        FileFinder finder = new FileFinder(
                store,
                entries -> memory.grow(COPIES_PER_ENTRY
                        * entries.stream().mapToLong(FileRef::retainedBytes).sum()));
        List<String> unmatched =
                paths.stream().filter(path -> !finder.add(path)).toList();
        FolderMarkers markers = new FolderMarkers(store, finder.listings());
        // A partition has no file between the moves of its old and its new one, so folders without files count too.
        finder.listings().keySet().forEach(folder -> CopyJournal.requireNone(markers, folder));
        if (!unmatched.isEmpty()) {
            throw finder.notFound(unmatched.get(0));
        }
        List<FileFinder.Found> found = finder.files();
        found.stream()
                .map(file -> FilePaths.parent(file.canonicalPath()))
                .distinct()
                .forEach(folder -> CopyJournal.requireNone(markers, folder));
        found.forEach(file -> TableFormat.requireNone(markers, file.canonicalPath()));
        List<FileRef> committed = new StreamingSinks(store, markers).committed(found);
        List<FileRef> filled =
                committed.stream().filter(file -> file.size() > 0).toList();
        // With nothing else to read, the format's own error says that the file is empty.
        return filled.isEmpty() ? committed : filled;
    }
}
