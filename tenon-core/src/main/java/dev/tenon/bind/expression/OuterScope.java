package dev.tenon.bind.expression;

import dev.tenon.bind.context.Analysis;
import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.CteBinding;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.View;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Name;
import java.util.List;

/**
 * Everything that a query can reference besides its own FROM clause: the catalog, CTEs, and the columns of enclosing
 * queries.
 *
 * @param schema the schema of unqualified table names
 * @param ctes the visible CTEs, innermost first
 * @param enclosing the resolvers of the enclosing queries, in search order
 * @param viewStack the views that are being expanded, innermost first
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

    /** Adds resolvers that are searched before all others. */
    public OuterScope withInnermost(List<NameResolver> resolvers) {
        return new OuterScope(context, schema, ctes, Lists.concat(resolvers, enclosing), viewStack);
    }

    /** Adds resolvers that are searched after all others. */
    public OuterScope withOutermost(List<NameResolver> resolvers) {
        return new OuterScope(context, schema, ctes, Lists.concat(enclosing, resolvers), viewStack);
    }

    /** The scope of a view's query, which sees nothing of the query that references the view. */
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

    /**
     * Resolves a table or view that is not in an attached database. {@code operation} names the statement in the error.
     */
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

    /** Resolves a table of this database, and rejects a view. {@code operation} names the statement in the error. */
    public Table table(List<Name> parts, String operation) {
        Relation relation = localRelation(parts, operation);
        if (relation instanceof Table table) {
            return table;
        }
        throw BindErrors.invalid(
                "\"" + relation.name() + "\" is a " + (relation.hasRows() ? "view" : "sequence") + ", and " + operation
                        + " needs a table",
                parts.get(0).position());
    }

    /** The tables of the current schema. */
    public List<Table> tables() {
        return context.catalog().relations(schema).stream()
                .filter(Table.class::isInstance)
                .map(Table.class::cast)
                .toList();
    }

    public String existingSchema(Name name) {
        return BindErrors.at(name.position(), () -> context.catalog().schemaNamed(name.text()));
    }

    /**
     * Rejects this even if the temporary table shadows a stored one, since the view would then read other rows than its
     * query run alone.
     */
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
