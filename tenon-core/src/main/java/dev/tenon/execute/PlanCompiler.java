package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.execute.aggregate.HashAggregation;
import dev.tenon.execute.join.multiway.MultiwayJoin;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.MaterializedInput;
import dev.tenon.execute.pipeline.MaterializedSource;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.BuildKeyReader;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.execute.scan.FilterValues;
import dev.tenon.execute.scan.RuntimeFilterOperator;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.execute.sort.GroupedTopNFilter;
import dev.tenon.execute.sort.Sorter;
import dev.tenon.execute.stream.FilterOperator;
import dev.tenon.execute.stream.ProjectOperator;
import dev.tenon.execute.stream.UnnestOperator;
import dev.tenon.execute.window.WindowSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.RuntimeFilter;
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
import dev.tenon.plan.physical.PhysicalPlans;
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
 * Compiles a physical plan into pipelines. A node compiles to the pipelines that produce its rows, which have no sink yet. Its
 * parent appends an operator to each or, if it is a pipeline breaker, ends them in a sink and starts a new pipeline.
 *
 * <pre>
 * Aggregate                 1. Scan b -> build          2. index the rows, publish runtime filters
 *   Join           =>       3. Scan a -> probe -> aggregate, after 2
 *     Scan a, Scan b        4. groups -> ..., after 3
 * </pre>
 */
final class PlanCompiler implements PhysicalPlan.Visitor<List<Pipeline>> {
    private final EventGraph graph;
    private final Function<PhysicalPlan, OperatorContext> contexts;
    private final FilterWiring runtimeFilters;
    private final JoinCompiler joins;

    /** By id: the previous iteration of each enclosing recursion, and the rows of each WITH item. */
    private final Map<Integer, Source> workTables;

    private final Map<Integer, Shared> sharedPlans = new HashMap<>();

    /** How many pipeline breakers are above the node being compiled. */
    private int breakersAbove;

    private record Shared(List<Column> layout, MaterializedSource rows, PipelineEvent ready) {}

    PlanCompiler(EventGraph graph, Function<PhysicalPlan, OperatorContext> contexts, PrebuiltInputs prebuilt) {
        this.graph = graph;
        this.runtimeFilters = new FilterWiring(prebuilt.filters());
        this.contexts = contexts;
        this.workTables = new HashMap<>(prebuilt.workTables());
        this.joins = new JoinCompiler(this, graph, runtimeFilters, prebuilt);
    }

    OperatorContext contextOf(PhysicalPlan plan) {
        return contexts.apply(plan);
    }

    /** Whether the rows of the node being compiled reach the result without passing a pipeline breaker. */
    boolean streamsToResult() {
        return breakersAbove == 0;
    }

    List<Pipeline> compile(PhysicalPlan plan) {
        return plan.accept(this);
    }

