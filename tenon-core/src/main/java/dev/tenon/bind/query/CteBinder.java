package dev.tenon.bind.query;

import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.CteBinding;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import java.util.Iterator;
import java.util.List;

/** Binds one common table expression (CTE) of a WITH clause. */
final class CteBinder {
    private CteBinder() {}

    /** All references share one plan, unless the CTE is correlated: then each reference binds it again. */
    static CteBinding bind(Query.NamedQuery syntax, OuterScope outerScope) {
        String name = syntax.name().text();
        BoundQuery definition = bindQuery(syntax, outerScope);
        if (!LogicalPlans.freeColumns(definition.plan()).isEmpty()) {
            return LogicalPlans.isVolatile(definition.plan())
                    ? readOnce(syntax.name(), definition)
                    : new CteBinding(name, alias -> bindQuery(syntax, outerScope));
        }
        int id = outerScope.columns().nextId();
        outerScope.analysis().ctes().define(id, name, definition.plan());
        return CteBinding.shared(id, name, definition, outerScope.columns());
    }

    /**
     * For a correlated, volatile CTE. A second reference would bind it again and see other values, so that is rejected.
     */
    private static CteBinding readOnce(Name name, BoundQuery definition) {
        Iterator<BoundQuery> once = List.of(definition).iterator();
        return new CteBinding(name.text(), alias -> {
            if (!once.hasNext()) {
                throw BindErrors.unsupported(
                        "A second use of a WITH item that both calls random() and reads an enclosing query",
                        name.position());
            }
            return once.next();
        });
    }

    private static BoundQuery bindQuery(Query.NamedQuery syntax, OuterScope outerScope) {
        BoundQuery rows = syntax.recursive()
                ? new RecursiveCteBinder(syntax, outerScope).bind()
                : new QueryBinder(outerScope).bind(syntax.query());
        return rows.renamed(syntax.columns()).withDistinctNames();
    }
}
