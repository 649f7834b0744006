package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.PhysicalPlan.Fragment;
import dev.tenon.plan.RuntimeFilter;
import java.util.ArrayList;
import java.util.List;

/** Ends flows in stages, and keeps those of one query in the order in which they ran. */
final class Stages {
    private final StageRunner runner;
    private final Sizing sizing;
    private final List<Stage> all = new ArrayList<>();

    Stages(StageRunner runner, Sizing sizing) {
        this.runner = runner;
        this.sizing = sizing;
    }

    StageRunner runner() {
        return runner;
    }

    Sizing sizing() {
        return sizing;
    }

    /** Each is at the position of its number. */
    List<Stage> all() {
        return all;
    }

    Output write(Flow flow, Routing routing) {
        return write(flow, routing, List.of());
    }

    Output write(Flow flow, Routing routing, List<RuntimeFilter> filters) {
        Spread spread = flow.spread();
        boolean inOwnLanes = routing instanceof Routing.ByKeys byKeys
                && spread != null
                && spread.scheme().equals(byKeys.scheme())
                && spread.columns().are(byKeys.keys());
        Stage stage = plan(inOwnLanes ? flow.inWholeLanes() : flow, routing, filters);
        return new Output(stage, runner.run(stage), inOwnLanes);
    }

    /** A stage that has not run. */
    Stage plan(Flow flow, Routing routing, List<RuntimeFilter> filters) {
        List<Piece> tasks = Piece.packed(flow.pieces(), tasksFor(flow));
        Stage stage = new Stage(
                new Fragment(
                        all.size(),
                        flow.plan(),
                        tasks.size(),
                        filters,
                        flow.plan().rows()),
                tasks,
                routing,
                flow.rows());
        all.add(stage);
        return stage;
    }

    int tasksFor(Flow flow) {
        return Math.min(flow.pieces().size(), sizing.tasksFor(flow.weight()));
    }

    /** The same rows, in order, in one piece. */
    Flow gather(Flow flow) {
        return flow.isSingle() ? flow : write(flow, Routing.inPlace()).gathered();
    }
}
