package dev.tenon.execute;

import dev.tenon.execute.pipeline.MaterializedSource;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.plan.physical.PhysicalRestart;
import dev.tenon.profile.Counter;
import java.util.ArrayList;
import java.util.List;

/**
 * Compiles a {@link PhysicalRestart}. Each input becomes a graph of its own that collects its rows. The last event of that
 * graph either passes the rows on or starts the next graph, so an input that is not needed costs only its compilation.
 */
final class RestartCompiler {
    private final PhysicalRestart restart;
    private final OperatorContext context;
    private final MaterializedSource result;
    private final List<List<PipelineEvent>> graphs = new ArrayList<>();
    /** In no graph: it is started by the input whose rows are the result. */
    private final PipelineEvent chosen = PipelineEvent.of(() -> {});

    private RestartCompiler(PhysicalRestart restart, OperatorContext context) {
        this.restart = restart;
        this.context = context;
        this.result = new MaterializedSource(context.batchSize());
    }

    static List<Pipeline> compile(PhysicalRestart restart, PlanCompiler plans, EventGraph graph) {
        return new RestartCompiler(restart, plans.contextOf(restart)).compile(plans, graph);
    }

    private List<Pipeline> compile(PlanCompiler plans, EventGraph graph) {
        compileInput(0, plans, graph);
        for (int index = 1; index < restart.inputs().size(); index++) {
            int input = index;
            graphs.add(graph.detach(() -> compileInput(input, plans, graph)));
        }
        return graph.releasing(graph.start(() -> result, restart.rows(), context, List.of(chosen)), result::release);
    }

    private void compileInput(int input, PlanCompiler plans, EventGraph graph) {
        // Only a collector with a limit keeps the rows' order.
        RowCollector collector = new RowCollector(context.newStore("a limit"), Long.MAX_VALUE - 1);
        graph.add(
                context.event(() -> finished(input, collector.takeRows(restart.columns()))),
                plans.drain(restart.inputs().get(input), collector, context));
    }

    private void finished(int input, RandomAccessRows rows) {
        boolean restarts = rows.size() < restart.minRows() && input < graphs.size();
        context.profile().add(Counter.RESTARTS, restarts ? 1 : 0);
        if (restarts) {
            rows.release();
            context.scheduler().start(graphs.get(input));
        } else {
            result.hold(rows, 0, Long.MAX_VALUE);
            context.scheduler().start(List.of(chosen));
        }
    }
}
