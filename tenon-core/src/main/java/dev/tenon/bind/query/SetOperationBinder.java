package dev.tenon.bind.query;

import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.error.Position;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Binds UNION, INTERSECT and EXCEPT. The inputs are cast to common types, and the first gives the column names. */
final class SetOperationBinder {
    private final OuterScope outerScope;

    SetOperationBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    BoundQuery bind(QueryBody.SetOperation operation) {
        List<BoundQuery> inputs = new ArrayList<>();
        for (QueryBody input : operation.inputs()) {
            inputs.add(new QueryBinder(outerScope).bind(input));
        }
        if (operation.byName()) {
            alignByName(inputs, operation);
        }
        return combine(inputs, operation);
    }

    /** Applies the operation to these bound inputs, which are all of its inputs or a prefix of them. */
    BoundQuery combine(List<BoundQuery> inputs, QueryBody.SetOperation operation) {
        List<String> names = inputs.get(0).names();
        List<Type> types = new ArrayList<>(inputs.get(0).types());
        for (int i = 1; i < inputs.size(); i++) {
            widen(
                    types,
                    inputs.get(i).types(),
                    operation,
                    operation.inputs().get(i).position());
        }
        ColumnFactory factory = outerScope.columns();
        boolean compares = !operation.all() || operation.operator() != QueryBody.SetOperator.UNION;
        List<Boolean> comparedWithUuid = IntStream.range(0, types.size())
                .mapToObj(position -> hasUuid(inputs, position))
                .toList();
        BiFunction<Expression, Integer, Expression> cast = (value, position) -> compares
                ? TypedExpressions.castToCompare(value, types.get(position), comparedWithUuid.get(position))
                : TypedExpressions.cast(value, types.get(position), false);
        List<LogicalPlan> plans = BindErrors.at(
                operation.position(),
                () -> inputs.stream()
                        .map(input -> input.castTo(types, cast, factory).plan())
                        .toList());
        List<Column> columns = IntStream.range(0, names.size())
                .mapToObj(i -> factory.create(names.get(i), types.get(i)))
                .toList();
        LogicalSetOperation.Kind kind = switch (operation.operator()) {
            case UNION -> LogicalSetOperation.Kind.UNION;
            case INTERSECT -> LogicalSetOperation.Kind.INTERSECT;
            case EXCEPT -> LogicalSetOperation.Kind.EXCEPT;
        };
        return new BoundQuery(new LogicalSetOperation(kind, operation.all(), plans, columns), names);
    }

    private static boolean hasUuid(List<BoundQuery> inputs, int position) {
        return inputs.stream()
                .anyMatch(input -> input.plan().columns().get(position).type().equals(Type.UUID));
    }

    /**
     * For UNION BY NAME: gives each input the columns of all inputs, in order of first appearance, with NULL for those
     * that it lacks.
     */
    private void alignByName(List<BoundQuery> inputs, QueryBody.SetOperation operation) {
        for (int i = 0; i < inputs.size(); i++) {
            Position position = operation.inputs().get(i).position();
            BindErrors.requireDistinct(
                    inputs.get(i).names().stream()
                            .map(name -> new Name(name, true, position))
                            .toList(),
                    "Column");
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = inputs.stream()
                .flatMap(input -> input.names().stream())
                .filter(seen::add)
                .toList();
        inputs.replaceAll(input -> input.selecting(names, outerScope.columns()));
    }

    private static void widen(List<Type> types, List<Type> next, QueryBody.SetOperation operation, Position position) {
        if (next.size() != types.size()) {
            throw BindErrors.invalid(
                    "This side of %s has %s, and the first has %d"
                            .formatted(operation.operator(), BindErrors.count(next.size(), "column"), types.size()),
                    position);
        }
        for (int i = 0; i < types.size(); i++) {
            Type known = types.get(i);
            Type other = next.get(i);
            types.set(i, BindErrors.at(position, () -> TypedExpressions.commonType(known, other)));
        }
    }
}
