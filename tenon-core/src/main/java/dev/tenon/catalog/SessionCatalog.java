package dev.tenon.catalog;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The names that a statement sees: its session's temporary tables and views, then the database's, then those of attached
 * schemas. Immutable. Names ignore case.
 *
 * <p>As in MySQL, a temporary relation is in a schema, and hides the database's relation of the same qualified name. The session
 * goes on seeing a schema that another has dropped for as long as it has a temporary relation there.
 *
 * <p>Each lookup that reaches the database's layer is {@linkplain #reportingTo reported} as a read of a {@link CatalogKey}.
 */
public final class SessionCatalog {
    /** The layers, in search order. */
    public enum Layer {
        SESSION,
        DATABASE
    }

    private final Map<Layer, Catalog> layers;
    private final List<AttachedSchema> attached;
    private final Consumer<CatalogKey> reads;

    public SessionCatalog(Catalog temporary, Catalog database) {
        this(Map.of(Layer.SESSION, temporary, Layer.DATABASE, database), List.of(), key -> {});
    }

    private SessionCatalog(Map<Layer, Catalog> layers, List<AttachedSchema> attached, Consumer<CatalogKey> reads) {
        this.layers = new EnumMap<>(layers);
        this.attached = attached;
        this.reads = reads;
    }

    /** The same catalog. It and those derived from it tell the listener what they read of the database's layer. */
    public SessionCatalog reportingTo(Consumer<CatalogKey> listener) {
        return new SessionCatalog(layers, attached, listener);
    }

    public SessionCatalog withAttached(List<AttachedSchema> others) {
        return new SessionCatalog(layers, others, reads);
    }

    /** This catalog without the session's layer. */
    public SessionCatalog shared() {
        return new SessionCatalog(Map.of(Layer.DATABASE, layer(Layer.DATABASE)), attached, reads);
    }

    /** This catalog without the temporary relation of this name, if that hides one of the database. */
    public SessionCatalog revealing(QualifiedName name) {
        return find(Layer.SESSION, name).isPresent()
                        && find(Layer.DATABASE, name).isPresent()
                ? without(Layer.SESSION, name)
                : this;
    }

    /** Lookups in the result are not reported. */
    public Catalog layer(Layer layer) {
        return layers.getOrDefault(layer, Catalog.EMPTY);
    }

    /** The layer of a relation that was found in this catalog. */
    public Layer layerOf(Relation relation) {
        return layer(Layer.SESSION).holds(relation) ? Layer.SESSION : Layer.DATABASE;
    }

    /** The layer for a new relation. In a {@link #shared} catalog, even a temporary one goes to the database's layer. */
    public Layer layerFor(boolean temporary) {
        return temporary && layers.containsKey(Layer.SESSION) ? Layer.SESSION : Layer.DATABASE;
    }

    public List<String> schemas() {
        reads.accept(CatalogKey.SCHEMA_NAMES);
        return schemaNames();
    }

    private List<String> schemaNames() {
        TreeSet<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(layer(Layer.DATABASE).schemas());
        names.addAll(layer(Layer.SESSION).schemas());
        attached.forEach(schema -> names.add(schema.name()));
        return List.copyOf(names);
    }

    public boolean hasSchema(String name) {
        return hasOwnSchema(name) || isAttached(name);
    }

    public boolean isAttached(String schema) {
        return attached(schema).isPresent();
    }

