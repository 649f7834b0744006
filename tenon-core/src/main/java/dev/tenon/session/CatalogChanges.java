package dev.tenon.session;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.View;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.BoundStatement.IfExists;
import java.util.Optional;

/** CREATE and DROP. Each holds the catalog's lock from its check to its change, so IF [NOT] EXISTS never loses a race. */
final class CatalogChanges {
    private final Catalog catalog;

    CatalogChanges(Catalog catalog) {
        this.catalog = catalog;
    }

    void apply(BoundStatement bound) {
        synchronized (catalog) {
            if (bound instanceof BoundStatement.CreateView create) {
                add(create.view(), create.ifExists());
            } else if (bound instanceof BoundStatement.CreateSchema create) {
                if (!create.ifNotExists() || !catalog.hasSchema(create.name())) {
                    catalog.createSchema(create.name());
                }
            } else if (bound instanceof BoundStatement.DropRelation drop) {
                if (!drop.ifExists() || catalog.find(drop.name()).isPresent()) {
                    catalog.drop(drop.name());
                }
            } else {
                BoundStatement.DropSchema drop = (BoundStatement.DropSchema) bound;
                if (!drop.ifExists() || catalog.hasSchema(drop.name())) {
                    catalog.dropSchema(drop.name(), drop.cascade());
                }
            }
        }
    }

    /** Whether the relation was added, and not skipped. */
    boolean add(Relation relation, IfExists ifExists) {
        synchronized (catalog) {
            boolean wanted = shouldAdd(relation, ifExists);
            if (wanted) {
                catalog.add(relation, ifExists == IfExists.REPLACE);
            }
            return wanted;
        }
    }

    /** Answers, or fails, as {@link #add} would now: worth asking before the work of filling a table. */
    boolean shouldAdd(Relation relation, IfExists ifExists) {
        Optional<Relation> existing = catalog.find(relation.name());
        if (existing.isPresent() && ifExists == IfExists.SKIP) {
            return false;
        }
        catalog.checkCanAdd(relation.name(), ifExists == IfExists.REPLACE);
        if (existing.isPresent() && !kind(existing.get()).equals(kind(relation))) {
            throw new TenonException(
                    ErrorCode.ALREADY_EXISTS,
                    "\"%s\" is a %s, which a %s cannot replace; drop it first"
                            .formatted(relation.name(), kind(existing.get()), kind(relation)));
        }
        return true;
    }

    private static String kind(Relation relation) {
        return relation instanceof View ? "view" : "table";
    }
}
