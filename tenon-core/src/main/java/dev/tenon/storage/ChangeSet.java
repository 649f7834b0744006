package dev.tenon.storage;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import java.util.List;
import java.util.Set;

/**
 * What one transaction commits: the schemas, table versions and views in which its catalog differs from the one that it started
 * from. It says nothing about any other name, so it applies to a later catalog too, and replaying the change sets of all commits
 * in order rebuilds the database.
 *
 * @param written new or replaced views and table versions; a version has its definition, statistics and parts
 */
record ChangeSet(
        List<QualifiedName> dropped, List<String> droppedSchemas, List<String> createdSchemas, List<Relation> written) {
    static ChangeSet between(Catalog before, Catalog after) {
        return new ChangeSet(
                before.relations()
                        .map(Relation::name)
                        .filter(name -> after.find(name).isEmpty())
                        .toList(),
                schemasOnlyIn(before, after),
                schemasOnlyIn(after, before),
                after.relations().filter(relation -> !before.holds(relation)).toList());
    }

    /** Applies the four lists in the order of their declaration. */
    Catalog applyTo(Catalog catalog) {
        Catalog next = catalog;
        for (QualifiedName name : dropped) {
            next = next.without(name);
        }
        for (String schema : droppedSchemas) {
            next = next.withoutSchema(schema);
        }
        for (String schema : createdSchemas) {
            next = next.withSchema(schema);
        }
        for (Relation relation : written) {
            next = next.with(relation);
        }
        return next;
    }

    /** Compares exact spellings: a schema that was dropped and created again in another case is in both lists. */
    private static List<String> schemasOnlyIn(Catalog one, Catalog other) {
        Set<String> others = Set.copyOf(other.schemas());
        return one.schemas().stream().filter(schema -> !others.contains(schema)).toList();
    }
}