    @Override
    public List<Pipeline> visitScan(PhysicalScan scan) {
        OperatorContext context = contextOf(scan);
        Map<RuntimeFilter, FilterValues> filters = runtimeFilters.subscribe(scan);
        JoinCompiler.Bucket bucket = joins.bucket();
        List<PipelineEvent> after = Stream.concat(
                        runtimeFilters.producersOf(scan.runtimeFilters()).stream(), bucket.after().stream())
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

    @Override
    public List<Pipeline> visitValues(PhysicalValues values) {
        OperatorContext context = contextOf(values);
        MaterializedSource rows = new MaterializedSource(context.batchSize());
        return held(
                rows, () -> rows.hold(ValuesRows.of(values, context), 0, Long.MAX_VALUE), values, context, List.of());
    }

    @Override
    public List<Pipeline> visitSharedScan(PhysicalSharedScan scan) {
        OperatorContext context = contextOf(scan);
        Shared shared = requireNonNull(sharedPlans.get(scan.id()));
        OperatorProfile uncounted = new OperatorProfile();
        Pipeline pipeline = graph.add(new Pipeline(shared::rows, uncounted), scan.rows(), List.of(shared.ready()));
        if (scan.runtimeFilters().isEmpty()) {
            return pick(List.of(pipeline), scan.sources(), shared.layout(), context);
        }
        Map<RuntimeFilter, FilterValues> filters = runtimeFilters.subscribe(scan);
        pipeline.dependOn(runtimeFilters.producersOf(scan.runtimeFilters()));
        pipeline.append(
                () -> new ProjectOperator(List.of(List.copyOf(scan.sources())), shared.layout(), context),
                uncounted,
                false);
        return append(List.of(pipeline), () -> new RuntimeFilterOperator(filters, scan.columns(), context), context);
    }

    @Override
    public List<Pipeline> visitRecursiveUnion(PhysicalRecursiveUnion union) {
        OperatorContext context = contextOf(union);
        return filteredRows(
                union, union.layout(), () -> new RecursiveUnionSource(union, workTables, context, contexts));
    }

    @Override
    public List<Pipeline> visitWorkTableScan(PhysicalWorkTableScan scan) {
        return filteredRows(scan, scan.layout(), () -> requireNonNull(workTables.get(scan.id())));
    }

    @Override
    public List<Pipeline> visitFilter(PhysicalFilter filter) {
        return streaming(filter);
    }

    @Override
    public List<Pipeline> visitProject(PhysicalProject project) {
        return streaming(project);
    }

    @Override
    public List<Pipeline> visitUnnest(PhysicalUnnest unnest) {
        return streaming(unnest);
    }

    @Override
    public List<Pipeline> visitExpand(PhysicalExpand expand) {
        return streaming(expand);
    }

    @Override
    public List<Pipeline> visitAggregate(PhysicalAggregate aggregate) {
        OperatorContext context = contextOf(aggregate);
        HashAggregation aggregation = new HashAggregation(aggregate, context);
        return graph.start(
                () -> aggregation, aggregate.rows(), context, drain(aggregate.input(), aggregation, context));
    }

    @Override
    public List<Pipeline> visitWindow(PhysicalWindow window) {
        OperatorContext context = contextOf(window);
        WindowSource source = new WindowSource(window, context);
        PipelineEvent sorted = graph.add(
                context.event(source::sort),
                drain(window.input(), GroupedTopNFilter.before(source.sink(), window, context), context));
        return graph.releasing(graph.start(() -> source, window.rows(), context, List.of(sorted)), source::release);
    }

    @Override
    public List<Pipeline> visitSort(PhysicalSort sort) {
        OperatorContext context = contextOf(sort);
        Sorter sorter = new Sorter(sort, context);
        sorter.bound().ifPresent(bound -> runtimeFilters.register(sort, bound));
        MaterializedSource rows = new MaterializedSource(context.batchSize());
        return held(rows, () -> sorter.sort(rows), sort, context, drain(sort.input(), sorter, context));
    }

    @Override
    public List<Pipeline> visitLimit(PhysicalLimit limit) {
        OperatorContext context = contextOf(limit);
        // Below Long.MAX_VALUE even without a count, since only a collector with a limit keeps the rows' order.
        long wanted = limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - 1 - limit.offset());
        RowCollector collector = new RowCollector(context.newStore("a limit"), wanted);
        MaterializedSource rows = new MaterializedSource(context.batchSize());
        Runnable fill = () -> rows.hold(collector.takeRows(limit.columns()), limit.offset(), limit.count());
        return held(rows, fill, limit, context, drain(limit.input(), collector, context));
    }

    @Override
    public List<Pipeline> visitRestart(PhysicalRestart restart) {
        return RestartCompiler.compile(restart, this, graph);
    }

    @Override
    public List<Pipeline> visitDistribute(PhysicalDistribute distribute) {
        return pick(compile(distribute.input()), distribute.columns(), distribute.columns(), contextOf(distribute));
    }

    @Override
    public List<Pipeline> visitJoin(PhysicalJoin join) {
        return joins.compile(join, contextOf(join));
    }

    @Override
    public List<Pipeline> visitMultiwayJoin(PhysicalMultiwayJoin plan) {
        OperatorContext context = contextOf(plan);
        MultiwayJoin join = new MultiwayJoin(plan, context);
        List<Pipeline> inputs = new ArrayList<>();
        for (int input = 0; input < plan.inputs().size(); input++) {
            inputs.addAll(drain(plan.inputs().get(input), join.sink(input), context));
        }
        return graph.releasing(graph.start(join::start, plan.rows(), context, inputs), join::release);
    }

    @Override
    public List<Pipeline> visitUnionAll(PhysicalUnionAll union) {
        List<Pipeline> branches = union.inputs().stream()
                .flatMap(input -> compile(input).stream())
                .toList();
        return pick(branches, union.columns(), union.columns(), contextOf(union));
    }

