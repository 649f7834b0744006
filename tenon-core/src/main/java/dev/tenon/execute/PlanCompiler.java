package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.execute.aggregate.HashAggregation;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.HeldRows;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.execute.scan.KeyColumnsOfChunks;
import dev.tenon.execute.scan.RuntimeFilterOperator;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.execute.sort.Sorter;
import dev.tenon.execute.sort.TopRowsPerGroup;
import dev.tenon.execute.stream.FilterOperator;
import dev.tenon.execute.stream.ProjectOperator;
import dev.tenon.execute.window.WindowSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Selector;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.PhysicalPlans;
import dev.tenon.plan.Recursion;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.spill.Chunk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Cuts a physical plan into pipelines. A node compiles to the pipelines that yield its rows, still open at the end: its
 * parent appends an operator to each or, if it must see all rows first, ends them in a sink and starts a new one.
 *
 * <pre>
 * Aggregate                 1. Scan b -> build          2. index the rows, publish runtime filters
 *   Join           =>       3. Scan a -> probe -> aggregate, after 2
 *     Scan a, Scan b        4. groups -> ..., after 3
 * </pre>
 */
final class PlanCompiler {
    private final EventGraph graph;
    private final Function<PhysicalPlan, OperatorContext> contexts;
    private final FilterWiring runtimeFilters;
    private final JoinCompiler joins;

    /** By id: the last rounds of recursions, and the rows of WITH items, which a recursion reads in the same way. */
    private final Map<Integer, Source> lastRounds;

    private final Map<Integer, Shared> sharedPlans = new HashMap<>();

    private record Shared(List<Column> layout, HeldRows rows, PipelineEvent ready) {}

    PlanCompiler(EventGraph graph, Function<PhysicalPlan, OperatorContext> contexts, PrebuiltInputs prebuilt) {
        this.graph = graph;
        this.runtimeFilters = new FilterWiring(prebuilt.filters());
        this.contexts = contexts;
        this.lastRounds = new HashMap<>(prebuilt.lastRounds());
        this.joins = new JoinCompiler(this, graph, runtimeFilters, prebuilt);
    }

    OperatorContext contextOf(PhysicalPlan plan) {
        return contexts.apply(plan);
    }

    List<Pipeline> compile(PhysicalPlan plan) {
        OperatorContext context = contexts.apply(plan);
        if (plan instanceof PhysicalPlan.Scan scan) {
            return scan.source() instanceof Recursion recursion
                    ? recursion(scan, recursion, context)
                    : scan(scan, context);
        } else if (plan instanceof PhysicalPlan.Values values) {
            HeldRows rows = new HeldRows(context.batchSize());
            return held(
                    rows, () -> rows.hold(ValuesRows.of(values, context), 0, Long.MAX_VALUE), plan, context, List.of());
        } else if (plan instanceof PhysicalPlan.Filter
                || plan instanceof PhysicalPlan.Project
                || plan instanceof PhysicalPlan.Expand) {
            return append(compile(PhysicalPlans.inputs(plan).get(0)), operators(plan, context), context);
        } else if (plan instanceof PhysicalPlan.Join join) {
            return joins.compile(join, context);
        } else if (plan instanceof PhysicalPlan.UnionAll union) {
            List<Pipeline> branches = union.inputs().stream()
                    .flatMap(input -> compile(input).stream())
                    .toList();
            return pick(branches, union.columns(), union.columns(), context);
        } else if (plan instanceof PhysicalPlan.With with) {
            return with(with, context);
        } else if (plan instanceof PhysicalPlan.SharedScan scan) {
            return sharedScan(scan, context);
        } else if (plan instanceof PhysicalPlan.Distribute distribute) {
            return pick(compile(distribute.input()), plan.columns(), plan.columns(), context);
        }
        return compileBreaker(plan, context);
    }

