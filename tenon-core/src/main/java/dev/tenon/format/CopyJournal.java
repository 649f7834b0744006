package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.FolderMarkers.Marker;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.OutputFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rollback journal of a partitioned COPY: the renames by which it replaces files under {@code root}. It is on disk
 * from before the first rename until after the last, and removing it commits them. While it exists, readers refuse the
 * folder.
 *
 * <p>Old file {@code i} moves to {@code staging/old-i}, and then {@code staging/new-j} moves to new file {@code j}. So what
 * the staging folder holds tells which renames have happened, and a rollback that is interrupted can be run again.
 *
 * @param staging the name of a hidden folder in the root
 * @param oldFiles relative to the root, as {@code newFiles} are
 */
record CopyJournal(FileStore store, String root, String staging, List<String> oldFiles, List<String> newFiles) {
    static final String STAGING_PREFIX = ".tenon-copy-";
    static final Pattern STAGING_NAME = Pattern.compile(Pattern.quote(STAGING_PREFIX) + "[0-9a-f-]{36}");

    private static final Marker JOURNAL = new Marker(".tenon-journal");

    /** No path contains this character. An empty entry separates the old files from the new. */
    private static final String SEPARATOR = "\0";

    /** Refuses a folder while it, or one above it, has a journal. */
    static void requireNone(FolderMarkers markers, String canonicalFolder) {
        markers.nearest(canonicalFolder, JOURNAL).ifPresent(root -> {
            throw unfinished(root);
        });
    }

    /** Refuses a folder, as listed, that has a journal. */
    static void requireNone(String folder, List<FileRef> entries) {
        if (entries.stream().anyMatch(entry -> entry.name().equals(JOURNAL.name()))) {
            throw unfinished(folder);
        }
    }

    static boolean existsIn(FileStore store, String root) {
        return store.exists(FilePaths.child(root, JOURNAL.name()));
    }

    static Optional<CopyJournal> read(FileStore store, String root) {
        String path = FilePaths.child(root, JOURNAL.name());
        return store.readAll(path).map(bytes -> {
            List<String> entries = List.of(new String(bytes, StandardCharsets.UTF_8).split(SEPARATOR, -1));
            int gap = entries.indexOf("");
            if (gap < 1 || !STAGING_NAME.matcher(entries.get(0)).matches()) {
                throw damaged(path);
            }
            CopyJournal journal = new CopyJournal(
                    store, root, entries.get(0), entries.subList(1, gap), entries.subList(gap + 1, entries.size()));
            if (!store.exists(journal.path(journal.staging)) || !journal.staysInRoot()) {
                throw damaged(path);
            }
            return journal;
        });
    }

    /** The name in the staging folder of a new file. */
    static String stagedName(int index) {
        return "new-" + index;
    }

    void write() {
        List<String> entries = new ArrayList<>(List.of(staging));
        entries.addAll(oldFiles);
        entries.add("");
        entries.addAll(newFiles);
        byte[] bytes = String.join(SEPARATOR, entries).getBytes(StandardCharsets.UTF_8);
        try (OutputFile file = store.create(path(JOURNAL.name()))) {
            file.write(bytes, 0, bytes.length);
            file.commit();
        }
        store.sync(root);
    }

    /** Makes the renames, once the journal is written, and commits them. */
    void apply() {
        newFiles.forEach(file -> store.createFolder(FilePaths.parent(path(file))));
        for (int index = 0; index < oldFiles.size(); index++) {
            store.move(path(oldFiles.get(index)), staged(backupName(index)));
        }
        for (int index = 0; index < newFiles.size(); index++) {
            // Where case is ignored, k=a and k=A are one folder, and the second file would replace the first.
            if (store.exists(path(newFiles.get(index)))) {
                throw PartitionFolders.collision(FilePaths.parent(path(newFiles.get(index))));
            }
            store.move(staged(stagedName(index)), path(newFiles.get(index)));
        }
        syncAndRemove();
    }

    /** Undoes the renames that have happened. */
    void rollBack() {
        Set<String> held = store.list(path(staging)).stream().map(FileRef::name).collect(Collectors.toSet());
        for (int index = 0; index < newFiles.size(); index++) {
            if (!held.contains(stagedName(index)) && store.exists(path(newFiles.get(index)))) {
                store.move(path(newFiles.get(index)), staged(stagedName(index)));
            }
        }
        for (int index = 0; index < oldFiles.size(); index++) {
            if (held.contains(backupName(index))) {
                store.createFolder(FilePaths.parent(path(oldFiles.get(index))));
                store.move(staged(backupName(index)), path(oldFiles.get(index)));
            }
        }
        syncAndRemove();
    }

    /** Removes the folders that the renames, or their rollback, have left empty. */
    void removeEmptyFolders() {
        folders().stream()
                .sorted(Comparator.reverseOrder())
                .map(this::path)
                .filter(folder -> store.exists(folder) && store.list(folder).isEmpty())
                .forEach(store::delete);
    }

    private void syncAndRemove() {
        Stream.concat(folders().stream(), Stream.of(staging))
                .map(this::path)
                .filter(store::exists)
                .forEach(store::sync);
        store.delete(path(JOURNAL.name()));
        store.sync(root);
    }

    /** The folders of the old and new files with their ancestors, excluding the root. */
    private List<String> folders() {
        return Stream.concat(oldFiles.stream(), newFiles.stream())
                .flatMap(file -> FilePaths.upFrom(FilePaths.parent(file)).stream())
                .filter(folder -> !folder.isEmpty())
                .distinct()
                .toList();
    }

    /**
     * Whether all its paths stay under the root. A journal on disk is untrusted, and links may have been made since it
     * was written.
     */
    private boolean staysInRoot() {
        String canonicalRoot = store.canonicalPath(root);
        return Stream.concat(oldFiles.stream(), newFiles.stream())
                        .allMatch(
                                file -> String.join("/", FilePaths.names(file)).equals(file))
                && Stream.concat(folders().stream(), Stream.of(staging))
                        .filter(folder -> store.exists(path(folder)))
                        .allMatch(folder ->
                                store.canonicalPath(path(folder)).equals(FilePaths.child(canonicalRoot, folder)));
    }

    private static String backupName(int index) {
        return "old-" + index;
    }

    private String path(String relative) {
        return FilePaths.child(root, relative);
    }

    private String staged(String name) {
        return path(staging + "/" + name);
    }

    private static TenonException unfinished(String root) {
        return new TenonException(
                ErrorCode.LOCKED,
                "A COPY to \"%s\" is replacing its files, or was interrupted at that; try again, or run a COPY with PARTITION_BY to that folder, even of no rows, which first restores the old files"
                        .formatted(root));
    }

    private static TenonException damaged(String path) {
        return new TenonException(
                ErrorCode.DAMAGED_FILE,
                "The journal \"%s\" of an interrupted COPY does not fit its folder; remove it, and write all partitions again"
                        .formatted(path));
    }
}
