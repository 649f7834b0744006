package dev.tenon.bind;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.Name;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A plan whose columns are exactly those of a query, and their names. */
record BoundQuery(LogicalPlan plan, List<String> names) {
    List<Type> types() {
        return plan.columns().stream().map(Column::type).toList();
    }

    /** With new names for the first columns. */
    BoundQuery renamed(List<Name> aliases) {
        if (aliases.size() > names.size()) {
            throw Errors.invalid(
                    Errors.count(aliases.size(), "name") + " are given for " + Errors.count(names.size(), "column"),
                    aliases.get(names.size()).position());
        }
        Errors.requireDistinct(aliases, "Column");
        List<String> given = aliases.stream().map(Name::text).toList();
        return new BoundQuery(plan, Surroundings.concat(given, names.subList(given.size(), names.size())));
    }

    /** Numbers each repeat of a name: {@code a, a_1, a_2}. */
    BoundQuery withDistinctNames() {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            String candidate = name;
            for (int repeat = 1; !taken.add(candidate); repeat++) {
                candidate = name + "_" + repeat;
            }
            distinct.add(candidate);
        }
        return new BoundQuery(plan, List.copyOf(distinct));
    }

    BoundQuery castTo(List<Type> types, ColumnFactory factory) {
        Projection projection = new Projection(plan, factory);
        List<Column> columns = plan.columns();
        for (int i = 0; i < columns.size(); i++) {
            projection.add(TypedExpressions.cast(columns.get(i), types.get(i), false), names.get(i));
        }
        return new BoundQuery(projection.plan(), names);
    }

    /** A table or file needs distinct names, and has no type for a bare NULL. */
    BoundQuery storable(ColumnFactory factory) {
        return castTo(
                        types().stream()
                                .map(type -> type.equals(Type.NULL) ? Type.INTEGER : type)
                                .toList(),
                        factory)
                .withDistinctNames();
    }

    /** As the whole of its statement. */
    BoundStatement.Query asResult(Binding binding) {
        return new BoundStatement.Query(binding.sharedPlans().around(plan), names);
    }
}
