package dev.tenon.catalog;

import java.util.List;
import java.util.Optional;

/** The tables of another database, under the name that ATTACH gave them. Each call may ask its server. */
public interface AttachedSchema {
    String name();

    /** By name. */
    List<AttachedTable> tables();

    Optional<AttachedTable> find(String table);
}
