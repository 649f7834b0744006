package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Movement;
import dev.tenon.plan.VariableOrder;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Variable;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Distributes a multiway join by a HyperCube shuffle (Afrati and Ullman, "Optimizing Joins in a Map-Reduce Environment"). Two
 * variables of one input, the pivot, span a grid of tasks. A row goes to every cell that agrees with the hashes of those of the
 * two that it has, and is broadcast if it has neither.
 *
 * <pre>
 * x(a, b)  to cell (h(a), h(b))       y(b, c)  to column h(b)       z(c, a)  to row h(a)
 * </pre>
 *
 * Each row of the pivot is in one cell, with all its partners. So each result is made once, even by a task that takes several
 * cells, and a hub's work is spread over a row or a column.
 */
final class MultiwayJoinDistributor {
    /** Each cell is a shuffle partition of the pivot. */
    private static final int MAX_CELLS = 1 << 12;

    private final Distributor distributor;
    private final StageBuilder stages;
    private final PhysicalMultiwayJoin join;

    /** One variable of the grid, and the number of its partitions. */
    private record Axis(Variable variable, int share, int stride) {}

    MultiwayJoinDistributor(Distributor distributor, PhysicalMultiwayJoin join) {
        this.distributor = distributor;
        this.stages = distributor.stages();
        this.join = join;
    }

    OpenFragment fragment() {
        List<OpenFragment> inputs = Lists.map(join.inputs(), distributor::distribute);
        double rows = inputs.stream().mapToDouble(OpenFragment::rows).sum();
        double work = rows
                + join.variables().subList(0, join.variables().size() - 1).stream()
                        .mapToDouble(Variable::bindings)
                        .sum();
        // More tasks than slots would each read the inputs again, so only the inputs' size asks for those.
        int wanted = Math.max(
                stages.sizing().tasksFor(rows),
                Math.min(
                        stages.sizing().tasksFor(work),
                        stages.sizing().cluster().slots()));
        int cells = Math.min(MAX_CELLS, wanted);
        List<Axis> axes = axes(cells);
        List<SplitGroup> groups = new ArrayList<>();
        for (int cell = 0; cell < cells; cell++) {
            groups.add(new SplitGroup(SplitGroup.UNPARTITIONED, work / cells, "", Map.of()));
        }
        List<PhysicalPlan> exchanges = new ArrayList<>();
        for (int input = 0; input < inputs.size(); input++) {
            exchanges.add(exchange(input, inputs.get(input), axes, groups));
        }
        String shares = axes.stream().map(axis -> String.valueOf(axis.share())).collect(Collectors.joining(" x "));
        return new OpenFragment(
                join.withInputs(List.copyOf(exchanges)).withDistribution("hypercube of " + shares + " tasks"),
                List.copyOf(groups),
                null,
                join.rows());
    }

    /** Runs an input as a stage, gives each cell its partition, and returns the exchange that reads those. */
    private PhysicalExchange exchange(int input, OpenFragment rows, List<Axis> all, List<SplitGroup> cells) {
        List<Axis> axes = Lists.filter(all, axis -> axis.variable().keyOf(input).isPresent());
        if (axes.isEmpty()) {
            PhysicalExchange broadcast = stages.run(rows, Routing.unpartitioned())
                    .broadcast(stages.sizing().cluster().workers());
            cells.replaceAll(cell -> cell.withSplits(broadcast, List.of(InputSplit.WHOLE)));
            return broadcast;
        }
        List<List<Column>> keys = Lists.map(
                axes, axis -> axis.variable().keyOf(input).orElseThrow().columns());
        Routing routing = new Routing.ByGrid(keys, Lists.map(axes, Axis::share));
        PhysicalExchange exchange = stages.run(rows, routing)
                .exchange(
                        Movement.Kind.BY_HASH,
                        keys.stream().flatMap(List::stream).toList(),
                        cells.size() / routing.partitionCount());
        for (int cell = 0; cell < cells.size(); cell++) {
            int partition = 0;
            for (Axis axis : axes) {
                partition = partition * axis.share() + cell / axis.stride() % axis.share();
            }
            InputSplit split = new InputSplit.Shuffled(InputSplit.Shuffled.ALL, partition);
            cells.set(cell, cells.get(cell).withSplits(exchange, List.of(split)));
        }
        return exchange;
    }

    /** The most nearly square grid on the pivot's first variables. The pivot is the input whose variables are bound earliest. */
    private List<Axis> axes(int cells) {
        VariableOrder order = join.order();
        long pivot = IntStream.range(0, join.inputs().size())
                .filter(input -> !join.isSemi(input))
                .mapToObj(order::variablesOf)
                .max(Comparator.comparing(Long::reverse, Long::compareUnsigned))
                .orElseThrow();
        Variable first = join.variables().get(Long.numberOfTrailingZeros(pivot));
        int columns = Long.bitCount(pivot) == 1 ? 1 : (int) Math.sqrt(cells);
        while (cells % columns != 0) {
            columns--;
        }
        return columns == 1
                ? List.of(new Axis(first, cells, 1))
                : List.of(
                        new Axis(first, cells / columns, columns),
                        new Axis(join.variables().get(Long.numberOfTrailingZeros(pivot & (pivot - 1))), columns, 1));
    }
}
