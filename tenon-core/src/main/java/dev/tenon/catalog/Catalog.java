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
    public static final Catalog EMPTY = new Catalog(copy(Map.of(DEFAULT_SCHEMA, copy(Map.of()))), copy(Map.of()));

    private final NavigableMap<String, NavigableMap<String, Relation>> schemas;

    /** Only what a statement sees has these. No catalog that is committed does, so nothing of them is ever stored. */
    private final NavigableMap<String, AttachedSchema> attached;

    private Catalog(
            NavigableMap<String, NavigableMap<String, Relation>> schemas,
            NavigableMap<String, AttachedSchema> attached) {
        this.schemas = schemas;
        this.attached = attached;
    }

    public Catalog beside(List<AttachedSchema> others) {
        NavigableMap<String, AttachedSchema> byName = copy(Map.of());
        others.forEach(schema -> byName.put(schema.name(), schema));
        return new Catalog(schemas, byName);
    }

    public List<String> schemas() {
        Map<String, Object> all = copy(Map.copyOf(schemas));
        all.putAll(attached);
        return List.copyOf(all.keySet());
    }

    public boolean hasSchema(String name) {
        return schemas.containsKey(name) || isAttached(name);
    }

    public boolean isAttached(String schema) {
        return attached.containsKey(schema);
    }

    /** A schema's name as it was created, or an error that suggests a near one. */
    public String schemaNamed(String name) {
        if (isAttached(name)) {
            return requireNonNull(attached.ceilingKey(name));
        }
        schema(name);
        return requireNonNull(schemas.ceilingKey(name));
    }

    /** A schema's tables and views, by name. */
    public List<Relation> relations(String schema) {
        AttachedSchema other = attached.get(schema);
        return List.copyOf(other == null ? schema(schema).values() : other.tables());
    }

    /** Those of all its own schemas, by schema and name. */
    public Stream<Relation> relations() {
        return schemas.values().stream().flatMap(schema -> schema.values().stream());
    }

    public Stream<Table> tables() {
        return relations().filter(Table.class::isInstance).map(Table.class::cast);
    }

    public Optional<Relation> find(QualifiedName name) {
        AttachedSchema other = attached.get(name.schema());
        return other != null
                ? other.find(name.name()).map(Relation.class::cast)
                : Optional.ofNullable(schemas.get(name.schema())).map(schema -> schema.get(name.name()));
    }

    /** As {@link #find}, with an error that suggests a near name. */
    public Relation get(QualifiedName name) {
        return find(name)
                .orElseThrow(() -> new TenonException(
                        ErrorCode.UNKNOWN_TABLE,
                        "There is no table \"" + name + "\""
                                + NearNames.suggestion(
                                        name.name(),
                                        relations(name.schema()).stream()
                                                .map(relation -> relation.name().name())
                                                .toList())));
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
        return new Catalog(changed, attached);
    }

    private Map<String, Relation> schema(String name) {
        Map<String, Relation> schema = schemas.get(name);
        if (schema == null) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "There is no schema \"" + name + "\"" + NearNames.suggestion(name, schemas()));
        }
        return schema;
    }

    private static <V> NavigableMap<String, V> copy(Map<String, V> byName) {
        NavigableMap<String, V> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(byName);
        return copy;
    }
}
