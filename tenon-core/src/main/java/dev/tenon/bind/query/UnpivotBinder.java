package dev.tenon.bind.query;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ExpressionBinder;
import dev.tenon.bind.expression.NameResolver;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.Scope;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.Not;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds UNPIVOT as an UNNEST of two lists side by side: the names of the columns, and their values. */
record UnpivotBinder(OuterScope outerScope, BoundTable input) {
    BoundTable bind(FromItem.Unpivot unpivot) {
        QueryBlock block = new QueryBlock(outerScope, input.scope());
        NameResolver resolver = block.resolver(Clause.FROM);
        int width = unpivot.valueColumns().size();
        List<Expression> names = new ArrayList<>();
        List<List<Expression>> rows = new ArrayList<>();
        for (SelectItem.Single item : columns(unpivot)) {
            List<SqlExpression> fields =
                    item.expression() instanceof SqlExpression.Row row ? row.fields() : List.of(item.expression());
            if (fields.size() != width) {
                throw BindErrors.invalid(
                        "This UNPIVOT takes " + BindErrors.count(width, "column") + " at a time",
                        item.expression().position());
            }
            List<Expression> values = new ExpressionBinder(resolver).bindAll(fields);
            names.add(new Literal(Type.VARCHAR, nameOf(item, values)));
            rows.add(values);
        }
        List<Expression> lists = new ArrayList<>(List.of(NestedExpressions.list(names)));
        for (int field = 0; field < width; field++) {
            int place = field;
            lists.add(BindErrors.at(
                    unpivot.position(), () -> NestedExpressions.list(Lists.map(rows, row -> row.get(place)))));
        }
        List<Name> added = Lists.concat(List.of(unpivot.nameColumn()), unpivot.valueColumns());
        List<Column> columns = IntStream.range(0, lists.size())
                .mapToObj(index -> outerScope
                        .columns()
                        .create(added.get(index).text(), lists.get(index).type().element()))
                .toList();
        LogicalPlan plan = new LogicalUnnest(
                block.subqueries().attach(input.plan(), lists), List.copyOf(lists), columns, null, false);
        if (!unpivot.keepsNulls()) {
            plan = new LogicalFilter(
                    plan,
                    Expressions.or(Lists.map(columns.subList(1, columns.size()), value -> new Not(new IsNull(value)))));
        }
        Projection result = new Projection(plan, outerScope.columns());
        List<Scope.Entry> kept = Lists.filter(
                input.scope().star(List.of()), entry -> !resolver.references().containsKey(entry.column()));
        Lists.concat(Lists.map(kept, Scope.Entry::column), columns)
                .forEach(column -> result.add(column, column.name()));
        return BoundTable.of(
                new BoundQuery(
                                result.plan(),
                                Lists.concat(Lists.map(kept, Scope.Entry::name), Lists.map(added, Name::text)))
                        .withDistinctNames(),
                null,
                null);
    }

    /** An expression of one column, such as a cast, is named after that column. */
    private String nameOf(SelectItem.Single item, List<Expression> values) {
        Set<Column> read = Expressions.columnsOf(values);
        List<Scope.Entry> entries = Lists.filter(input.scope().entries(), entry -> read.contains(entry.column()));
        return item.alias() == null && values.size() == 1 && entries.size() == 1
                ? entries.get(0).name()
                : PivotBinder.nameOf(item);
    }

    private List<SelectItem.Single> columns(FromItem.Unpivot unpivot) {
        if (!(unpivot.columns().get(0) instanceof SelectItem.Star star)) {
            return Lists.map(unpivot.columns(), SelectItem.Single.class::cast);
        }
        Scope all = new Scope(input.scope().star(List.of()));
        List<Scope.Entry> entries = new ArrayList<>(all.entries());
        star.excluded().forEach(name -> entries.removeAll(all.excludedBy(name, List.of())));
        return Lists.map(
                entries, entry -> new SelectItem.Single(PivotBinder.referenceTo(entry, star.position()), null));
    }
}
