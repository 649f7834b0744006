package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.aggregate.HashAggregation;
import dev.tenon.execute.join.JoinRun;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.HeldRows;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.pipeline.Stage;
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
import dev.tenon.plan.Assignment;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.spill.Chunk;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
    private final StageGraph graph;
    private final Function<PhysicalPlan, OperatorContext> contexts;
    private final Map<Integer, Published> runtimeFilters = new HashMap<>();
    private final Map<Integer, Shared> sharedPlans = new HashMap<>();

    private record Published(BuildKeys keys, Stage ready) {}

    private record Shared(List<Column> layout, HeldRows rows, Stage ready) {}

    PlanCompiler(StageGraph graph, Function<PhysicalPlan, OperatorContext> contexts) {
        this.graph = graph;
        this.contexts = contexts;
    }

    List<Pipeline> compile(PhysicalPlan plan) {
        OperatorContext context = contexts.apply(plan);
        if (plan instanceof PhysicalPlan.Scan scan) {
            return scan(scan, context);
        } else if (plan instanceof PhysicalPlan.Values values) {
            HeldRows rows = new HeldRows(context.batchSize());
            return held(
                    rows, () -> rows.hold(ValuesRows.of(values, context), 0, Long.MAX_VALUE), plan, context, List.of());
        } else if (plan instanceof PhysicalPlan.Filter filter) {
            Supplier<Selector> selectors =
                    () -> new Selector(filter.condition(), filter.columns(), context.environment());
            return append(compile(filter.input()), () -> new FilterOperator(selectors.get()), context);
        } else if (plan instanceof PhysicalPlan.Project project) {
            return project(
                    project.input(),
                    List.of(project.assignments().stream()
                            .map(Assignment::value)
                            .toList()),
                    context);
        } else if (plan instanceof PhysicalPlan.Expand expand) {
            return project(expand.input(), expand.projections(), context);
        } else if (plan instanceof PhysicalPlan.Join join) {
            return join(join, context);
        } else if (plan instanceof PhysicalPlan.UnionAll union) {
            List<Pipeline> branches = union.inputs().stream()
                    .flatMap(input -> compile(input).stream())
                    .toList();
            return pick(branches, union.columns(), union.columns(), context);
        } else if (plan instanceof PhysicalPlan.With with) {
            return with(with, context);
        } else if (plan instanceof PhysicalPlan.SharedScan scan) {
            return sharedScan(scan, context);
        }
        return compileBreaker(plan, context);
    }

    /** The nodes that hold back all rows until their input has ended. */
    private List<Pipeline> compileBreaker(PhysicalPlan plan, OperatorContext context) {
        if (plan instanceof PhysicalPlan.Aggregate aggregate) {
            HashAggregation aggregation = new HashAggregation(aggregate, context);
            return start(() -> aggregation, plan.rows(), context, drain(aggregate.input(), aggregation, context));
        } else if (plan instanceof PhysicalPlan.Sort sort) {
            Sorter sorter = new Sorter(sort, context);
            HeldRows rows = new HeldRows(context.batchSize());
            return held(rows, () -> sorter.sort(rows), plan, context, drain(sort.input(), sorter, context));
        } else if (plan instanceof PhysicalPlan.Window window) {
            WindowSource source = new WindowSource(window, context);
            Stage sorted = graph.add(
                    context.stage(source::sort),
                    drain(window.input(), TopRowsPerGroup.before(source.sink(), window, context), context));
            return releasing(start(() -> source, plan.rows(), context, List.of(sorted)), source::release);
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
        long rows = scan.source().rowCount();
        Map<RuntimeFilter, BuildKeys> filters = subscribe(scan.runtimeFilters(), rows);
        return start(
                () -> new TableScan(scan, filters, context), (double) rows, context, makersOf(scan.runtimeFilters()));
    }

    /** The keys of filters that a scan of so many rows uses. */
    private Map<RuntimeFilter, BuildKeys> subscribe(List<RuntimeFilter> used, long rows) {
        Map<RuntimeFilter, BuildKeys> filters = new LinkedHashMap<>();
        used.forEach(filter -> filters.put(
                filter, requireNonNull(runtimeFilters.get(filter.id())).keys()));
        filters.values().forEach(keys -> keys.addScan(rows));
        return filters;
    }

    private List<Stage> makersOf(List<RuntimeFilter> used) {
        return used.stream()
                .map(filter -> requireNonNull(runtimeFilters.get(filter.id())).ready())
                .toList();
    }

    private static Map<RuntimeFilter, BuildKeys> unpublished(List<RuntimeFilter> made) {
        Map<RuntimeFilter, BuildKeys> filters = new LinkedHashMap<>();
        made.forEach(filter -> filters.put(filter, new BuildKeys(filter.column())));
        return filters;
    }

    private List<Pipeline> project(PhysicalPlan input, List<List<Expression>> projections, OperatorContext context) {
        List<Column> layout = input.columns();
        return append(compile(input), () -> new ProjectOperator(projections, layout, context.environment()), context);
    }

    private List<Pipeline> join(PhysicalPlan.Join join, OperatorContext context) {
        Map<RuntimeFilter, BuildKeys> filters = unpublished(join.runtimeFilters());
        JoinRun run = new JoinRun(join, filters, context);
        Stage built = graph.add(context.stage(run::build), drain(join.build(), run.buildSink(), context));
        filters.forEach((filter, keys) -> runtimeFilters.put(filter.id(), new Published(keys, built)));

        List<Pipeline> probes = compile(join.probe());
        for (Pipeline probe : probes) {
            probe.append(run::newProbe, context.profile(), true);
            probe.dependOn(List.of(built));
        }
        List<Pipeline> first = start(run::firstTail, 0, context, probes);
        List<Pipeline> second = releasing(start(run::secondTail, 0, context, first), run::release);
        return Stream.of(probes, first, second).flatMap(List::stream).toList();
    }

    private List<Pipeline> with(PhysicalPlan.With with, OperatorContext context) {
        List<Column> layout = with.definition().columns();
        RowCollector collector = new RowCollector(context.newStore("the rows of " + with.name()));
        HeldRows rows = new HeldRows(context.batchSize());
        Map<RuntimeFilter, BuildKeys> filters = unpublished(with.runtimeFilters());
        Reservation filterMemory = context.reserve("a runtime filter");
        Stage fill = context.stage(() -> {
            List<Chunk> chunks = collector.takeChunks();
            KeyColumnsOfChunks keys = new KeyColumnsOfChunks(chunks, layout, context.scheduler());
            filters.values().forEach(filter -> filter.publish(keys, filterMemory, context));
            rows.hold(new ChunkedRows(chunks, Layouts.types(layout)), 0, Long.MAX_VALUE);
        });
        Stage ready = graph.add(fill, drain(with.definition(), collector, context));
        sharedPlans.put(with.id(), new Shared(layout, rows, ready));
        filters.forEach((filter, keys) -> runtimeFilters.put(filter.id(), new Published(keys, ready)));
        List<Pipeline> body = pick(compile(with.body()), with.columns(), with.columns(), context);
        // Even a definition that nothing reads must be over before the query is.
        body.get(0).dependOn(List.of(ready));
        return releasing(body, () -> {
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
        Map<RuntimeFilter, BuildKeys> filters = subscribe(scan.runtimeFilters(), (long) scan.rows());
        pipeline.dependOn(makersOf(scan.runtimeFilters()));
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
        return releasing(start(filled, plan.rows(), context, after), rows::release);
    }

    private List<Pipeline> start(
            Supplier<Source> source, double rows, OperatorContext context, List<? extends Stage> after) {
        return List.of(graph.add(new Pipeline(source, context.profile()), rows, after));
    }

    private List<Pipeline> drain(PhysicalPlan input, Sink sink, OperatorContext context) {
        List<Pipeline> pipelines = compile(input);
        Pipeline.endAll(pipelines, sink, context.profile());
        return pipelines;
    }

    /** Frees what a node holds as soon as the pipelines that read it are over, not when the query is. */
    private List<Pipeline> releasing(List<Pipeline> readers, Runnable release) {
        graph.add(Stage.of(release), readers);
        return readers;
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