    @Override
    public List<Pipeline> visitWith(PhysicalWith with) {
        OperatorContext context = contextOf(with);
        List<Column> layout = with.definition().columns();
        RowCollector collector = new RowCollector(context.newStore("the rows of " + with.name()));
        MaterializedSource rows = new MaterializedSource(context.batchSize());
        Map<RuntimeFilter, BuildKeys> filters = FilterWiring.unpublished(with.runtimeFilters());
        Reservation filterMemory = context.reserve("a runtime filter");
        Runnable releaseFilters = () -> {
            filters.values().forEach(BuildKeys::release);
            filterMemory.close();
        };
        context.scheduler().onSuspend(releaseFilters);
        MaterializedInput fill = () -> {
            List<Chunk> chunks = graph.finishedRows(with.definition()).orElseGet(collector::takeChunks);
            BuildKeyReader keys = new BuildKeyReader(chunks, layout, context.scheduler());
            filters.values().forEach(filter -> filter.publish(keys, filterMemory, context));
            rows.hold(new ChunkedRows(chunks, Layouts.types(layout)), 0, Long.MAX_VALUE);
            return chunks;
        };
        PipelineEvent ready =
                graph.materialize(with.definition(), () -> drain(with.definition(), collector, context), fill, context);
        sharedPlans.put(with.id(), new Shared(layout, rows, ready));
        workTables.put(with.id(), rows);
        runtimeFilters.register(filters, ready);
        List<Pipeline> body = pick(compile(with.body()), with.columns(), with.columns(), context);
        // Even a definition that nothing reads must finish before the query does.
        body.get(0).dependOn(List.of(ready));
        return graph.releasing(body, () -> {
            rows.release();
            releaseFilters.run();
        });
    }

    @Override
    public List<Pipeline> visitFragment(PhysicalFragment fragment) {
        throw new IllegalArgumentException("A task runs the input of its fragment");
    }

    @Override
    public List<Pipeline> visitExchange(PhysicalExchange exchange) {
        throw new IllegalArgumentException("A task reads an exchange through a scan");
    }

    private List<Pipeline> streaming(PhysicalPlan.Unary node) {
        OperatorContext context = contextOf(node);
        List<Pipeline> pipelines = compile(node.input());
        if (node.expressions().stream().anyMatch(Expressions::dependsOnRowOrder)) {
            Pipeline.runSerially(pipelines);
        }
        return append(pipelines, operators(node, context), context);
    }

    /** Applies the filters and the column list of a recursion's leaf to rows with all columns of {@code layout}. */
    private List<Pipeline> filteredRows(PhysicalPlan.NamedLeaf leaf, List<Column> layout, Supplier<Source> source) {
        OperatorContext context = contextOf(leaf);
        Map<RuntimeFilter, FilterValues> filters = runtimeFilters.subscribe(leaf);
        OperatorProfile uncounted = new OperatorProfile();
        Pipeline pipeline = graph.add(
                new Pipeline(source, uncounted), leaf.rows(), runtimeFilters.producersOf(leaf.runtimeFilters()));
        sharedPlans.forEach((id, shared) -> {
            if (PhysicalPlans.readsWorkTable(leaf, id)) {
                pipeline.dependOn(List.of(shared.ready()));
            }
        });
        for (Expression filter : leaf.expressions()) {
            pipeline.append(() -> new FilterOperator(filter, layout, context), uncounted, false);
        }
        pipeline.append(
                () -> new ProjectOperator(List.of(List.copyOf(leaf.columns())), layout, context), uncounted, false);
        return append(List.of(pipeline), () -> new RuntimeFilterOperator(filters, leaf.columns(), context), context);
    }

    /** The operator factory of a filter, a projection, an expansion or an unnesting. */
    static Supplier<Operator> operators(PhysicalPlan plan, OperatorContext context) {
        List<Column> layout = plan.inputs().get(0).columns();
        if (plan instanceof PhysicalFilter filter) {
            return () -> new FilterOperator(filter.condition(), layout, context);
        } else if (plan instanceof PhysicalUnnest unnest) {
            return () -> new UnnestOperator(unnest, context);
        }
        List<List<Expression>> projections =
                plan instanceof PhysicalExpand expand ? expand.projections() : List.of(plan.expressions());
        return () -> new ProjectOperator(projections, layout, context);
    }

    /** A pipeline that runs {@code fill}, reads the rows that it materializes, and then frees them. */
    private List<Pipeline> held(
            MaterializedSource rows, Runnable fill, PhysicalPlan plan, OperatorContext context, List<Pipeline> after) {
        Supplier<Source> filled = () -> {
            fill.run();
            return rows;
        };
        return graph.releasing(graph.start(filled, plan.rows(), context, after), rows::release);
    }

    List<Pipeline> drain(PhysicalPlan input, Sink sink, OperatorContext context) {
        breakersAbove++;
        List<Pipeline> pipelines = compile(input);
        breakersAbove--;
        Pipeline.endAll(pipelines, sink, context.profile());
        return pipelines;
    }

    /** Appends an identity projection of these columns, which also counts the rows for the node's profile. */
    private static List<Pipeline> pick(
            List<Pipeline> pipelines, List<Column> columns, List<Column> layout, OperatorContext context) {
        List<List<Expression>> identity = List.of(List.copyOf(columns));
        return append(pipelines, () -> new ProjectOperator(identity, layout, context), context);
    }

    private static List<Pipeline> append(
            List<Pipeline> pipelines, Supplier<Operator> operators, OperatorContext context) {
        pipelines.forEach(pipeline -> pipeline.append(operators, context.profile(), false));
        return pipelines;
    }
}
