package dev.tenon.catalog;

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

/**
 * An immutable map of schemas to their tables and views: those of a database, or the temporary ones of a session. A
 * statement sees both through a {@link SessionCatalog}. Names are case-insensitive.
 */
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

    /** A schema's tables and views, sorted by name; empty if there is no such schema. */
    public Stream<Relation> relations(String schema) {
        return Stream.ofNullable(schemas.get(schema)).flatMap(byName -> byName.values().stream());
    }

    /** All tables and views, sorted by schema and name. */
    public Stream<Relation> relations() {
        return schemas.values().stream().flatMap(schema -> schema.values().stream());
    }

    public Stream<Table> tables() {
        return tablesAmong(relations());
    }

    /** Its table versions that the other catalog does not hold. */
    public Stream<Table> tablesNotIn(Catalog other) {
        return tables().filter(table -> !other.holds(table));
    }

    public Optional<Relation> find(QualifiedName name) {
        return Optional.ofNullable(schemas.get(name.schema())).map(schema -> schema.get(name.name()));
    }

    /** Whether this catalog has exactly this version of the relation. */
    public boolean holds(Relation relation) {
        return find(relation.name()).equals(Optional.of(relation));
    }

    public Catalog withSchema(String name) {
        if (hasSchema(name)) {
            throw new TenonException(ErrorCode.ALREADY_EXISTS, "Schema \"" + name + "\" already exists");
        }
        return changing(all -> all.put(name, copy(Map.of())));
    }

    /** Adds the relation, replacing any with the same name. */
    public Catalog with(Relation relation) {
        NavigableMap<String, Relation> schema = copy(schema(relation.name().schema()));
        // A put alone would keep the old key's spelling.
        schema.remove(relation.name().name());
        schema.put(relation.name().name(), relation);
        return changing(all -> all.put(relation.name().schema(), schema));
    }

    public Catalog without(QualifiedName name) {
        NavigableMap<String, Relation> schema = copy(schema(name.schema()));
        schema.remove(name.name());
        return changing(all -> all.put(name.schema(), schema));
    }

    public Catalog withoutSchema(String name) {
        return changing(all -> all.remove(name));
    }

    /** The members of a colocate group, whose name is not empty. */
    Stream<Table> colocateGroup(String group) {
        return tables().filter(table ->
                group.equalsIgnoreCase(table.definition().layout().bucketing().group()));
    }

    static Stream<Table> tablesAmong(Stream<Relation> relations) {
        return relations.filter(Table.class::isInstance).map(Table.class::cast);
    }

    static TenonException unknownSchema(String name, List<String> known) {
        return new TenonException(
                ErrorCode.UNKNOWN_OBJECT, "There is no schema \"" + name + "\"" + NearNames.suggestion(name, known));
    }

    private Catalog changing(Consumer<Map<String, NavigableMap<String, Relation>>> change) {
        NavigableMap<String, NavigableMap<String, Relation>> changed = copy(schemas);
        change.accept(changed);
        return new Catalog(changed);
    }

    private Map<String, Relation> schema(String name) {
        Map<String, Relation> schema = schemas.get(name);
        if (schema == null) {
            throw unknownSchema(name, schemas());
        }
        return schema;
    }

    private static <V> NavigableMap<String, V> copy(Map<String, V> byName) {
        NavigableMap<String, V> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(byName);
        return copy;
    }
}
