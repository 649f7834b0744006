package dev.tenon.format;

import dev.tenon.error.TenonException;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds marker entries, such as {@code _delta_log}, which govern how all files under their folder must be read. Paths
 * are canonical.
 */
final class FolderMarkers {
    private final FileStore store;
    private final Map<String, List<FileRef>> listings;
    private final Map<Search, Optional<String>> searches = new HashMap<>();

    /** An entry of this name; with {@code content}, a folder that holds an entry whose name matches. */
    record Marker(String name, @Nullable Pattern content) {
        Marker(String name) {
            this(name, null);
        }
    }

    private record Search(String folder, Marker marker) {}

    /** {@code listings} holds the folders that have been listed already, which saves calls to the store. */
    FolderMarkers(FileStore store, Map<String, List<FileRef>> listings) {
        this.store = store;
        this.listings = listings;
    }

    /** The nearest folder, from this one up, that has the marker. */
    Optional<String> nearest(String folder, Marker marker) {
        Search search = new Search(folder, marker);
        Optional<String> found = searches.get(search);
        if (found == null) {
            String parent = FilePaths.parent(folder);
            if (has(folder, marker)) {
                found = Optional.of(folder);
            } else {
                found = parent.equals(folder) ? Optional.empty() : nearest(parent, marker);
            }
            searches.put(search, found);
        }
        return found;
    }

    private boolean has(String folder, Marker marker) {
        String path = FilePaths.child(folder, marker.name());
        List<FileRef> listing = listings.get(folder);
        Pattern content = marker.content();
        FileStore source = store.forMarkersIn(folder);
        try {
            boolean exists = listing == null
                    ? source.exists(path)
                    : listing.stream().anyMatch(entry -> entry.name().equals(marker.name()));
            return exists
                    && (content == null
                            || source.list(path).stream()
                                    .anyMatch(entry ->
                                            content.matcher(entry.name()).matches()));
        } catch (TenonException outOfReach) {
            // The right to read a folder does not include the folders above it.
            return false;
        }
    }
}
