package dev.tenon.change;

import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.ChangeVisitor;
import dev.tenon.storage.TableVersion;

/** Executes DDL and DML. It returns the new catalog, which the caller commits. */
public final class Changes implements ChangeVisitor<Changes.Outcome> {
    private final SessionCatalog catalog;
    private final WriteContext context;

    private Changes(SessionCatalog catalog, WriteContext context) {
        this.catalog = catalog;
        this.context = context;
    }

    /** {@code rows} is the count that the statement reports. */
    public record Outcome(SessionCatalog catalog, long rows) {}

    public static Outcome apply(BoundStatement.Change change, SessionCatalog catalog, WriteContext context) {
        return change.accept(new Changes(catalog, context));
    }

    @Override
    public Outcome visitCreateTable(BoundStatement.CreateTable create) {
        return with(create.layer(), new TableChanges(context).create(create.definition(), create.rows()));
    }

    @Override
    public Outcome visitDefine(BoundStatement.Define create) {
        return new Outcome(catalog.with(create.layer(), create.relation()), 0);
    }

    @Override
    public Outcome visitCreateSchema(BoundStatement.CreateSchema create) {
        return new Outcome(catalog.withSchema(create.name()), 0);
    }

    @Override
    public Outcome visitDropRelation(BoundStatement.DropRelation drop) {
        return new Outcome(
                catalog.without(
                        catalog.layerOf(drop.relation()), drop.relation().name()),
                0);
    }

    @Override
    public Outcome visitDropSchema(BoundStatement.DropSchema drop) {
        return new Outcome(catalog.withoutSchema(drop.name(), drop.cascade()), 0);
    }

    @Override
    public Outcome visitAnalyze(BoundStatement.Analyze analyze) {
        StatisticsCollector collector =
                new StatisticsCollector(context.columns(), context.runner().unforced());
        analyze.files().forEach(file -> collector.of(file).applyTo(file.sample()));
        SessionCatalog next = catalog;
        for (Table table : analyze.tables()) {
            // The context does not track these versions: they hold no new files, and may belong to another store.
            next = next.with(catalog.layerOf(table), ((TableVersion) table).with(collector.of(table.source())));
        }
        return new Outcome(next, 0);
    }

    @Override
    public Outcome visitTableChange(BoundStatement.TableChange change) {
        return with(catalog.layerOf(change.table()), change.accept(new TableChanges(context)));
    }

    private Outcome with(Layer layer, TableChanges.Outcome changed) {
        TableVersion table = changed.table();
        return new Outcome(
                catalog.layer(layer).holds(table) ? catalog : catalog.with(layer, context.track(table)),
                changed.rows());
    }
}
