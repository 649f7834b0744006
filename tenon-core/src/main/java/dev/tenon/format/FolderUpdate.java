package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileFinder;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/**
 * Replaces the files of some folders under one root: of all or, if anything fails, of none. New files wait in a hidden folder,
 * and the old ones go there until the last new one is in place.
 */
final class FolderUpdate implements AutoCloseable {
    private final FileStore store;
    private final String root;
    private final String staging;

    /** The folders that were made, the last first. */
    private final Deque<String> madeFolders = new ArrayDeque<>();

    /** The moves that were made and may have to be undone, the last first. */
    private final Deque<Move> undoable = new ArrayDeque<>();

    private final List<Move> arrivals = new ArrayList<>();

    private record Move(String from, String to) {}

    FolderUpdate(FileStore store, String root) {
        this.store = store;
        this.root = root.endsWith("/") ? root : root + "/";
        this.staging = this.root + ".tenon-" + UUID.randomUUID();
    }

    /** Where to write the file that is to have this path under the root. Thread-safe. */
    synchronized String stage(String path) {
        makeFolder(staging);
        arrivals.add(new Move(staging + "/new-" + arrivals.size(), root + path));
        return arrivals.get(arrivals.size() - 1).from();
    }

    synchronized void commit() {
        makeFolder(root);
        arrivals.forEach(arrival -> makeFolder(parent(arrival.to())));
        List<List<FileRef>> olds = arrivals.stream()
                .map(arrival -> new FileFinder(store).under(parent(arrival.to())))
                .toList();
        for (int index = 0; index < arrivals.size(); index++) {
            replace(olds.get(index), arrivals.get(index));
        }
        undoable.clear();
        madeFolders.removeIf(folder -> !folder.equals(staging));
    }

    /** If an old file cannot be moved back, this fails before it removes any, and the error says where that file lies. */
    @Override
    public synchronized void close() {
        for (; !undoable.isEmpty(); undoable.pop()) {
            store.move(undoable.element().to(), undoable.element().from());
        }
        if (madeFolders.contains(staging)) {
            store.list(staging).forEach(file -> store.delete(file.path()));
        }
        while (!madeFolders.isEmpty()) {
            String folder = madeFolders.pop();
            if (store.list(folder).isEmpty()) {
                store.delete(folder);
            }
        }
    }

    private void replace(List<FileRef> olds, Move arrival) {
        // Where case is ignored, k=a and k=A are one folder; so what was listed may have become a new file.
        if (!new FileFinder(store).under(parent(arrival.to())).equals(olds)) {
            throw new TenonException(
                    ErrorCode.INPUT_OUTPUT,
                    "Cannot write \"" + parent(arrival.to())
                            + "\": another program writes there too, or the file system takes it for the folder of another partition");
        }
        olds.forEach(old -> move(new Move(old.path(), staging + "/old-" + undoable.size())));
        move(arrival);
        store.sync(parent(arrival.to()));
    }

    private void move(Move move) {
        store.move(move.from(), move.to());
        undoable.push(move);
    }

    private void makeFolder(String folder) {
        if (store.find(folder).filter(FileRef::isFolder).isEmpty()) {
            if (folder.length() > root.length()) {
                makeFolder(parent(folder));
            }
            store.createFolder(folder);
            madeFolders.push(folder);
        }
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(1, path.lastIndexOf('/')));
    }
}
