package dev.tenon.catalog;

/**
 * A part of a {@link Catalog} that a transaction reads or writes: the unit of locking and of conflict checks. A key need not
 * name anything that exists, so a failed lookup is a read too. Names are case-folded; those that a kind does not use are empty.
 */
public record CatalogKey(Kind kind, String schema, String name) {
    /** The names of all schemas. */
    public static final CatalogKey SCHEMA_NAMES = new CatalogKey(Kind.SCHEMA_NAMES, "", "");

    /** The whole catalog. It overlaps no other key, so all transactions of a store use either this key or the others. */
    public static final CatalogKey CATALOG = new CatalogKey(Kind.CATALOG, "", "");

    public enum Kind {
        CONTENTS,
        DEFINITION,
        LISTING,
        COLOCATE_GROUP,
        SCHEMA,
        SCHEMA_NAMES,
        CATALOG
    }

    public CatalogKey {
        schema = foldCase(schema);
        name = foldCase(name);
    }

    /** The version of the table or view with this name. Every change to it writes this key. */
    public static CatalogKey contents(QualifiedName relation) {
        return new CatalogKey(Kind.CONTENTS, relation.schema(), relation.name());
    }

    /** The definition of the table or view with this name, which a change of rows leaves as it is. */
    public static CatalogKey definition(QualifiedName relation) {
        return new CatalogKey(Kind.DEFINITION, relation.schema(), relation.name());
    }

    /** The definitions of all tables and views in a schema, with their indexes. */
    public static CatalogKey listing(String schema) {
        return new CatalogKey(Kind.LISTING, schema, "");
    }

    /** The definitions of the members of a colocate group. */
    public static CatalogKey colocateGroup(String group) {
        return new CatalogKey(Kind.COLOCATE_GROUP, "", group);
    }

    /** Whether a schema exists. */
    public static CatalogKey schema(String schema) {
        return new CatalogKey(Kind.SCHEMA, schema, "");
    }

    /** Whether its writers must take turns. Writes to any other key commute, as two new tables in one listing do. */
    public boolean isExclusive() {
        return kind == Kind.CONTENTS || kind == Kind.SCHEMA || kind == Kind.CATALOG;
    }

    /** Whether a read of this key gives different results in the two catalogs. */
    public boolean differs(Catalog before, Catalog after) {
        return !valueIn(before).equals(valueIn(after));
    }

    /** Catalogs and table versions compare by identity; views and definitions by value. */
    private Object valueIn(Catalog catalog) {
        return switch (kind) {
            case CONTENTS -> catalog.find(new QualifiedName(schema, name));
            case DEFINITION -> catalog.find(new QualifiedName(schema, name)).map(CatalogKey::definitionOf);
            case LISTING ->
                catalog.relations(schema).map(CatalogKey::definitionOf).toList();
            case COLOCATE_GROUP ->
                catalog.colocateGroup(name).map(Table::definition).toList();
            case SCHEMA ->
                catalog.schemas().stream().filter(schema::equalsIgnoreCase).findAny();
            case SCHEMA_NAMES -> catalog.schemas();
            case CATALOG -> catalog;
        };
    }

    private static Object definitionOf(Relation relation) {
        return relation instanceof Table table
                ? table.definition()
                : relation instanceof Sequence sequence ? sequence.id() : relation;
    }

    /** Folds as {@link String#CASE_INSENSITIVE_ORDER} does, which {@code toLowerCase} does not for every letter. */
    private static String foldCase(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        for (int index = 0; index < name.length(); index = name.offsetByCodePoints(index, 1)) {
            folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(name.codePointAt(index))));
        }
        return folded.toString();
    }
}
