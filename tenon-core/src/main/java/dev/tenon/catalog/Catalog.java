package dev.tenon.catalog;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The schemas of one database at one moment, with their tables and views. Immutable. Names ignore case. */
public final class Catalog {
    public static final String DEFAULT_SCHEMA = "main";
    public static final Catalog EMPTY = new Catalog(copy(Map.of(DEFAULT_SCHEMA, copy(Map.of()))));

    private final NavigableMap<String, NavigableMap<String, Relation>> schemas;

    private Catalog(NavigableMap<String, NavigableMap<String, Relation>> schemas) {
        this.schemas = schemas;
    }

    public List<String> schemas() {
        return List.copyOf(schemas.keySet());
    }

    public boolean hasSchema(String name) {
        return schemas.containsKey(name);
    }

    /** A schema's name as it was created, or an error that suggests a near one. */
    public String schemaNamed(String name) {
        schema(name);
        return requireNonNull(schemas.ceilingKey(name));
    }

    /** A schema's tables and views, by name. */
    public List<Relation> relations(String schema) {
        return List.copyOf(schema(schema).values());
    }

    /** Those of all schemas, by schema and name. */
    public Stream<Relation> relations() {
        return schemas.values().stream().flatMap(schema -> schema.values().stream());
    }

    public Stream<Table> tables() {
        return relations().filter(Table.class::isInstance).map(Table.class::cast);
    }

    public Optional<Relation> find(QualifiedName name) {
        return Optional.ofNullable(schemas.get(name.schema())).map(schema -> schema.get(name.name()));
    }

    /** As {@link #find}, with an error that suggests a near name. */
    public Relation get(QualifiedName name) {
        Map<String, Relation> schema = schema(name.schema());
        Relation relation = schema.get(name.name());
        if (relation == null) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no table \"" + name + "\"" + NearNames.suggestion(name.name(), schema.keySet()));
        }
        return relation;
    }

    public Catalog withSchema(String name) {
        if (hasSchema(name)) {
            throw new TenonException(ErrorCode.ALREADY_EXISTS, "Schema \"" + name + "\" already exists");
        }
        return changing(all -> all.put(name, copy(Map.of())));
    }

    public Catalog withoutSchema(String name, boolean cascade) {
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
        return changing(all -> all.remove(name));
    }

    /** The relation takes the place of any that has its name. */
    public Catalog with(Relation relation) {
        NavigableMap<String, Relation> schema = copy(schema(relation.name().schema()));
        // Else the old spelling would stay.
        schema.remove(relation.name().name());
        schema.put(relation.name().name(), relation);
        return changing(all -> all.put(relation.name().schema(), schema));
    }

    public Catalog without(QualifiedName name) {
        NavigableMap<String, Relation> schema = copy(schema(name.schema()));
        schema.remove(name.name());
        return changing(all -> all.put(name.schema(), schema));
    }

    private Catalog changing(Consumer<Map<String, NavigableMap<String, Relation>>> change) {
        NavigableMap<String, NavigableMap<String, Relation>> changed = copy(schemas);
        change.accept(changed);
        return new Catalog(changed);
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

    private static <V> NavigableMap<String, V> copy(Map<String, V> byName) {
        NavigableMap<String, V> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(byName);
        return copy;
    }
}
