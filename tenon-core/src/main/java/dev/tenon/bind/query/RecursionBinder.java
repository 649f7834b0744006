package dev.tenon.bind.query;

import dev.tenon.error.Position;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.Recursion;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import java.util.List;

/** Binds an item of WITH RECURSIVE. The last part of its UNION is the step, which may read the item; the parts before give the types. */
final class RecursionBinder {
    private final Query.NamedQuery syntax;
    private final OuterScope outerScope;
    private boolean readsItself;

    /** How many shared plans there were when the binding of the step began. */
    private int plansBeforeStep;

    RecursionBinder(Query.NamedQuery syntax, OuterScope outerScope) {
        this.syntax = syntax;
        this.outerScope = outerScope;
    }

    BoundQuery bind() {
        Query query = syntax.query();
        if (!(query.body() instanceof QueryBody.SetOperation union)
                || union.operator() != QueryBody.SetOperator.UNION
                || union.byName()
                || !query.order().isEmpty()
                || query.limit() != null
                || query.offset() != null) {
            return new QueryBinder(outsideStep()).bind(query);
        }
        OuterScope inner = new QueryBinder(outsideStep()).withItemsOf(query);
        List<QueryBody> parts = union.inputs();
        List<BoundQuery> starts = parts.subList(0, parts.size() - 1).stream()
                .map(new QueryBinder(inner)::bind)
                .toList();
        BoundQuery start = starts.size() == 1 ? starts.get(0) : new QueryBinder(inner).combine(starts, union);
        BoundQuery typed = start.renamed(syntax.columns()).storable(outerScope.columns());
        Recursion.Item item = new Recursion.Item(
                outerScope.columns().nextId(),
                syntax.name().text(),
                new BoundStatement.Query(typed.plan(), typed.names()).fields(),
                !union.all());
        plansBeforeStep = outerScope.context().sharedPlans().size();
        BoundQuery step = new QueryBinder(inner.with(new WithItem(item.name(), alias -> lastRound(item, alias))))
                .bind(parts.get(parts.size() - 1));
        return readsItself
                ? recursion(item, typed, step, parts.get(parts.size() - 1).position())
                : new QueryBinder(inner).combine(OuterScope.concat(starts, List.of(step)), union);
    }

    /** There the item's name means what it would without RECURSIVE, if it means anything. */
    private OuterScope outsideStep() {
        Name name = syntax.name();
        boolean known = outerScope.withItems().stream().anyMatch(item -> name.matches(item.name()))
                || outerScope
                        .context()
                        .catalog()
                        .find(outerScope.qualify(List.of(name)))
                        .isPresent();
        return known
                ? outerScope
                : outerScope.with(new WithItem(name.text(), alias -> {
                    throw BindErrors.invalid(
                            "\"" + name.text()
                                    + "\" can read itself only in the last part of a UNION or UNION ALL, with no ORDER BY or LIMIT after it",
                            name.position());
                }));
    }

    private BoundQuery lastRound(Recursion.Item item, String alias) {
        readsItself = true;
        return scan(new Recursion.LastRound(item), alias);
    }

    private BoundQuery recursion(Recursion.Item item, BoundQuery start, BoundQuery step, Position position) {
        if (step.names().size() != start.names().size()) {
            throw BindErrors.invalid(
                    "This side of UNION has %s, and the first has %d"
                            .formatted(
                                    BindErrors.count(step.names().size(), "column"),
                                    start.names().size()),
                    position);
        }
        BoundQuery typed = BindErrors.at(position, () -> step.castTo(start.types(), outerScope.columns()));
        return scan(new Recursion.Bound(item, standingAlone(start), standingAlone(typed)), item.name());
    }

    private LogicalPlan standingAlone(BoundQuery part) {
        if (!LogicalPlans.freeColumns(part.plan()).isEmpty()) {
            throw BindErrors.unsupported(
                    "A recursion that reads columns of an enclosing query",
                    syntax.name().position());
        }
        return outerScope.context().sharedPlans().aroundRecursive(part.plan(), plansBeforeStep, outerScope.columns());
    }

    private BoundQuery scan(Recursion rows, String alias) {
        return BoundQuery.scanning(rows, alias, outerScope.columns());
    }
}
