package dev.tenon.bind.expression;

import dev.tenon.bind.context.Analysis;
import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.CteBinding;
import dev.tenon.bind.scope.Lists;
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
 * @param ctes the items of the WITH clauses around it, the nearest first
 * @param enclosing the places in enclosing queries whose columns it can read, in the order in which they are searched
 * @param viewStack the views of which it is a part, the nearest first
 */
public record OuterScope(
        BindContext context, String schema, List<CteBinding> ctes, List<NameResolver> enclosing, List<View> viewStack) {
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
    public boolean definesView() {
        return !viewStack.isEmpty() && viewStack.get(0).isDraft();
    }

    public OuterScope withCte(CteBinding item) {
        return new OuterScope(context, schema, Lists.concat(List.of(item), ctes), enclosing, viewStack);
    }

    /** With these places searched before all others. */
    public OuterScope withInnermost(List<NameResolver> resolvers) {
        return new OuterScope(context, schema, ctes, Lists.concat(resolvers, enclosing), viewStack);
    }

    /** With these places searched after all others. */
    public OuterScope withOutermost(List<NameResolver> resolvers) {
        return new OuterScope(context, schema, ctes, Lists.concat(enclosing, resolvers), viewStack);
    }

    /** A view sees nothing of the query that reads it. */
    public OuterScope inView(View view) {
        return new OuterScope(
                context.inView(view),
                view.defaultSchema(),
                List.of(),
                List.of(),
                Lists.concat(List.of(view), viewStack));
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

    public Relation relation(List<Name> parts) {
        refuseTemporaryInStoredView(parts);
        return BindErrors.at(parts.get(0).position(), () -> context.catalog().get(qualify(parts)));
    }

    /** {@code user} is the statement that cannot do with an attached table. */
    public Relation localRelation(List<Name> parts, String operation) {
        requireLocal(qualify(parts).schema(), operation, parts.get(0).position());
        return relation(parts);
    }

    public void requireLocal(String schemaName, String operation, Position position) {
        if (context.catalog().isAttached(schemaName)) {
            throw new TenonException(
                    ErrorCode.READ_ONLY,
                    "\"%s\" is an attached database, which is read-only, so it takes no %s"
                            .formatted(schemaName, operation),
                    position);
        }
    }

    /** {@code user} is the statement that cannot do with a view. */
    public Table table(List<Name> parts, String operation) {
        Relation relation = localRelation(parts, operation);
        if (relation instanceof Table table) {
            return table;
        }
        throw BindErrors.invalid(
                "\"" + relation.name() + "\" is a view, and " + operation + " needs a table",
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
                && !viewStack.get(0).temporary()
                && context.catalog().layer(Layer.SESSION).find(qualify(parts)).isPresent()) {
            throw BindErrors.invalid(
                    "\"" + qualify(parts) + "\" is temporary, so a stored view cannot read it; write CREATE TEMP VIEW",
                    parts.get(0).position());
        }
    }
}
