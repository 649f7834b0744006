package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.cast.Casts;
import dev.tenon.io.FileFinder;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the old files of the partitions that a COPY writes. One partition may have several folders, since writers escape
 * names differently. No link is followed, so nothing outside the root is found. Paths are relative to the root.
 */
final class PartitionFolders {
    private final FileStore store;
    private final String root;
    private final String canonicalRoot;
    private final List<Field> keys;
    private final Map<String, List<FileRef>> listings = new HashMap<>();
    private final FolderMarkers markers;

    /** The partition folders in each folder. */
    private final Map<String, Map<TypedValue, List<FileRef>>> partitions = new HashMap<>();

    /** A folder's value in the type of its column, in which {@code 01} and {@code 1} may be equal. */
    private record TypedValue(String column, @Nullable Object value) {}

    PartitionFolders(FileStore store, String root, List<Field> keys) {
        this.store = store;
        this.root = root;
        this.canonicalRoot = store.canonicalPath(root);
        this.keys = keys;
        this.markers = new FolderMarkers(store, listings);
    }

    /** Refuses a file in a folder that another system manages, such as a Delta Lake table. */
    static void requirePlain(FolderMarkers markers, String canonicalPath) {
        TableFormat.requireNone(markers, canonicalPath);
        markers.nearest(FilePaths.parent(canonicalPath), StreamingSinks.LOG).ifPresent(sink -> {
            throw cannotWrite(sink, "it is the folder of a Spark streaming query; choose another");
        });
    }

    static TenonException collision(String folder) {
        return cannotWrite(
                folder,
                "another program writes there too, or the file system takes it for the folder of another partition");
    }

    List<String> filesReplacedBy(List<String> newFiles) {
        List<String> oldFiles = new ArrayList<>();
        for (String file : newFiles) {
            List<String> names = FilePaths.names(FilePaths.parent(file));
            List<String> folders = List.of("");
            String own = "";
            for (int level = 0; level < names.size(); level++) {
                String name = names.get(level);
                Type type = keys.get(level).type();
                folders = folders.stream()
                        .flatMap(folder -> spellings(folder, name, type).stream())
                        .toList();
                own = FilePaths.child(own, name);
                if (!folders.contains(own)) {
                    requireNew(own, keys.get(level));
                }
            }
            folders.forEach(folder -> addFiles(folder, oldFiles));
        }
        return oldFiles;
    }

    /** The folders in {@code parent} that stand for the same key and value as {@code name}. */
    private List<String> spellings(String parent, String name, Type type) {
        PartitionName wanted = PartitionName.parse(name).orElseThrow();
        List<String> found = new ArrayList<>();
        for (FileRef entry : partitions
                .computeIfAbsent(parent, folder -> partitionsIn(folder, type))
                .getOrDefault(typed(wanted, type), List.of())) {
            if (entry.kind() == FileRef.Kind.LINK) {
                throw cannotWrite(
                        entry.path(),
                        "it is a link to %s, and COPY follows none; remove the link, or write to where it leads"
                                .formatted(
                                        store.exists(entry.path())
                                                ? "\"" + store.canonicalPath(entry.path()) + "\""
                                                : "nothing"));
            }
            if (!Objects.equals(nameOf(entry).orElseThrow().value(), wanted.value())) {
                throw cannotWrite(
                        FilePaths.child(path(parent), name),
                        "\"%s\" may be the same partition; rename that folder, or make \"%s\" text that is spelled as the folders are"
                                .formatted(entry.name(), wanted.key()));
            }
            found.add(FilePaths.child(parent, entry.name()));
        }
        return found;
    }

    private Map<TypedValue, List<FileRef>> partitionsIn(String folder, Type type) {
        Map<TypedValue, List<FileRef>> byValue = new HashMap<>();
        for (FileRef entry : list(folder)) {
            Optional<PartitionName> name = nameOf(entry);
            if (name.isPresent() && entry.kind() != FileRef.Kind.FILE && FileFinder.isVisible(entry)) {
                byValue.computeIfAbsent(typed(name.get(), type), value -> new ArrayList<>())
                        .add(entry);
            }
        }
        return byValue;
    }

    /** The name as a scan interprets it. */
    private Optional<PartitionName> nameOf(FileRef entry) {
        return PartitionName.parse(entry.name()).map(name -> name.asMeantBy(() -> createdBy(entry)));
    }

    /** The writer that the first file under an entry names, of those that name one. */
    private Optional<String> createdBy(FileRef entry) {
        if (entry.isFolder()) {
            return store.list(entry.path()).stream()
                    .filter(FileFinder::isVisible)
                    .flatMap(child -> createdBy(child).stream())
                    .findFirst();
        }
        return entry.kind() == FileRef.Kind.FILE ? FileFormats.createdBy(entry) : Optional.empty();
    }

    private static TypedValue typed(PartitionName name, Type type) {
        String text = name.value();
        if (text == null || type.equals(Type.VARCHAR) || type.equals(Type.BLOB)) {
            return new TypedValue(name.column(), text);
        }
        Object value = Casts.tryValue(text, Type.VARCHAR, type);
        return new TypedValue(name.column(), value != null || name.isNullWord() ? value : text);
    }

    private void requireNew(String folder, Field key) {
        if (folder.endsWith("=")) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Partition column \"%1$s\" has an empty text, which Hive's folders cannot tell from NULL; write nullif(%1$s, '') to store it as NULL"
                            .formatted(key.name()));
        }
        Optional<FileRef> other = store.find(path(folder));
        if (other.isPresent()) {
            throw other.get().isFolder()
                    ? collision(path(folder))
                    : cannotWrite(path(folder), "it is a file, not a folder");
        }
    }

    /** A link counts as a file, so that it is removed and what it leads to is not. */
    private void addFiles(String folder, List<String> files) {
        for (FileRef entry : list(folder)) {
            String child = FilePaths.child(folder, entry.name());
            if (FileFinder.isVisible(entry) && entry.isFolder()) {
                addFiles(child, files);
            } else if (FileFinder.isVisible(entry)) {
                requirePlain(markers, FilePaths.child(canonicalRoot, child));
                files.add(child);
            }
        }
    }

    private List<FileRef> list(String folder) {
        List<FileRef> entries = store.list(path(folder));
        if (!folder.isEmpty()) {
            CopyJournal.requireNone(path(folder), entries);
            listings.put(FilePaths.child(canonicalRoot, folder), entries);
        }
        return entries;
    }

    private String path(String relative) {
        return relative.isEmpty() ? root : FilePaths.child(root, relative);
    }

    private static TenonException cannotWrite(String path, String reason) {
        return new TenonException(ErrorCode.INPUT_OUTPUT, "Cannot write \"" + path + "\": " + reason);
    }
}
