package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalFragment;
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

    Output write(OpenFragment fragment, Routing routing) {
        return write(fragment, routing, List.of());
    }

    Output write(OpenFragment fragment, Routing routing, List<RuntimeFilter> filters) {
        OutputPartitioning partitioning = fragment.partitioning();
        boolean inOwnLanes = routing instanceof Routing.ByKeys byKeys
                && partitioning != null
                && partitioning.function().equals(byKeys.function())
                && partitioning.columns().are(byKeys.keys());
        Stage stage = plan(inOwnLanes ? fragment.inWholeLanes() : fragment, routing, filters);
        return new Output(stage, runner.run(stage), inOwnLanes);
    }

    /** A stage that has not run. */
    Stage plan(OpenFragment fragment, Routing routing, List<RuntimeFilter> filters) {
        List<SplitGroup> tasks = SplitGroup.packed(fragment.pieces(), tasksFor(fragment));
        Stage stage = new Stage(
                new PhysicalFragment(
                        all.size(),
                        fragment.plan(),
                        tasks.size(),
                        filters,
                        fragment.plan().rows()),
                tasks,
                routing,
                fragment.rows());
        all.add(stage);
        return stage;
    }

    int tasksFor(OpenFragment fragment) {
        return Math.min(fragment.pieces().size(), sizing.tasksFor(fragment.weight()));
    }

    /** The same rows, in order, in one piece. */
    OpenFragment gather(OpenFragment fragment) {
        return fragment.isSingle()
                ? fragment
                : write(fragment, Routing.inPlace()).gathered();
    }
}
