package dev.tenon.change;

import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.storage.TableVersion;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries out a change: it makes the next catalog, and leaves it to the caller to commit that. */
public final class Changes {
    private Changes() {}

    /** {@code rows} is the count that the statement reports. */
    public record Outcome(SessionCatalog catalog, long rows) {}

    /** The layers of the catalog that a change writes to. */
    public static Set<Layer> layers(BoundStatement.Change change, SessionCatalog catalog) {
        if (change instanceof BoundStatement.CreateTable create) {
            return Set.of(create.layer());
        } else if (change instanceof BoundStatement.TableChange ofTable) {
            return Set.of(catalog.layerOf(ofTable.table()));
        } else if (change instanceof BoundStatement.Analyze analyze) {
            return analyze.tables().stream().map(catalog::layerOf).collect(Collectors.toSet());
        } else if (change instanceof BoundStatement.CreateView create) {
            return Set.of(create.layer());
        } else if (change instanceof BoundStatement.DropRelation drop) {
            return Set.of(catalog.layerOf(drop.relation()));
        }
        return change instanceof BoundStatement.DropSchema ? Set.of(Layer.values()) : Set.of(Layer.DATABASE);
    }

    public static Outcome apply(BoundStatement.Change change, SessionCatalog catalog, WriteContext context) {
        if (change instanceof BoundStatement.CreateTable create) {
            return with(
                    catalog,
                    create.layer(),
                    new TableChanges(context).create(create.definition(), create.rows()),
                    context);
        } else if (change instanceof BoundStatement.TableChange ofTable) {
            return with(catalog, catalog.layerOf(ofTable.table()), new TableChanges(context).apply(ofTable), context);
        } else if (change instanceof BoundStatement.Analyze analyze) {
            return new Outcome(analyzed(analyze, catalog, context), 0);
        } else if (change instanceof BoundStatement.CreateView create) {
            return new Outcome(catalog.with(create.layer(), create.view()), 0);
        } else if (change instanceof BoundStatement.DropRelation drop) {
            return new Outcome(
                    catalog.without(
                            catalog.layerOf(drop.relation()), drop.relation().name()),
                    0);
        } else if (change instanceof BoundStatement.CreateSchema create) {
            return new Outcome(catalog.withSchema(create.name()), 0);
        }
        BoundStatement.DropSchema drop = (BoundStatement.DropSchema) change;
        return new Outcome(catalog.withoutSchema(drop.name(), drop.cascade()), 0);
    }

    private static Outcome with(
            SessionCatalog catalog, Layer layer, TableChanges.Outcome changed, WriteContext context) {
        TableVersion table = changed.table();
        return new Outcome(
                catalog.layer(layer).holds(table) ? catalog : catalog.with(layer, context.track(table)),
                changed.rows());
    }

    /** The bench does not track the new versions: they hold nothing new, and may belong to another store than the bench's. */
    private static SessionCatalog analyzed(
            BoundStatement.Analyze analyze, SessionCatalog catalog, WriteContext context) {
        StatisticsCollector analysis =
                new StatisticsCollector(context.columns(), context.runner().unforced());
        analyze.files().forEach(file -> analysis.of(file).inform(file.sample()));
        SessionCatalog next = catalog;
        for (Table table : analyze.tables()) {
            next = next.with(catalog.layerOf(table), ((TableVersion) table).with(analysis.of(table.source())));
        }
        return next;
    }
}
