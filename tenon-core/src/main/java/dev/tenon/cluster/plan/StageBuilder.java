package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalFragment;
import java.util.ArrayList;
import java.util.List;

/** Turns open fragments into stages and runs them. It keeps the stages of one query in execution order. */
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

    /** The stages so far, indexed by stage number. */
    List<Stage> all() {
        return all;
    }

    StageOutput run(OpenFragment fragment, Routing routing) {
        return run(fragment, routing, List.of());
    }

    StageOutput run(OpenFragment fragment, Routing routing, List<RuntimeFilter> filters) {
        Stage stage = plan(fragment, routing, filters);
        return new StageOutput(stage, runner.run(stage));
    }

    /** Runs the fragment as a stage that partitions its output by keys, and builds the runtime filters. */
    PartitionedOutput shuffle(OpenFragment fragment, Routing.ByKeys routing, List<RuntimeFilter> filters) {
        OutputPartitioning partitioning = fragment.partitioning();
        boolean alreadyPartitioned = partitioning != null
                && partitioning.function().equals(routing.function())
                && partitioning.columns().are(routing.keys());
        StageOutput output = run(alreadyPartitioned ? fragment.mergedByPartition() : fragment, routing, filters);
        return new PartitionedOutput(output, routing, alreadyPartitioned);
    }

    /** Packs the fragment's groups into tasks, and adds the stage without running it. */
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

    /** The same rows in one group, in order. Runs a stage unless the fragment has a single group. */
    OpenFragment gather(OpenFragment fragment) {
        return fragment.isSingleGroup()
                ? fragment
                : run(fragment, Routing.unpartitioned()).gathered();
    }
}
