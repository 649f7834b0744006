package dev.tenon.bind;

import dev.tenon.expression.Column;
import dev.tenon.plan.Alias;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.sql.Query;
import java.util.List;
import java.util.stream.IntStream;

/** An item of WITH. Its uses share one plan, unless it reads an enclosing query: then each binds it anew. */
final class WithItem {
    private final Query.NamedQuery syntax;
    private final Surroundings surroundings;
    private final BoundQuery definition;
    private final boolean correlated;
    private final int id;

    WithItem(Query.NamedQuery syntax, Surroundings surroundings) {
        this.syntax = syntax;
        this.surroundings = surroundings;
        this.definition = bind(syntax, surroundings);
        this.correlated = !LogicalPlans.freeColumns(definition.plan()).isEmpty();
        this.id = surroundings.columns().nextId();
        if (!correlated) {
            surroundings.binding().sharedPlans().define(id, syntax.name().text(), definition.plan());
        }
    }

    private static BoundQuery bind(Query.NamedQuery syntax, Surroundings surroundings) {
        return new QueryBinder(surroundings)
                .bind(syntax.query())
                .renamed(syntax.columns())
                .withDistinctNames();
    }

    String name() {
        return syntax.name().text();
    }

    /** The item's rows, in columns that no other use has. */
    BoundQuery use(String alias) {
        if (correlated) {
            return bind(syntax, surroundings);
        }
        List<Column> sources = definition.plan().columns();
        List<Column> columns = IntStream.range(0, sources.size())
                .mapToObj(i -> surroundings
                        .columns()
                        .create(definition.names().get(i), sources.get(i).type()))
                .toList();
        return new BoundQuery(
                new LogicalPlan.SharedScan(
                        id, new Alias(alias, surroundings.columns().nextId()), columns, sources),
                definition.names());
    }
}