    /** A schema's name as spelled at its creation. Throws, with a suggestion, if there is no such schema. */
    public String schemaNamed(String name) {
        reads.accept(CatalogKey.schema(name));
        return schemaNames().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> Catalog.unknownSchema(name, schemaNames()));
    }

    /** A schema's visible tables and views, sorted by name. */
    public List<Relation> relations(String schema) {
        return contents(schema).stream().filter(Relation::hasRows).toList();
    }

    /** As {@link #relations(String)}, with the macros and sequences. */
    public List<Relation> contents(String schema) {
        Optional<AttachedSchema> other = attached(schemaNamed(schema));
        if (other.isPresent()) {
            return List.copyOf(other.get().tables());
        }
        reads.accept(CatalogKey.listing(schema));
        NavigableMap<String, Relation> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        layers.values().stream()
                .flatMap(layer -> layer.relations(schema))
                .forEach(relation -> byName.putIfAbsent(relation.name().name(), relation));
        return List.copyOf(byName.values());
    }

    /** The visible tables and views of all schemas except attached ones, sorted by schema and name. */
    public Stream<Relation> relations() {
        return schemas().stream().filter(this::hasOwnSchema).flatMap(schema -> relations(schema).stream());
    }

    public Stream<Table> tables() {
        return Catalog.tablesAmong(relations());
    }

    /** The members of a colocate group in both layers, hidden ones included. The empty name has none. */
    public Stream<Table> colocateGroup(String group) {
        if (group.isEmpty()) {
            return Stream.empty();
        }
        reads.accept(CatalogKey.colocateGroup(group));
        return layers.values().stream().flatMap(layer -> layer.colocateGroup(group));
    }

    public Optional<Relation> find(Layer layer, QualifiedName name) {
        if (layer == Layer.DATABASE) {
            reads.accept(CatalogKey.definition(name));
        }
        return layer(layer).find(name);
    }

    public Optional<Relation> find(QualifiedName name) {
        return find(Layer.SESSION, name)
                .or(() -> find(Layer.DATABASE, name))
                .or(() -> attached(name.schema()).flatMap(schema -> schema.find(name.name())));
    }

    /** As {@link #find}, but throws, with a suggestion, if there is no such relation. */
    public Relation get(QualifiedName name) {
        return find(name)
                .orElseThrow(() -> new TenonException(
                        ErrorCode.UNKNOWN_TABLE,
                        "There is no table \"" + name + "\""
                                + NearNames.suggestion(
                                        name.name(),
                                        reportingTo(key -> {}).relations(name.schema()).stream()
                                                .map(relation -> relation.name().name())
                                                .toList())));
    }

    /** Adds the relation to a layer, replacing any there with the same name. */
    public SessionCatalog with(Layer layer, Relation relation) {
        Catalog own = layer(layer);
        String schema = relation.name().schema();
        boolean opensSchema = layer == Layer.SESSION && !own.hasSchema(schema);
        return replacing(layer, (opensSchema ? own.withSchema(schema) : own).with(relation));
    }

    public SessionCatalog without(Layer layer, QualifiedName name) {
        Catalog rest = layer(layer).without(name);
        boolean closesSchema = layer == Layer.SESSION
                && !name.schema().equalsIgnoreCase(Catalog.DEFAULT_SCHEMA)
                && rest.relations(name.schema()).findAny().isEmpty();
        return replacing(layer, closesSchema ? rest.withoutSchema(name.schema()) : rest);
    }

    public SessionCatalog withSchema(String name) {
        return replacing(Layer.DATABASE, layer(Layer.DATABASE).withSchema(name));
    }

    /** Drops a schema from both layers. */
    public SessionCatalog withoutSchema(String name, boolean cascade) {
        List<Relation> contents = contents(name);
        if (name.equalsIgnoreCase(Catalog.DEFAULT_SCHEMA)) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT, "Schema \"" + Catalog.DEFAULT_SCHEMA + "\" cannot be dropped");
        }
        if (!contents.isEmpty() && !cascade) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "Schema \"%s\" still holds \"%s\"; add CASCADE to drop all that it holds"
                            .formatted(name, contents.get(0).name().name()));
        }
        Map<Layer, Catalog> rest = new EnumMap<>(layers);
        rest.replaceAll((layer, catalog) -> catalog.hasSchema(name) ? catalog.withoutSchema(name) : catalog);
        return new SessionCatalog(rest, attached, reads);
    }

    private SessionCatalog replacing(Layer layer, Catalog catalog) {
        Map<Layer, Catalog> changed = new EnumMap<>(layers);
        requireNonNull(changed.put(layer, catalog));
        return new SessionCatalog(changed, attached, reads);
    }

    private boolean hasOwnSchema(String name) {
        reads.accept(CatalogKey.schema(name));
        return layer(Layer.DATABASE).hasSchema(name) || layer(Layer.SESSION).hasSchema(name);
    }

    private Optional<AttachedSchema> attached(String name) {
        return hasOwnSchema(name)
                ? Optional.empty()
                : attached.stream()
                        .filter(schema -> schema.name().equalsIgnoreCase(name))
                        .findFirst();
    }
}
