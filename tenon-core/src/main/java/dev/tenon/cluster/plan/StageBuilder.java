package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalFragment;
import java.util.ArrayList;
import java.util.List;

/** Ends flows in stages, and keeps those of one query in the order in which they ran. */
final class StageBuilder {
    private final StageRunner runner;
    private final TaskSizing sizing;
    private final List<Stage> all = new ArrayList<>();

    StageBuilder(StageRunner runner, TaskSizing sizing) {
        this.runner = runner;
        this.sizing = sizing;
    }

    StageRunner runner() {
        return runner;
    }

    TaskSizing sizing() {
        return sizing;
    }

    /** Each is at the position of its number. */
    List<Stage> all() {
        return all;
    }

    StageOutput run(OpenFragment fragment, Routing routing) {
        return run(fragment, routing, List.of());
    }

    StageOutput run(OpenFragment fragment, Routing routing, List<RuntimeFilter> filters) {
        OutputPartitioning partitioning = fragment.partitioning();
        boolean alreadyPartitioned = routing instanceof Routing.ByKeys byKeys
                && partitioning != null
                && partitioning.function().equals(byKeys.function())
                && partitioning.columns().are(byKeys.keys());
        Stage stage = plan(alreadyPartitioned ? fragment.mergedByPartition() : fragment, routing, filters);
        return new StageOutput(stage, runner.run(stage), alreadyPartitioned);
    }

    /** A stage that has not run. */
    Stage plan(OpenFragment fragment, Routing routing, List<RuntimeFilter> filters) {
        List<SplitGroup> tasks = SplitGroup.packed(fragment.groups(), tasksFor(fragment));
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
        return Math.min(fragment.groups().size(), sizing.tasksFor(fragment.weight()));
    }

    /** The same rows, in order, in one piece. */
    OpenFragment gather(OpenFragment fragment) {
        return fragment.isSingleGroup()
                ? fragment
                : run(fragment, Routing.unpartitioned()).gathered();
    }
}
