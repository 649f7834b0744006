package dev.tenon.bind.query;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.Alias;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A name that WITH gives to some rows. {@code uses} gives them for an alias, in columns that no other use has. */
record WithItem(String name, Function<String, BoundQuery> uses) {
    /** Its uses share one plan, unless it reads an enclosing query: then each binds it anew. */
    static WithItem of(Query.NamedQuery syntax, OuterScope outerScope) {
        String name = syntax.name().text();
        BoundQuery definition = bind(syntax, outerScope);
        if (!LogicalPlans.freeColumns(definition.plan()).isEmpty()) {
            return LogicalPlans.isVolatile(definition.plan())
                    ? readOnce(syntax.name(), definition)
                    : new WithItem(name, alias -> bind(syntax, outerScope));
        }
        int id = outerScope.columns().nextId();
        outerScope.context().sharedPlans().define(id, name, definition.plan());
        return shared(id, name, definition, outerScope.columns());
    }

    /** An item whose uses read the {@link LogicalWith} of this id. */
    static WithItem shared(int id, String name, BoundQuery definition, ColumnFactory factory) {
        List<Column> sources = definition.plan().columns();
        return new WithItem(name, alias -> {
            List<Column> columns = IntStream.range(0, sources.size())
                    .mapToObj(i -> factory.create(
                            definition.names().get(i), sources.get(i).type()))
                    .toList();
            return new BoundQuery(
                    new LogicalSharedScan(id, new Alias(alias, factory.nextId()), columns, sources),
                    definition.names());
        });
    }

    BoundQuery use(String alias) {
        return uses.apply(alias);
    }

    /** A second use would have to bind the item anew, and so would get other draws. */
    private static WithItem readOnce(Name name, BoundQuery definition) {
        Iterator<BoundQuery> once = List.of(definition).iterator();
        return new WithItem(name.text(), alias -> {
            if (!once.hasNext()) {
                throw BindErrors.unsupported(
                        "A second use of a WITH item that both calls random() and reads an enclosing query",
                        name.position());
            }
            return once.next();
        });
    }

    private static BoundQuery bind(Query.NamedQuery syntax, OuterScope outerScope) {
        BoundQuery rows = syntax.mayRecurse()
                ? new RecursionBinder(syntax, outerScope).bind()
                : new QueryBinder(outerScope).bind(syntax.query());
        return rows.renamed(syntax.columns()).withDistinctNames();
    }
}
