package dev.tenon.change;

import dev.tenon.catalog.CatalogKey;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.ChangeVisitor;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a statement will write, known before it runs so that it can be locked.
 *
 * @param keys those of the database's layer; a session's temporary tables are locked as a whole
 * @param durable whether the change must reach the database's folder
 */
public record WriteSet(Set<Layer> layers, Set<CatalogKey> keys, boolean durable) {
    private static final WriteSet NONE = new WriteSet(Set.of(), Set.of(), false);

    /** The catalog is the one that the statement was bound against. */
    public static WriteSet of(BoundStatement statement, SessionCatalog catalog) {
        if (statement instanceof BoundStatement.Change change) {
            Collector collector = new Collector(catalog);
            return new WriteSet(change.accept(collector), collector.keys, !change.temporary());
        }
        return NONE;
    }

    /** Collects the keys, and returns the layers. */
    private static final class Collector implements ChangeVisitor<Set<Layer>> {
        private final SessionCatalog catalog;
        private final Set<CatalogKey> keys = new HashSet<>();

        Collector(SessionCatalog catalog) {
            this.catalog = catalog;
        }

        @Override
        public Set<Layer> visitCreateTable(BoundStatement.CreateTable create) {
            return writeDefinition(create.layer(), create.definition());
        }

        @Override
        public Set<Layer> visitDefine(BoundStatement.Define create) {
            return writeName(create.layer(), create.relation().name());
        }

        @Override
        public Set<Layer> visitCreateSchema(BoundStatement.CreateSchema create) {
            writeSchema(create.name());
            return Set.of(Layer.DATABASE);
        }

        @Override
        public Set<Layer> visitDropRelation(BoundStatement.DropRelation drop) {
            return writeName(catalog.layerOf(drop.relation()), drop.relation().name());
        }

        @Override
        public Set<Layer> visitDropSchema(BoundStatement.DropSchema drop) {
            writeSchema(drop.name());
            // Also without CASCADE, since the listing is then a read that must be locked.
            List<Relation> contents = catalog.contents(drop.name());
            if (drop.cascade()) {
                contents.forEach(relation -> writeName(Layer.DATABASE, relation.name()));
            }
            return Set.of(Layer.values());
        }

        @Override
        public Set<Layer> visitAnalyze(BoundStatement.Analyze analyze) {
            Set<Layer> layers = EnumSet.noneOf(Layer.class);
            analyze.tables().forEach(table -> layers.addAll(writeContents(catalog.layerOf(table), table.name())));
            return layers;
        }

        @Override
        public Set<Layer> visitTableChange(BoundStatement.TableChange change) {
            Layer layer = catalog.layerOf(change.table());
            return change instanceof BoundStatement.Redefine redefine
                    ? writeDefinition(layer, redefine.definition())
                    : writeContents(layer, change.table().name());
        }

        private Set<Layer> writeContents(Layer layer, QualifiedName name) {
            if (layer == Layer.DATABASE) {
                keys.add(CatalogKey.contents(name));
            }
            return Set.of(layer);
        }

        /** Creates, redefines or drops the relation with this name. */
        private Set<Layer> writeName(Layer layer, QualifiedName name) {
            if (layer == Layer.DATABASE) {
                keys.add(CatalogKey.definition(name));
                keys.add(CatalogKey.listing(name.schema()));
                if (catalog.find(layer, name).orElse(null) instanceof Table old) {
                    writeGroup(old.definition());
                }
            }
            return writeContents(layer, name);
        }

        private Set<Layer> writeDefinition(Layer layer, TableDefinition definition) {
            if (layer == Layer.DATABASE) {
                writeGroup(definition);
            }
            return writeName(layer, definition.name());
        }

        private void writeGroup(TableDefinition member) {
            String group = member.layout().bucketing().group();
            if (!group.isEmpty()) {
                keys.add(CatalogKey.colocateGroup(group));
            }
        }

        private void writeSchema(String name) {
            keys.add(CatalogKey.schema(name));
            keys.add(CatalogKey.SCHEMA_NAMES);
        }
    }
}
