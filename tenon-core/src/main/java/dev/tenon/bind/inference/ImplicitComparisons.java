package dev.tenon.bind.inference;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The values that one plan node compares implicitly. Comparisons written in the query are in the {@code ComparisonLog}.
 *
 * @param equalityKeys the values by which it groups, partitions or removes duplicates
 * @param orderKeys the values by which it sorts, and the arguments of min and max
 */
record ImplicitComparisons(List<? extends Expression> equalityKeys, List<? extends Expression> orderKeys) {
    private static final ImplicitComparisons NONE = new ImplicitComparisons(List.of(), List.of());

    static ImplicitComparisons of(LogicalPlan node) {
        return node.accept(new Finder());
    }

    private static ImplicitComparisons of(List<Column> groupKeys, List<SortKey> sortKeys, List<AggregateCall> calls) {
        List<Expression> equalityKeys = new ArrayList<>(groupKeys);
        List<Expression> orderKeys = new ArrayList<>();
        sortKeys.forEach(key -> orderKeys.add(key.column()));
        for (AggregateCall call : calls) {
            if (call.distinct()) {
                equalityKeys.addAll(call.arguments());
            }
            if (call.function() == AggregateFunction.MIN || call.function() == AggregateFunction.MAX) {
                orderKeys.add(call.arguments().get(0));
            }
        }
        return new ImplicitComparisons(equalityKeys, orderKeys);
    }

    private static final class Finder implements LogicalPlan.Visitor<ImplicitComparisons> {
        @Override
        public ImplicitComparisons visitRecursiveUnion(LogicalRecursiveUnion union) {
            return union.distinct() ? new ImplicitComparisons(union.columns(), List.of()) : NONE;
        }

        @Override
        public ImplicitComparisons visitAggregate(LogicalAggregate aggregate) {
            return of(aggregate.keys(), List.of(), aggregate.aggregates());
        }

        @Override
        public ImplicitComparisons visitWindow(LogicalWindow window) {
            List<AggregateCall> calls = window.calls().stream()
                    .flatMap(call ->
                            call instanceof WindowCall.Aggregating over ? Stream.of(over.aggregate()) : Stream.empty())
                    .toList();
            return of(window.partition(), window.order(), calls);
        }

        @Override
        public ImplicitComparisons visitSort(LogicalSort sort) {
            return of(List.of(), sort.keys(), List.of());
        }

        @Override
        public ImplicitComparisons visitSetOperation(LogicalSetOperation operation) {
            boolean isUnionAll = operation.all() && operation.kind() == LogicalSetOperation.Kind.UNION;
            return isUnionAll ? NONE : new ImplicitComparisons(operation.columns(), List.of());
        }

        @Override
        public ImplicitComparisons visitScan(LogicalScan scan) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitValues(LogicalValues values) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitSharedScan(LogicalSharedScan scan) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitWorkTableScan(LogicalWorkTableScan scan) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitFilter(LogicalFilter filter) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitProject(LogicalProject project) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitUnnest(LogicalUnnest unnest) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitExpand(LogicalExpand expand) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitDistribute(LogicalDistribute distribute) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitLimit(LogicalLimit limit) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitJoin(LogicalJoin join) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitDependentJoin(LogicalDependentJoin join) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitAsOfJoin(LogicalAsOfJoin join) {
            return NONE;
        }

        @Override
        public ImplicitComparisons visitWith(LogicalWith with) {
            return NONE;
        }
    }
}
