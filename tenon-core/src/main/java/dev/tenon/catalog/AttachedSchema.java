package dev.tenon.catalog;

import java.util.List;
import java.util.Optional;

/** A schema of a remote database, under the name that ATTACH gave it. Each call may query the server. */
public interface AttachedSchema {
    String name();

    /** Its tables and views, sorted by name. */
    List<AttachedTable> tables();

    Optional<AttachedTable> find(String table);
}
