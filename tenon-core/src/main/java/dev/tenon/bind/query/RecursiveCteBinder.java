package dev.tenon.bind.query;

import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.CteBinding;
import dev.tenon.error.Position;
import dev.tenon.expression.Column;
import dev.tenon.plan.Alias;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Binds a CTE of WITH RECURSIVE. The last input of its UNION is the recursive step, which may reference the CTE. The
 * inputs before it are the anchor, which gives the column types.
 */
final class RecursiveCteBinder {
    private final Query.NamedQuery syntax;
    private final OuterScope outerScope;
    private boolean readsItself;

    /** The number of CTE definitions when the binding of the step began. */
    private int ctesBeforeStep;

    RecursiveCteBinder(Query.NamedQuery syntax, OuterScope outerScope) {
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
        OuterScope inner = new QueryBinder(outsideStep()).withCtesOf(query);
        List<QueryBody> parts = union.inputs();
        List<BoundQuery> anchors = parts.subList(0, parts.size() - 1).stream()
                .map(new QueryBinder(inner)::bind)
                .toList();
        BoundQuery anchor =
                anchors.size() == 1 ? anchors.get(0) : new SetOperationBinder(inner).combine(anchors, union);
        BoundQuery typed = anchor.renamed(syntax.columns()).storable(outerScope.columns());
        int id = outerScope.columns().nextId();
        ctesBeforeStep = outerScope.analysis().ctes().size();
        BoundQuery step = new QueryBinder(
                        inner.withCte(new CteBinding(syntax.name().text(), alias -> workTable(id, typed, alias))))
                .bind(parts.get(parts.size() - 1));
        return readsItself
                ? recursion(
                        id,
                        !union.all(),
                        typed,
                        step,
                        parts.get(parts.size() - 1).position())
                : new SetOperationBinder(inner).combine(Lists.concat(anchors, List.of(step)), union);
    }

    /**
     * The scope outside the step. There the CTE's name resolves as it would without RECURSIVE, or else is an error that
     * explains the rule.
     */
    private OuterScope outsideStep() {
        Name name = syntax.name();
        boolean known = outerScope.ctes().stream().anyMatch(item -> name.matches(item.name()))
                || outerScope
                        .context()
                        .catalog()
                        .find(outerScope.qualify(List.of(name)))
                        .isPresent();
        return known
                ? outerScope
                : outerScope.withCte(new CteBinding(name.text(), alias -> {
                    throw BindErrors.invalid(
                            "\"" + name.text()
                                    + "\" can read itself only in the last part of a UNION or UNION ALL, with no ORDER BY or LIMIT after it",
                            name.position());
                }));
    }

    private BoundQuery workTable(int id, BoundQuery anchor, String alias) {
        readsItself = true;
        return new BoundQuery(
                new LogicalWorkTableScan(
                        id, "the last round of " + syntax.name().text(), newAlias(alias), newColumns(anchor)),
                anchor.names());
    }

    private BoundQuery recursion(int id, boolean distinct, BoundQuery anchor, BoundQuery step, Position position) {
        if (step.names().size() != anchor.names().size()) {
            throw BindErrors.invalid(
                    "This side of UNION has %s, and the first has %d"
                            .formatted(
                                    BindErrors.count(step.names().size(), "column"),
                                    anchor.names().size()),
                    position);
        }
        BoundQuery typed = BindErrors.at(position, () -> step.castTo(anchor.types(), outerScope.columns()));
        LogicalPlan anchorPlan = selfContained(anchor);
        LogicalPlan stepPlan = selfContained(typed);
        return new BoundQuery(
                new LogicalRecursiveUnion(
                        id, newAlias(syntax.name().text()), distinct, anchorPlan, stepPlan, newColumns(anchor)),
                anchor.names());
    }

    private LogicalPlan selfContained(BoundQuery part) {
        if (!LogicalPlans.freeColumns(part.plan()).isEmpty()) {
            throw BindErrors.unsupported(
                    "A recursion that reads columns of an enclosing query",
                    syntax.name().position());
        }
        return outerScope.analysis().ctes().wrapRecursive(part.plan(), ctesBeforeStep, outerScope.columns());
    }

    private Alias newAlias(String name) {
        return new Alias(name, outerScope.columns().nextId());
    }

    /** The columns of the work table, which take their names and types from the anchor. */
    private List<Column> newColumns(BoundQuery anchor) {
        List<Type> types = anchor.types();
        return IntStream.range(0, types.size())
                .mapToObj(index -> outerScope.columns().create(anchor.names().get(index), types.get(index)))
                .toList();
    }
}