    /** The nodes that hold back all rows until their input has ended. */
    private List<Pipeline> compileBreaker(PhysicalPlan plan, OperatorContext context) {
        if (plan instanceof PhysicalPlan.Aggregate aggregate) {
            HashAggregation aggregation = new HashAggregation(aggregate, context);
            return graph.start(() -> aggregation, plan.rows(), context, drain(aggregate.input(), aggregation, context));
        } else if (plan instanceof PhysicalPlan.Sort sort) {
            Sorter sorter = new Sorter(sort, context);
            HeldRows rows = new HeldRows(context.batchSize());
            return held(rows, () -> sorter.sort(rows), plan, context, drain(sort.input(), sorter, context));
        } else if (plan instanceof PhysicalPlan.Window window) {
            WindowSource source = new WindowSource(window, context);
            PipelineEvent sorted = graph.add(
                    context.stage(source::sort),
                    drain(window.input(), TopRowsPerGroup.before(source.sink(), window, context), context));
            return graph.releasing(graph.start(() -> source, plan.rows(), context, List.of(sorted)), source::release);
        }
        return limit((PhysicalPlan.Limit) plan, context);
    }

    /** The rows kept are the first in the input's order, however many threads read it. */
    private List<Pipeline> limit(PhysicalPlan.Limit limit, OperatorContext context) {
        // Short of all rows even without a count, since that is what makes the collector keep their order.
        long wanted = limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - 1 - limit.offset());
        RowCollector collector = new RowCollector(context.newStore("a limit"), wanted);
        HeldRows rows = new HeldRows(context.batchSize());
        Runnable fill = () -> rows.hold(collector.takeRows(limit.columns()), limit.offset(), limit.count());
        return held(rows, fill, limit, context, drain(limit.input(), collector, context));
    }

    private List<Pipeline> scan(PhysicalPlan.Scan scan, OperatorContext context) {
        Map<RuntimeFilter, BuildKeys> filters = runtimeFilters.subscribe(scan);
        JoinCompiler.Bucket bucket = joins.bucket();
        List<PipelineEvent> after = Stream.concat(
                        runtimeFilters.makersOf(scan.runtimeFilters()).stream(), bucket.after().stream())
                .toList();
        double share = bucket.number() == Tablet.ANY
                ? 1
                : 1.0 / ((PartitionedSource) scan.source()).layout().bucketing().count();
        return graph.start(
                () -> new TableScan(scan, filters, bucket.number(), context),
                share * (double) scan.source().rowCount(),
                context,
                after);
    }

    private List<Pipeline> recursion(PhysicalPlan.Scan scan, Recursion recursion, OperatorContext context) {
        Supplier<Source> source = () -> recursion instanceof Recursion.Planned planned
                ? new Rounds(planned, lastRounds, context, contexts)
                : requireNonNull(lastRounds.get(recursion.item().id()));
        List<Column> layout = new ArrayList<>();
        recursion.fields().forEach(field -> layout.add(new Column(-1 - layout.size(), field.name(), field.type())));
        scan.fields().forEach((column, field) -> layout.set(field, column));
        Map<RuntimeFilter, BuildKeys> filters = runtimeFilters.subscribe(scan);
        OperatorProfile uncounted = new OperatorProfile();
        Pipeline pipeline =
                graph.add(new Pipeline(source, uncounted), scan.rows(), runtimeFilters.makersOf(scan.runtimeFilters()));
        sharedPlans.forEach((id, shared) -> {
            if (Recursion.readsMaterialized(scan, id)) {
                pipeline.dependOn(List.of(shared.ready()));
            }
        });
        scan.filters()
                .forEach(filter -> pipeline.append(
                        () -> new FilterOperator(new Selector(filter, layout, context.environment())),
                        uncounted,
                        false));
        pipeline.append(
                () -> new ProjectOperator(List.of(List.copyOf(scan.columns())), layout, context.environment()),
                uncounted,
                false);
        return append(List.of(pipeline), () -> new RuntimeFilterOperator(filters, scan.columns(), context), context);
    }

    /** Of a filter, a projection or an expansion. */
    static Supplier<Operator> operators(PhysicalPlan plan, OperatorContext context) {
        List<Column> layout = PhysicalPlans.inputs(plan).get(0).columns();
        if (plan instanceof PhysicalPlan.Filter filter) {
            return () -> new FilterOperator(new Selector(filter.condition(), layout, context.environment()));
        }
        List<List<Expression>> projections = plan instanceof PhysicalPlan.Expand expand
                ? expand.projections()
                : List.of(PhysicalPlans.expressions(plan));
        return () -> new ProjectOperator(projections, layout, context.environment());
    }

    private List<Pipeline> with(PhysicalPlan.With with, OperatorContext context) {
        List<Column> layout = with.definition().columns();
        RowCollector collector = new RowCollector(context.newStore("the rows of " + with.name()));
        HeldRows rows = new HeldRows(context.batchSize());
        Map<RuntimeFilter, BuildKeys> filters = FilterWiring.unpublished(with.runtimeFilters());
        Reservation filterMemory = context.reserve("a runtime filter");
        PipelineEvent fill = context.stage(() -> {
            List<Chunk> chunks = collector.takeChunks();
            KeyColumnsOfChunks keys = new KeyColumnsOfChunks(chunks, layout, context.scheduler());
            filters.values().forEach(filter -> filter.publish(keys, filterMemory, context));
            rows.hold(new ChunkedRows(chunks, Layouts.types(layout)), 0, Long.MAX_VALUE);
        });
        PipelineEvent ready = graph.add(fill, drain(with.definition(), collector, context));
        sharedPlans.put(with.id(), new Shared(layout, rows, ready));
        lastRounds.put(with.id(), rows);
        runtimeFilters.announce(filters, ready);
        List<Pipeline> body = pick(compile(with.body()), with.columns(), with.columns(), context);
        // Even a definition that nothing reads must be over before the query is.
        body.get(0).dependOn(List.of(ready));
        return graph.releasing(body, () -> {
            rows.release();
            filters.values().forEach(BuildKeys::release);
            filterMemory.close();
        });
    }

    private List<Pipeline> sharedScan(PhysicalPlan.SharedScan scan, OperatorContext context) {
        Shared shared = requireNonNull(sharedPlans.get(scan.id()));
        OperatorProfile uncounted = new OperatorProfile();
        Pipeline pipeline = graph.add(new Pipeline(shared::rows, uncounted), scan.rows(), List.of(shared.ready()));
        if (scan.runtimeFilters().isEmpty()) {
            return pick(List.of(pipeline), scan.sources(), shared.layout(), context);
        }
        Map<RuntimeFilter, BuildKeys> filters = runtimeFilters.subscribe(scan);
        pipeline.dependOn(runtimeFilters.makersOf(scan.runtimeFilters()));
        pipeline.append(
                () -> new ProjectOperator(List.of(List.copyOf(scan.sources())), shared.layout(), context.environment()),
                uncounted,
                false);
        return append(List.of(pipeline), () -> new RuntimeFilterOperator(filters, scan.columns(), context), context);
    }

    /** Reads the rows that {@code fill} leaves, and then frees them. */
    private List<Pipeline> held(
            HeldRows rows, Runnable fill, PhysicalPlan plan, OperatorContext context, List<Pipeline> after) {
        Supplier<Source> filled = () -> {
            fill.run();
            return rows;
        };
        return graph.releasing(graph.start(filled, plan.rows(), context, after), rows::release);
    }

    List<Pipeline> drain(PhysicalPlan input, Sink sink, OperatorContext context) {
        List<Pipeline> pipelines = compile(input);
        Pipeline.endAll(pipelines, sink, context.profile());
        return pipelines;
    }

    /** Passes on some columns as they are, which also counts them for the node's profile. */
    private static List<Pipeline> pick(
            List<Pipeline> pipelines, List<Column> columns, List<Column> layout, OperatorContext context) {
        List<List<Expression>> identity = List.of(List.copyOf(columns));
        return append(pipelines, () -> new ProjectOperator(identity, layout, context.environment()), context);
    }

    private static List<Pipeline> append(
            List<Pipeline> pipelines, Supplier<Operator> operators, OperatorContext context) {
        pipelines.forEach(pipeline -> pipeline.append(operators, context.profile(), false));
        return pipelines;
    }
}
