package dev.tenon.bind.query;

import dev.tenon.format.FileTables;
import java.util.List;

/** The files that a query may read. */
public interface FileAccess {
    /** This may connect to a cluster, so it is called only for a query that names a file. */
    FileTables get();

    /** Only those of them that are within these folders, given by their real paths. */
    FileAccess within(List<String> folders);
}
