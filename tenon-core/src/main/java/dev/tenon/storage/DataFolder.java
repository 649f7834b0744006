package dev.tenon.storage;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryCache;
import java.io.Serializable;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The folder of a database's data files and index files. A file that is no longer needed is first discarded, and deleted by
 * a later sweep, since another process may still read it. Thread-safe.
 */
public final class DataFolder {
    /** Matches the names from {@link #newName} and those of unfinished files. No other file is ever deleted. */
    private static final Pattern OWN_NAME = Pattern.compile("\\w*-[0-9a-f]{16}\\.(parquet|index)|\\.tenon-.*\\.tmp");

    private static final int MAX_TABLE_NAME = 40;

    private final Location location;
    private final Set<String> discarded = ConcurrentHashMap.newKeySet();

    /**
     * The folder's location, which can be sent to a cluster's tasks. A {@code temporary} folder is visible only on this
     * machine.
     */
    record Location(FileStore store, String path, boolean temporary, MemoryCache cache) implements Serializable {
        Location(FileStore store, String path, boolean temporary) {
            this(store, path, temporary, MemoryCache.STANDALONE);
        }

        String pathOf(String name) {
            return path + "/" + name;
        }
    }

    private record FileResource(DataFolder folder, String name) implements StorageResource {
        @Override
        public void free() {
            folder.discarded.add(name);
        }
    }

    DataFolder(FileStore store, String path, boolean temporary, MemoryCache cache) {
        this.location = new Location(store, path, temporary, cache);
    }

    /**
     * A new, random file name, so that concurrent writers need no coordination. The table's name in it is only for people.
     *
     * @param mark letters, digits and underscores that identify the files of one write; may be empty
     */
    static String newName(QualifiedName table, String mark, String extension) {
        String plain = table.name().replaceAll("\\W", "_");
        UUID random = UUID.randomUUID();
        return plain.substring(0, Math.min(plain.length(), MAX_TABLE_NAME)) + mark + "-"
                + HexFormat.of().toHexDigits(random.getMostSignificantBits() ^ random.getLeastSignificantBits()) + "."
                + extension;
    }

    /** Whether the name is that of a file that is still being written, or whose writer was killed. */
    static boolean isUnfinished(String name) {
        return isOwnName(name) && name.endsWith(".tmp");
    }

    static boolean isOwnName(String name) {
        return OWN_NAME.matcher(name).matches();
    }

    Location location() {
        return location;
    }

    StorageResource resource(String name) {
        return new FileResource(this, name);
    }

    /** The names of the files in the folder that Tenon wrote. */
    List<String> contents() {
        return location.store().find(location.path()).isEmpty()
                ? List.of()
                : location.store().list(location.path()).stream()
                        .map(FileRef::name)
                        .filter(DataFolder::isOwnName)
                        .toList();
    }

    /** Replaces the set of discarded files by all files in the folder except these. */
    void discardAllBut(Set<String> kept) {
        discarded.clear();
        discard(name -> !kept.contains(name));
    }

    void discard(Predicate<String> names) {
        contents().stream().filter(names).forEach(discarded::add);
    }

    boolean hasDiscarded() {
        return !discarded.isEmpty();
    }

    Set<String> discarded() {
        return Set.copyOf(discarded);
    }

    boolean isUnfinishedAndExists(String name) {
        return isUnfinished(name) && location.store().exists(location.pathOf(name));
    }

    /** Deletes all discarded files. */
    void sweep() {
        discarded().forEach(this::delete);
    }

    /** Deletes one discarded file. */
    void delete(String name) {
        try {
            location.store().delete(location.pathOf(name));
            discarded.remove(name);
        } catch (TenonException refused) {
            // No statement depends on it. The next sweep tries again, and so does the folder's next writer.
        }
    }
}
