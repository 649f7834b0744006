package dev.tenon.explain;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.catalog.layout.Partition;
import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Literal;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.JoinPattern;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.WindowFrame;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalDistribute;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalExpand;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalRestart;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.plan.physical.PhysicalWorkTableScan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The detail lines that EXPLAIN shows under an operator, by label and in order. A label with no items is not shown. */
final class OperatorDetails implements PhysicalPlan.Visitor<Map<String, List<String>>>, WindowCall.Visitor<String> {
    private static final int MAX_NAMED_PARTITIONS = 5;

    private final ColumnLabels names;

    OperatorDetails(ColumnLabels names) {
        this.names = names;
    }

    @Override
    public Map<String, List<String>> visitScan(PhysicalScan scan) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("columns", each(scan.columns(), Column::name));
        details.put(
                "subfields",
                scan.columns().stream()
                        .filter(scan.subfields()::containsKey)
                        .map(column -> column.name() + scan.subfields().get(column))
                        .toList());
        details.put("filters", each(scan.filters(), this::text));
        details.put(
                "index",
                Stream.ofNullable(scan.lookup())
                        .map(lookup -> lookup.probe().index().name())
                        .toList());
        if (scan.source() instanceof PartitionedSource table) {
            addTablets(details, table);
        } else if (scan.source() instanceof RemoteSource table) {
            details.put(
                    "sends",
                    List.of(table.where(scan.filters(), scan.fields(), new Cancellation())
                            .query(scan.fields().values().stream().sorted().toList())));
        }
        return details;
    }

    @Override
    public Map<String, List<String>> visitValues(PhysicalValues values) {
        return Map.of("columns", each(values.columns(), Column::name));
    }

    @Override
    public Map<String, List<String>> visitSharedScan(PhysicalSharedScan scan) {
        return Map.of("columns", each(scan.columns(), Column::name));
    }

    @Override
    public Map<String, List<String>> visitRecursiveUnion(PhysicalRecursiveUnion union) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("columns", each(union.columns(), Column::name));
        details.put("filters", each(union.filters(), this::text));
        return details;
    }

    @Override
    public Map<String, List<String>> visitWorkTableScan(PhysicalWorkTableScan scan) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("columns", each(scan.columns(), Column::name));
        details.put("filters", each(scan.filters(), this::text));
        return details;
    }

    @Override
    public Map<String, List<String>> visitFilter(PhysicalFilter filter) {
        return Map.of("filters", each(conjuncts(filter.condition()), this::text));
    }

    @Override
    public Map<String, List<String>> visitProject(PhysicalProject project) {
        return Map.of(
                "computes",
                project.assignments().stream()
                        .filter(OperatorDetails::isWorthShowing)
                        .map(assignment -> named(assignment.column(), text(assignment.value())))
                        .toList());
    }

    @Override
    public Map<String, List<String>> visitUnnest(PhysicalUnnest unnest) {
        return Map.of("lists", each(unnest.lists(), this::text));
    }

    @Override
    public Map<String, List<String>> visitExpand(PhysicalExpand expand) {
        return Map.of("copies", each(expand.projections(), row -> "(" + list(row) + ")"));
    }

    @Override
    public Map<String, List<String>> visitAggregate(PhysicalAggregate aggregate) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("keys", each(aggregate.keys(), this::text));
        details.put("computes", each(aggregate.aggregates(), call -> named(call.column(), aggregate(call))));
        return details;
    }

    @Override
    public Map<String, List<String>> visitWindow(PhysicalWindow window) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("partition", each(window.partition(), this::text));
        details.put("order", each(window.order(), this::sortKey));
        details.put(
                "top per partition",
                window.top() == LogicalLimit.ALL ? List.of() : List.of(Long.toString(window.top())));
        details.put("computes", each(window.calls(), call -> named(call.column(), call.accept(this))));
        return details;
    }

    @Override
    public Map<String, List<String>> visitSort(PhysicalSort sort) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("order", each(sort.keys(), this::sortKey));
        addBounds(details, sort.offset(), sort.count());
        if (sort.withTies()) {
            details.put("limit", List.of(sort.count() + " with ties"));
        }
        return details;
    }

    @Override
    public Map<String, List<String>> visitLimit(PhysicalLimit limit) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        addBounds(details, limit.offset(), limit.count());
        return details;
    }

    @Override
    public Map<String, List<String>> visitRestart(PhysicalRestart restart) {
        return Map.of("unless rows reach", List.of(Long.toString(restart.minRows())));
    }

    @Override
    public Map<String, List<String>> visitDistribute(PhysicalDistribute distribute) {
        return Map.of("keys", each(distribute.keys(), this::text));
    }

    @Override
    public Map<String, List<String>> visitFragment(PhysicalFragment fragment) {
        return Map.of("tasks", List.of(fragment.tasks() == 0 ? "1 on the driver" : Integer.toString(fragment.tasks())));
    }

    @Override
    public Map<String, List<String>> visitJoin(PhysicalJoin join) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put(
                "index",
                Stream.ofNullable(join.search().lookup())
                        .map(lookup -> lookup.index().name())
                        .toList());
        details.put("keys", each(join.keys(), this::key));
        details.put("keys of any", ors(Lists.filter(join.search().alternatives(), arms -> arms.size() > 1)));
        List<Expression> bounds = bounds(join.search());
        details.put(join.algorithm() == JoinAlgorithm.ASOF ? "nearest" : "bounds", each(bounds, this::text));
        details.put("merges", each(join.search().merges(), this::aggregate));
        details.put("patterns", each(patterns(join.search()), this::text));
        details.put(
                "residual",
                each(Lists.filter(conjuncts(join.residual()), conjunct -> !isAmong(bounds, conjunct)), this::text));
        details.put("mark", Stream.ofNullable(join.mark()).map(this::mark).toList());
        details.put("distribution", join.placement().notes());
        details.put(
                "not colocated",
                Stream.of(join.placement().reason())
                        .filter(reason -> !reason.isEmpty())
                        .toList());
        return details;
    }

    @Override
    public Map<String, List<String>> visitMultiwayJoin(PhysicalMultiwayJoin join) {
        return new MultiwayJoinDetails(join, names).details();
    }

    @Override
    public Map<String, List<String>> visitUnionAll(PhysicalUnionAll union) {
        return Map.of();
    }

    @Override
    public Map<String, List<String>> visitWith(PhysicalWith with) {
        return Map.of();
    }

    @Override
    public Map<String, List<String>> visitExchange(PhysicalExchange exchange) {
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("keys", each(exchange.movement().keys(), this::text));
        details.put("reads again", exchange.shown().isEmpty() ? List.of("fragment " + exchange.fragment()) : List.of());
        details.put(
                "predicted rows moved",
                List.of(Figures.number(exchange.movement().predictedRows())));
        return details;
    }

    /** Adds the partitions and buckets that remain after pruning by constants. */
    private static void addTablets(Map<String, List<String>> details, PartitionedSource table) {
        Partitioning partitioning = table.layout().partitioning();
        List<String> read = partitioning.partitions().stream()
                .filter(partition -> table.tablets().partitions().contains(partition.id()))
                .map(Partition::name)
                .toList();
        if (partitioning.isDeclared()) {
            String named =
                    read.isEmpty() || read.size() > MAX_NAMED_PARTITIONS ? "" : " (" + String.join(", ", read) + ")";
            details.put(
                    "partitions",
                    List.of(read.size() + "/" + partitioning.partitions().size() + named));
        }
        if (table.layout().bucketing().count() > 1) {
            details.put(
                    "buckets",
                    List.of(table.tablets().buckets().size() + "/"
                            + table.layout().bucketing().count()));
        }
    }

    private static boolean isWorthShowing(Assignment assignment) {
        return !(assignment.value() instanceof Column source
                && source.name().equals(assignment.column().name()));
    }

    private static void addBounds(Map<String, List<String>> details, long offset, long count) {
        details.put("limit", count == LogicalLimit.ALL ? List.of() : List.of(Long.toString(count)));
        details.put("offset", offset == 0 ? List.of() : List.of(Long.toString(offset)));
    }

    /** The arms of one OR; or several ORs, each as one item. */
    private List<String> ors(List<List<JoinArm>> ors) {
        List<List<String>> arms = Lists.map(ors, or -> each(or, arm -> "(" + list(conjuncts(arm.condition())) + ")"));
        return arms.size() == 1 ? arms.get(0) : each(arms, or -> String.join(" OR ", or));
    }

    private static List<Expression> patterns(JoinSearch search) {
        return search.alternatives().stream()
                .filter(arms -> arms.size() == 1)
                .flatMap(arms -> arms.get(0).patterns().stream())
                .map(JoinPattern::condition)
                .toList();
    }

    /** Beside keys, conditions on one side alone show in the residual. */
    private static List<Expression> bounds(JoinSearch search) {
        Stream<Expression> sorted = search.inequalities().stream()
                .map(bound -> new Comparison(bound.operator(), bound.probe(), bound.build()));
        Stream<Expression> plain = search.alternatives().stream()
                .filter(arms -> arms.size() == 1)
                .flatMap(arms -> search.keys().isEmpty()
                        ? conjuncts(arms.get(0).condition()).stream()
                        : arms.get(0).comparisons().stream())
                .filter(conjunct -> !patterns(search).contains(conjunct));
        return Stream.concat(sorted, plain).toList();
    }

    private static boolean isAmong(List<Expression> bounds, Expression conjunct) {
        return conjunct instanceof Comparison bound && (bounds.contains(bound) || bounds.contains(bound.mirrored()));
    }

    private String key(JoinKey key) {
        String operator = key.nulls() == NullRule.MATCHES_NULL ? " IS NOT DISTINCT FROM " : " = ";
        return text(key.probe())
                + operator
                + text(key.build())
                + (key.nulls() == NullRule.UNKNOWN ? " (null-aware)" : "");
    }

    private String mark(Mark mark) {
        return text(mark.column()) + (mark.test().equals(Literal.TRUE) ? "" : " if " + text(mark.test()));
    }

    private String aggregate(AggregateCall call) {
        String applied =
                call.function().sqlName() + "(" + (call.arguments().isEmpty() ? "*" : list(call.arguments())) + ")";
        return call.filter().equals(Literal.TRUE) ? applied : applied + " FILTER (" + text(call.filter()) + ")";
    }

    @Override
    public String visitRanking(WindowCall.Ranking call) {
        return call.function().sqlName() + "(" + list(call.arguments()) + ")";
    }

    @Override
    public String visitAggregating(WindowCall.Aggregating call) {
        return aggregate(call.aggregate()) + frame(call.frame());
    }

    @Override
    public String visitValue(WindowCall.Value call) {
        return call.function().sqlName() + "(" + list(call.arguments()) + ")"
                + (call.ignoreNulls() ? " IGNORE NULLS" : "") + frame(call.frame());
    }

    private static String frame(WindowFrame frame) {
        if (frame.equals(WindowFrame.THROUGH_ROW)) {
            return " up to the row";
        } else if (frame.equals(WindowFrame.THROUGH_PEERS)) {
            return " up to the row's last tie";
        }
        return frame.equals(WindowFrame.WHOLE_PARTITION) ? "" : " " + frame;
    }

    private String sortKey(SortKey key) {
        return text(key.column()) + (key.descending() ? " DESC" : "") + (key.nullsFirst() ? " NULLS FIRST" : "");
    }

    /** Appends {@code AS name}, unless the column is named after its expression. */
    private String named(Column column, String value) {
        return column.name().equals(value) || column.name().contains("(") ? value : value + " AS " + column.name();
    }

    private String list(List<Expression> expressions) {
        return String.join(", ", each(expressions, this::text));
    }

    private String text(Expression expression) {
        return ExpressionPrinter.print(expression, names::of);
    }

    private static <T> List<String> each(List<T> items, Function<T, String> show) {
        return items.stream().map(show).toList();
    }
}
