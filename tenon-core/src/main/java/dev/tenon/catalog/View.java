package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/**
 * A stored query, bound anew at each use.
 *
 * @param fields its columns when it was created; their names replace the query's own
 * @param defaultSchema where the query's unqualified names are looked up
 */
public record View(QualifiedName name, List<Field> fields, String sql, String defaultSchema, boolean temporary)
        implements Relation {}
