package dev.tenon.bind.context;

import dev.tenon.format.FileTables;
import java.util.List;

/** The files that a query may read. */
public interface FileAccess {
    /**
     * The file readers. Getting them may connect to a cluster, so this is called only for a query that names a file.
     */
    FileTables get();

    /** Restricts access to these folders, given by their real paths. */
    FileAccess within(List<String> folders);
}
