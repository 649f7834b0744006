package dev.tenon.bind.query;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.View;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.sql.tree.Name;
import java.util.List;

/**
 * What a query can name besides its own tables.
 *
 * @param schema where a table without one is looked up
 * @param withItems the items of the WITH clauses around it, the nearest first
 * @param outer the places in enclosing queries whose columns it can read, in the order in which they are searched
 * @param openViews the views of which it is a part, the nearest first
 */
public record OuterScope(
        BindContext context, String schema, List<WithItem> withItems, List<NameResolver> outer, List<View> openViews) {
    public static OuterScope ofStatement(BindContext context, String schema) {
        return new OuterScope(context, schema, List.of(), List.of(), List.of());
    }

    public ColumnFactory columns() {
        return context.columns();
    }

    public Analysis analysis() {
        return context.analysis();
    }

    /** Whether this is the query of a CREATE VIEW itself. */
    boolean definesView() {
        return !openViews.isEmpty() && openViews.get(0).isDraft();
    }

    OuterScope with(WithItem item) {
        return new OuterScope(context, schema, Lists.concat(List.of(item), withItems), outer, openViews);
    }

    /** With these places searched before all others. */
    OuterScope inside(List<NameResolver> resolvers) {
        return new OuterScope(context, schema, withItems, Lists.concat(resolvers, outer), openViews);
    }

    /** With these places searched after all others. */
    OuterScope beside(List<NameResolver> resolvers) {
        return new OuterScope(context, schema, withItems, Lists.concat(outer, resolvers), openViews);
    }

    /** A view sees nothing of the query that reads it. */
    public OuterScope inView(View view) {
        return new OuterScope(
                context.inView(view),
                view.defaultSchema(),
                List.of(),
                List.of(),
                Lists.concat(List.of(view), openViews));
    }

    public QualifiedName qualify(List<Name> parts) {
        if (parts.size() > 2) {
            throw BindErrors.invalid(
                    "\"" + Name.dotted(parts) + "\" has too many parts: a table is named as table or schema.table",
                    parts.get(0).position());
        }
        return new QualifiedName(
                parts.size() == 2 ? parts.get(0).text() : schema,
                parts.get(parts.size() - 1).text());
    }

    Relation relation(List<Name> parts) {
        refuseTemporaryInStoredView(parts);
        return BindErrors.at(parts.get(0).position(), () -> context.catalog().get(qualify(parts)));
    }

    /** {@code user} is the statement that cannot do with an attached table. */
    public Relation ownRelation(List<Name> parts, String user) {
        requireOwn(qualify(parts).schema(), user, parts.get(0).position());
        return relation(parts);
    }

    public void requireOwn(String schemaName, String user, Position position) {
        if (context.catalog().isAttached(schemaName)) {
            throw new TenonException(
                    ErrorCode.READ_ONLY,
                    "\"%s\" is an attached database, which is read-only, so it takes no %s".formatted(schemaName, user),
                    position);
        }
    }

    /** {@code user} is the statement that cannot do with a view. */
    public Table table(List<Name> parts, String user) {
        Relation relation = ownRelation(parts, user);
        if (relation instanceof Table table) {
            return table;
        }
        throw BindErrors.invalid(
                "\"" + relation.name() + "\" is a view, and " + user + " needs a table",
                parts.get(0).position());
    }

    /** Those of the current schema. */
    public List<Table> tables() {
        return context.catalog().relations(schema).stream()
                .filter(Table.class::isInstance)
                .map(Table.class::cast)
                .toList();
    }

    public String existingSchema(Name name) {
        return BindErrors.at(name.position(), () -> context.catalog().schemaNamed(name.text()));
    }

    /** Refused even where the name hides a stored table, since the view would then not read what its query alone does. */
    private void refuseTemporaryInStoredView(List<Name> parts) {
        if (definesView()
                && !openViews.get(0).temporary()
                && context.catalog().layer(Layer.SESSION).find(qualify(parts)).isPresent()) {
            throw BindErrors.invalid(
                    "\"" + qualify(parts) + "\" is temporary, so a stored view cannot read it; write CREATE TEMP VIEW",
                    parts.get(0).position());
        }
    }
}
