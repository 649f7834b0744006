package dev.tenon.bind.query;

import dev.tenon.error.Position;
import dev.tenon.expression.Expression;
import dev.tenon.sql.tree.GroupingElement;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Spells out the sets of keys that a GROUP BY stands for. */
final class KeySets {
    /** As PostgreSQL allows: a CUBE of 12 keys. Each set is one more copy of the rows. */
    private static final int MAX_SETS = 4096;

    private static final List<Set<Expression>> NO_KEYS = List.of(Set.of());

    private final Function<SqlExpression, Expression> binder;
    private final Position position;

    KeySets(Function<SqlExpression, Expression> binder, Position position) {
        this.binder = binder;
        this.position = position;
    }

    List<Set<Expression>> of(List<GroupingElement> elements) {
        List<Set<Expression>> sets = NO_KEYS;
        for (GroupingElement element : elements) {
            sets = product(sets, setsOf(element));
        }
        return sets;
    }

    private List<Set<Expression>> setsOf(GroupingElement element) {
        List<Set<Expression>> sets = NO_KEYS;
        if (element instanceof GroupingElement.Rollup rollup) {
            for (GroupingElement.Keys part : rollup.parts()) {
                sets = OuterScope.concat(product(sets.subList(0, 1), setsOf(part)), sets);
            }
        } else if (element instanceof GroupingElement.Cube cube) {
            for (GroupingElement.Keys part : cube.parts()) {
                sets = product(sets, OuterScope.concat(setsOf(part), NO_KEYS));
            }
        } else if (element instanceof GroupingElement.Sets listed) {
            sets = listed.elements().stream()
                    .flatMap(each -> setsOf(each).stream())
                    .limit(MAX_SETS + 1L)
                    .toList();
        } else {
            sets = List.of(((GroupingElement.Keys) element)
                    .terms().stream().map(binder).collect(Collectors.toCollection(LinkedHashSet::new)));
        }
        return sets;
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
