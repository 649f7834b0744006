package dev.tenon.catalog;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The schemas of one database, with their tables and views. Names ignore case. Thread-safe. */
public final class Catalog {
    public static final String DEFAULT_SCHEMA = "main";

    private final Map<String, Map<String, Relation>> schemas = byName();

    public Catalog() {
        schemas.put(DEFAULT_SCHEMA, byName());
    }

    public synchronized List<String> schemas() {
        return List.copyOf(schemas.keySet());
    }

    public synchronized boolean hasSchema(String name) {
        return schemas.containsKey(name);
    }

    /** A schema's name as it was created, or an error that suggests a near one. */
    public synchronized String schemaNamed(String name) {
        schema(name);
        return schemas.keySet().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElseThrow();
    }

    public synchronized void createSchema(String name) {
        if (schemas.putIfAbsent(name, byName()) != null) {
            throw new TenonException(ErrorCode.ALREADY_EXISTS, "Schema \"" + name + "\" already exists");
        }
    }

    public synchronized void dropSchema(String name, boolean cascade) {
        List<Relation> contents = relations(name);
        if (name.equalsIgnoreCase(DEFAULT_SCHEMA)) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT, "Schema \"" + DEFAULT_SCHEMA + "\" cannot be dropped");
        }
        if (!contents.isEmpty() && !cascade) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "Schema \"%s\" still holds \"%s\"; add CASCADE to drop all that it holds"
                            .formatted(name, contents.get(0).name().name()));
        }
        schemas.remove(name);
        contents.forEach(Catalog::discard);
    }

    /** A schema's tables and views, by name. */
    public synchronized List<Relation> relations(String schema) {
        return List.copyOf(schema(schema).values());
    }

    public synchronized Optional<Relation> find(QualifiedName name) {
        return Optional.ofNullable(schemas.get(name.schema())).map(schema -> schema.get(name.name()));
    }

    /** As {@link #find}, with an error that suggests a near name. */
    public synchronized Relation get(QualifiedName name) {
        Map<String, Relation> schema = schema(name.schema());
        Relation relation = schema.get(name.name());
        if (relation == null) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no table \"" + name + "\"" + NearNames.suggestion(name.name(), schema.keySet()));
        }
        return relation;
    }

    /** Fails as {@link #add} would, before the work of filling a table is done. */
    public synchronized void checkCanAdd(QualifiedName name, boolean replace) {
        if (schema(name.schema()).containsKey(name.name()) && !replace) {
            throw new TenonException(ErrorCode.ALREADY_EXISTS, "\"" + name + "\" already exists");
        }
    }

    public synchronized void add(Relation relation, boolean replace) {
        checkCanAdd(relation.name(), replace);
        find(relation.name()).ifPresent(old -> drop(old.name()));
        schema(relation.name().schema()).put(relation.name().name(), relation);
    }

    public synchronized void drop(QualifiedName name) {
        discard(get(name));
        schema(name.schema()).remove(name.name());
    }

    /** Drops every table and view, as when the database closes. */
    public synchronized void clear() {
        for (Map<String, Relation> schema : schemas.values()) {
            schema.values().forEach(Catalog::discard);
            schema.clear();
        }
    }

    private Map<String, Relation> schema(String name) {
        Map<String, Relation> schema = schemas.get(name);
        if (schema == null) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "There is no schema \"" + name + "\"" + NearNames.suggestion(name, schemas.keySet()));
        }
        return schema;
    }

    private static void discard(Relation relation) {
        if (relation instanceof Table table) {
            table.discard();
        }
    }

    private static <V> Map<String, V> byName() {
        return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    }
}
