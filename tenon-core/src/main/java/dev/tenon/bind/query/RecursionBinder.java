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
    private final Surroundings surroundings;
    private boolean readsItself;

    /** How many shared plans there were when the binding of the step began. */
    private int plansBeforeStep;

    RecursionBinder(Query.NamedQuery syntax, Surroundings surroundings) {
        this.syntax = syntax;
        this.surroundings = surroundings;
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
        Surroundings inner = new QueryBinder(outsideStep()).withItemsOf(query);
        List<QueryBody> parts = union.inputs();
        List<BoundQuery> starts = parts.subList(0, parts.size() - 1).stream()
                .map(new QueryBinder(inner)::bind)
                .toList();
        BoundQuery start = starts.size() == 1 ? starts.get(0) : new QueryBinder(inner).combine(starts, union);
        BoundQuery typed = start.renamed(syntax.columns()).storable(surroundings.columns());
        Recursion.Item item = new Recursion.Item(
                surroundings.columns().nextId(),
                syntax.name().text(),
                new BoundStatement.Query(typed.plan(), typed.names()).fields(),
                !union.all());
        plansBeforeStep = surroundings.binding().sharedPlans().size();
        BoundQuery step = new QueryBinder(inner.with(new WithItem(item.name(), alias -> lastRound(item, alias))))
                .bind(parts.get(parts.size() - 1));
        return readsItself
                ? recursion(item, typed, step, parts.get(parts.size() - 1).position())
                : new QueryBinder(inner).combine(Surroundings.concat(starts, List.of(step)), union);
    }

    /** There the item's name means what it would without RECURSIVE, if it means anything. */
    private Surroundings outsideStep() {
        Name name = syntax.name();
        boolean known = surroundings.withItems().stream().anyMatch(item -> name.matches(item.name()))
                || surroundings
                        .binding()
                        .catalog()
                        .find(surroundings.qualify(List.of(name)))
                        .isPresent();
        return known
                ? surroundings
                : surroundings.with(new WithItem(name.text(), alias -> {
                    throw Errors.invalid(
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
            throw Errors.invalid(
                    "This side of UNION has %s, and the first has %d"
                            .formatted(
                                    Errors.count(step.names().size(), "column"),
                                    start.names().size()),
                    position);
        }
        BoundQuery typed = Errors.at(position, () -> step.castTo(start.types(), surroundings.columns()));
        return scan(new Recursion.Bound(item, standingAlone(start), standingAlone(typed)), item.name());
    }

    private LogicalPlan standingAlone(BoundQuery part) {
        if (!LogicalPlans.freeColumns(part.plan()).isEmpty()) {
            throw Errors.unsupported(
                    "A recursion that reads columns of an enclosing query",
                    syntax.name().position());
        }
        return surroundings
                .binding()
                .sharedPlans()
                .aroundRecursive(part.plan(), plansBeforeStep, surroundings.columns());
    }

    private BoundQuery scan(Recursion rows, String alias) {
        return BoundQuery.scanning(rows, alias, surroundings.columns());
    }
}
