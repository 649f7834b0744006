package dev.tenon.bind.query;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.error.Position;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.GroupingElement;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Expands the elements of a GROUP BY, with its ROLLUP, CUBE and GROUPING SETS, into a list of grouping sets. */
final class GroupingSetExpander implements GroupingElement.Visitor<List<Set<Expression>>> {
    /** PostgreSQL's limit, which allows a CUBE of 12 keys. Each set is one more copy of the rows. */
    private static final int MAX_SETS = 4096;

    private static final List<Set<Expression>> NO_KEYS = List.of(Set.of());

    private final Function<SqlExpression, Expression> binder;
    private final Position position;

    GroupingSetExpander(Function<SqlExpression, Expression> binder, Position position) {
        this.binder = binder;
        this.position = position;
    }

    List<Set<Expression>> of(List<GroupingElement> elements) {
        List<Set<Expression>> sets = NO_KEYS;
        for (GroupingElement element : elements) {
            sets = product(sets, element.accept(this));
        }
        return sets;
    }

    @Override
    public List<Set<Expression>> visitKeys(GroupingElement.Keys keys) {
        return List.of(keys.expressions().stream().map(binder).collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    @Override
    public List<Set<Expression>> visitRollup(GroupingElement.Rollup rollup) {
        List<Set<Expression>> sets = NO_KEYS;
        for (GroupingElement.Keys part : rollup.parts()) {
            sets = Lists.concat(product(sets.subList(0, 1), visitKeys(part)), sets);
        }
        return sets;
    }

    @Override
    public List<Set<Expression>> visitCube(GroupingElement.Cube cube) {
        List<Set<Expression>> sets = NO_KEYS;
        for (GroupingElement.Keys part : cube.parts()) {
            sets = product(sets, Lists.concat(visitKeys(part), NO_KEYS));
        }
        return sets;
    }

    @Override
    public List<Set<Expression>> visitSets(GroupingElement.Sets sets) {
        return sets.elements().stream()
                .flatMap(element -> element.accept(this).stream())
                .limit(MAX_SETS + 1L)
                .toList();
    }

    private List<Set<Expression>> product(List<Set<Expression>> left, List<Set<Expression>> right) {
        if ((long) left.size() * right.size() > MAX_SETS) {
            throw BindErrors.invalid("GROUP BY can have at most " + MAX_SETS + " grouping sets", position);
        }
        List<Set<Expression>> sets = new ArrayList<>();
        for (Set<Expression> first : left) {
            for (Set<Expression> second : right) {
                Set<Expression> both = new LinkedHashSet<>(first);
                both.addAll(second);
                sets.add(both);
            }
        }
        return sets;
    }
}
