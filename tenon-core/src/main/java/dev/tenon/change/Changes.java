package dev.tenon.change;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Table;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.storage.TableVersion;
import java.util.Optional;

/** Carries out a change: it makes the next catalog, and leaves it to the caller to commit that. */
public final class Changes {
    private Changes() {}

    /** {@code rows} is the count that the statement reports. */
    public record Outcome(Catalog catalog, long rows) {}

    public static Outcome apply(BoundStatement.Change change, Catalog catalog, Workbench bench) {
        if (change instanceof BoundStatement.CreateTable create) {
            return with(catalog, new TableChanges(bench).create(create.definition(), create.rows()), bench);
        } else if (change instanceof BoundStatement.TableChange ofTable) {
            return with(catalog, new TableChanges(bench).apply(ofTable), bench);
        } else if (change instanceof BoundStatement.Analyze analyze) {
            return new Outcome(analyzed(analyze, catalog, bench), 0);
        } else if (change instanceof BoundStatement.CreateView create) {
            return new Outcome(catalog.with(create.view()), 0);
        } else if (change instanceof BoundStatement.DropRelation drop) {
            return new Outcome(catalog.without(drop.relation().name()), 0);
        } else if (change instanceof BoundStatement.CreateSchema create) {
            return new Outcome(catalog.withSchema(create.name()), 0);
        }
        BoundStatement.DropSchema drop = (BoundStatement.DropSchema) change;
        return new Outcome(catalog.withoutSchema(drop.name(), drop.cascade()), 0);
    }

    private static Outcome with(Catalog catalog, TableChanges.Outcome changed, Workbench bench) {
        TableVersion table = changed.table();
        return new Outcome(
                catalog.find(table.name()).equals(Optional.of(table)) ? catalog : catalog.with(bench.track(table)),
                changed.rows());
    }

    private static Catalog analyzed(BoundStatement.Analyze analyze, Catalog catalog, Workbench bench) {
        Analysis analysis = new Analysis(bench.columns(), bench.runner().unforced());
        analyze.files().forEach(file -> analysis.of(file).inform(file.sample()));
        Catalog next = catalog;
        for (Table table : analyze.tables()) {
            next = next.with(bench.track(((TableVersion) table).with(analysis.of(table.source()))));
        }
        return next;
    }
}
