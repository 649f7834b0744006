package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.aggregate.HashAggregation;
import dev.tenon.execute.join.HeldJoin;
import dev.tenon.execute.pipeline.BatchSource;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.pipeline.Stage;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.execute.sort.Sorter;
import dev.tenon.execute.stream.FilterOperator;
import dev.tenon.execute.stream.ProjectOperator;
import dev.tenon.execute.window.WindowSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Selector;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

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

    private record Shared(List<Column> layout, List<Batch> batches, Stage ready) {}

    PlanCompiler(StageGraph graph, Function<PhysicalPlan, OperatorContext> contexts) {
        this.graph = graph;
        this.contexts = contexts;
    }

    List<Pipeline> compile(PhysicalPlan plan) {
        OperatorContext context = contexts.apply(plan);
        if (plan instanceof PhysicalPlan.Scan scan) {
            return scan(scan, context);
        } else if (plan instanceof PhysicalPlan.Values values) {
            return start(new BatchSource(() -> ValuesRows.of(values, context)), values.rows(), context, List.of());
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
            return counted(branches, union.columns(), context);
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
            return start(aggregation, plan.rows(), context, drain(aggregate.input(), aggregation, context));
        } else if (plan instanceof PhysicalPlan.Sort sort) {
            Sorter sorter = new Sorter(sort, context);
            Stage sorted = graph.add(context.stage(sorter::sort), drain(sort.input(), sorter, context));
            return releasing(start(sorter, plan.rows(), context, List.of(sorted)), sorter::release);
        } else if (plan instanceof PhysicalPlan.Window window) {
            WindowSource source = new WindowSource(window, context);
            Stage sorted = graph.add(context.stage(source::sort), drain(window.input(), source.sink(), context));
            return releasing(start(source, plan.rows(), context, List.of(sorted)), source::release);
        }
        PhysicalPlan.Limit limit = (PhysicalPlan.Limit) plan;
        LimitedRows rows = new LimitedRows(limit, context);
        List<Pipeline> input = drain(limit.input(), rows.sink(), context);
        return releasing(start(new BatchSource(rows::take), plan.rows(), context, input), rows::release);
    }

    private List<Pipeline> scan(PhysicalPlan.Scan scan, OperatorContext context) {
        long rows = scan.source().rowCount();
        Map<RuntimeFilter, BuildKeys> filters = new LinkedHashMap<>();
        List<Stage> builds = new ArrayList<>();
        for (RuntimeFilter filter : scan.runtimeFilters()) {
            Published published = requireNonNull(runtimeFilters.get(filter.id()));
            published.keys().addScan(rows);
            filters.put(filter, published.keys());
            builds.add(published.ready());
        }
        return start(new TableScan(scan, filters, context), (double) rows, context, builds);
    }

    private List<Pipeline> project(PhysicalPlan input, List<List<Expression>> projections, OperatorContext context) {
        List<Column> layout = input.columns();
        return append(compile(input), () -> new ProjectOperator(projections, layout, context.environment()), context);
    }

    private List<Pipeline> join(PhysicalPlan.Join join, OperatorContext context) {
        Map<RuntimeFilter, BuildKeys> filters = new LinkedHashMap<>();
        join.runtimeFilters()
                .forEach(filter ->
                        filters.put(filter, new BuildKeys(filter.column().type())));
        HeldJoin held = new HeldJoin(join, filters, context);
        Stage built = graph.add(context.stage(held::build), drain(join.build(), held.buildSink(), context));
        filters.forEach((filter, keys) -> runtimeFilters.put(filter.id(), new Published(keys, built)));

        List<Pipeline> probes = append(compile(join.probe()), held::newOperator, context);
        probes.forEach(probe -> probe.dependOn(List.of(built)));
        List<Pipeline> output = new ArrayList<>(probes);
        held.owedBuildRows()
                .ifPresent(source -> output.addAll(start(source, join.build().rows(), context, probes)));
        return releasing(output, held::release);
    }

    private List<Pipeline> with(PhysicalPlan.With with, OperatorContext context) {
        RowCollector collector = new RowCollector(context.reserve("the rows of " + with.name()));
        List<Batch> batches = new ArrayList<>();
        Stage ready = graph.add(
                Stage.of(() -> batches.addAll(collector.takeBatches())), drain(with.definition(), collector, context));
        sharedPlans.put(with.id(), new Shared(with.definition().columns(), batches, ready));
        List<Pipeline> body = counted(compile(with.body()), with.columns(), context);
        // Even a definition that nothing reads must be over before the query is.
        body.get(0).dependOn(List.of(ready));
        return releasing(body, () -> {
            batches.clear();
            collector.release();
        });
    }

    private List<Pipeline> sharedScan(PhysicalPlan.SharedScan scan, OperatorContext context) {
        Shared shared = requireNonNull(sharedPlans.get(scan.id()));
        int[] positions = Layouts.positions(scan.sources(), shared.layout());
        Source source = new BatchSource(() ->
                shared.batches().stream().map(batch -> batch.project(positions)).toList());
        return start(source, scan.rows(), context, List.of(shared.ready()));
    }

    private List<Pipeline> start(Source source, double rows, OperatorContext context, List<? extends Stage> after) {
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

    /** Passes batches on as they are, which counts them for the node's profile. */
    private static List<Pipeline> counted(List<Pipeline> pipelines, List<Column> layout, OperatorContext context) {
        List<List<Expression>> identity = List.of(List.copyOf(layout));
        return append(pipelines, () -> new ProjectOperator(identity, layout, context.environment()), context);
    }

    private static List<Pipeline> append(
            List<Pipeline> pipelines, Supplier<Operator> operators, OperatorContext context) {
        pipelines.forEach(pipeline -> pipeline.append(operators, context.profile()));
        return pipelines;
    }
}
