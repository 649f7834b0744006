package dev.tenon.change;

import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.ChangeVisitor;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the layers of the catalog that a change writes to. */
record WrittenLayers(SessionCatalog catalog) implements ChangeVisitor<Set<Layer>> {
    @Override
    public Set<Layer> visitCreateTable(BoundStatement.CreateTable create) {
        return Set.of(create.layer());
    }

    @Override
    public Set<Layer> visitCreateView(BoundStatement.CreateView create) {
        return Set.of(create.layer());
    }

    @Override
    public Set<Layer> visitCreateSchema(BoundStatement.CreateSchema create) {
        return Set.of(Layer.DATABASE);
    }

    @Override
    public Set<Layer> visitDropRelation(BoundStatement.DropRelation drop) {
        return Set.of(catalog.layerOf(drop.relation()));
    }

    @Override
    public Set<Layer> visitDropSchema(BoundStatement.DropSchema drop) {
        return Set.of(Layer.values());
    }

    @Override
    public Set<Layer> visitAnalyze(BoundStatement.Analyze analyze) {
        return analyze.tables().stream().map(catalog::layerOf).collect(Collectors.toSet());
    }

    @Override
    public Set<Layer> visitTableChange(BoundStatement.TableChange change) {
        return Set.of(catalog.layerOf(change.table()));
    }
}
