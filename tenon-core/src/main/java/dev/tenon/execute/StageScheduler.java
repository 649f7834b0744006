package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.backend.Replanner;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.execute.pipeline.MaterializedInput;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.PipelineMonitor;
import dev.tenon.execute.pipeline.ResultQueue;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.profile.Misestimate;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.spill.Chunk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts the {@link QueryStage}s of a plan that may be re-planned, and halts it when a count is far from its estimate.
 *
 * <p>A stage starts when those that it needs have finished, and the result's stage starts last. So all work that is done
 * lies in the rows of finished stages, and none in the middle of an operator. Small stages run at once, as their counts
 * are cheap to learn. A large one waits until nothing else runs: it keeps all threads busy, and may prove needless.
 *
 * <p>To halt is to start no more stages; those that run are finished. Only a stage that has barely begun, and is itself
 * headed for far more rows than estimated, is abandoned. That loses the little that it has read, which is why it must
 * not draw random values, or read from a server. Thread-safe once the plan is compiled.
 */
final class StageScheduler {
    /** Collecting and indexing this many batches takes about ten milliseconds. */
    private static final int LARGE_STAGE_BATCHES = 128;

    private final Replanner replanner;
    private final EstimateCheck check;
    private final IdentityHashMap<PhysicalPlan, List<Chunk>> given;
    private final double largeRows;
    private final QueryStage root;
    private final List<QueryStage> stages = new ArrayList<>();
    private final Map<PipelineEvent, QueryStage> owners = new HashMap<>();
    private final Set<PipelineEvent> ends = new HashSet<>();
    private final Map<Pipeline, QueryStage> abandoned = new LinkedHashMap<>();
    private final List<Misestimate> causes = new ArrayList<>();
    private QueryStage compiling;
    private boolean isStaged = true;
    private boolean mayHalt;
    private @Nullable Run run;
    private volatile boolean halted;

    private record Run(Scheduler scheduler, ResultQueue results) {}

    /** {@code given} has the rows of the WITH items that have finished under an earlier plan, by their definitions. */
    StageScheduler(
            PhysicalPlan plan,
            IdentityHashMap<PhysicalPlan, List<Chunk>> given,
            boolean mayHalt,
            Replanner replanner,
            QueryProfile profile,
            Settings settings) {
        this.given = given;
        this.mayHalt = mayHalt;
        this.replanner = replanner;
        this.check = new EstimateCheck(profile, replanner, settings);
        this.largeRows = (double) LARGE_STAGE_BATCHES * settings.get(Setting.BATCH_SIZE);
        this.root = new QueryStage(plan, null, null);
        this.compiling = root;
    }

    /** Begins a stage within the one that is being compiled. */
    QueryStage open(PhysicalPlan plan, MaterializedInput input) {
        compiling = new QueryStage(plan, input, compiling);
        return compiling;
    }

    void add(PipelineEvent event) {
        compiling.events.add(event);
        owners.put(event, compiling);
    }

    void close(PipelineEvent end) {
        ends.add(end);
        stages.add(compiling);
        compiling = requireNonNull(compiling.parent);
    }

    Optional<List<Chunk>> givenRows(PhysicalPlan definition) {
        return Optional.ofNullable(given.get(definition));
    }

    /** Gives up stages, and so re-planning, because the plan starts some of its events itself. */
    void startAllAtOnce() {
        isStaged = false;
    }

    /** Starts the compiled plan. If it halts, {@code results} is completed without a row. */
    synchronized void start(List<PipelineEvent> events, Scheduler scheduler, ResultQueue results) {
        if (!isStaged || stages.isEmpty() || !findDependencies()) {
            scheduler.start(events);
            return;
        }
        run = new Run(scheduler, results);
        root.dependencies.addAll(stages);
        stages.sort(Comparator.comparingDouble(this::rowsToCollect));
        stages.add(root);
        startReadyStages();
    }

    synchronized void finished(QueryStage stage, List<Chunk> rows) {
        if (run != null) {
            stage.state = QueryStage.State.FINISHED;
            stage.rows = rows;
            freeUnreadItems();
            if (mayHalt && !given.containsKey(stage.plan)) {
                check.ofFinished(stage.plan, Chunk.rows(rows))
                        .filter(cause -> !causes.isEmpty() || mayReplanFor(cause))
                        .ifPresent(causes::add);
            }
            startReadyStages();
        }
    }

    boolean isHalted() {
        return halted;
    }

    /** Why the plan has halted. */
    synchronized List<Misestimate> causes() {
        return List.copyOf(causes);
    }

    /** What the abandoned stages would have given. The scheduler must be closed. */
    synchronized List<Misestimate> projections() {
        return abandoned.entrySet().stream()
                .flatMap(entry -> check.ofAbandoned(entry.getValue(), entry.getKey()).stream())
                .toList();
    }

    /** The rows of the finished stages that are within no other. The scheduler must be closed. */
    synchronized IdentityHashMap<PhysicalPlan, List<Chunk>> takeFinishedRows() {
        IdentityHashMap<PhysicalPlan, List<Chunk>> finished = new IdentityHashMap<>();
        for (QueryStage stage : stages) {
            if (stage.state == QueryStage.State.FINISHED
                    && requireNonNull(stage.parent).state != QueryStage.State.FINISHED) {
                finished.put(stage.plan, requireNonNull(stage.input).takeBack(stage.rows));
            }
        }
        return finished;
    }

    /** False if a stage waits for the middle of another, so that they cannot run one after the other. */
    private boolean findDependencies() {
        for (Map.Entry<PipelineEvent, QueryStage> entry : owners.entrySet()) {
            for (PipelineEvent dependent : entry.getKey().dependents()) {
                QueryStage waiting = requireNonNull(owners.get(dependent));
                if (!waiting.equals(entry.getValue())) {
                    if (!ends.contains(entry.getKey())) {
                        return false;
                    }
                    waiting.dependencies.add(entry.getValue());
                }
            }
        }
        return true;
    }

    private double rowsToCollect(QueryStage stage) {
        return given.containsKey(stage.plan) ? 0 : stage.plan.rows();
    }

    private void startReadyStages() {
        for (QueryStage stage : stages) {
            if (causes.isEmpty() && stage.isReady() && (rowsToCollect(stage) < largeRows || !isAnyRunning())) {
                startStage(stage);
            }
        }
        if (!causes.isEmpty() && !isAnyRunning()) {
            halted = true;
            requireNonNull(run).results().complete();
        }
    }

    private void startStage(QueryStage stage) {
        stage.state = QueryStage.State.STARTED;
        if (mayHalt) {
            Monitor monitor = new Monitor(stage);
            stage.pipelines().forEach(pipeline -> pipeline.monitorBy(monitor));
        }
        requireNonNull(run).scheduler().start(stage.events);
    }

    private boolean isAnyRunning() {
        return stages.stream().anyMatch(QueryStage::isRunning);
    }

    private boolean mayReplanFor(Misestimate cause) {
        if (!check.isWorthPlanning(unfinishedNodes(), cause)) {
            return false;
        }
        mayHalt = replanner.canReplan(root.plan);
        return mayHalt;
    }

    /** The nodes of the plan that are in no finished stage. */
    private List<PhysicalPlan> unfinishedNodes() {
        Set<PhysicalPlan> finished = Collections.newSetFromMap(new IdentityHashMap<>());
        finished.addAll(given.keySet());
        stages.stream()
                .filter(stage -> stage.state == QueryStage.State.FINISHED)
                .forEach(stage -> finished.add(stage.plan));
        List<PhysicalPlan> nodes = new ArrayList<>(List.of(root.plan));
        for (int index = 0; index < nodes.size(); index++) {
            nodes.addAll(Lists.filter(nodes.get(index).inputs(), input -> !finished.contains(input)));
        }
        return nodes;
    }

    /** Frees the rows of an earlier plan as soon as their readers have finished. Their WITH nodes last until the query ends. */
    private void freeUnreadItems() {
        if (given.isEmpty()) {
            return;
        }
        List<PhysicalPlan> unfinished = unfinishedNodes();
        for (PhysicalPlan node : unfinished) {
            if (node instanceof PhysicalWith with
                    && unfinished.stream()
                            .noneMatch(reader -> (reader instanceof PhysicalSharedScan scan && scan.id() == with.id())
                                    || (reader.inputs().isEmpty()
                                            && PhysicalPlans.readsWorkTable(reader, with.id())))) {
                for (QueryStage stage : stages) {
                    if (stage.plan == with.definition() && given.containsKey(stage.plan)) {
                        stage.rows.forEach(Chunk::free);
                        stage.rows = List.of();
                    }
                }
            }
        }
    }

    /** Whether the stage could run again from its start, with the same inputs and to the same effect. */
    private boolean canRestart(QueryStage stage) {
        return stages.stream()
                        .filter(other -> stage.equals(other.parent))
                        .allMatch(other -> requireNonNull(other.input).keepsRows())
                && PhysicalPlans.nodes(stage.plan).stream()
                        .allMatch(node -> PhysicalPlans.isDeterministic(node)
                                && node.subplans().isEmpty()
                                && !(node instanceof PhysicalScan scan && scan.source() instanceof RemoteSource));
    }

    /** Watches one stage while it may be abandoned. */
    private final class Monitor implements PipelineMonitor {
        private final QueryStage stage;

        Monitor(QueryStage stage) {
            this.stage = stage;
        }

        @Override
        public boolean mayProceed(Pipeline pipeline) {
            synchronized (StageScheduler.this) {
                if (stage.state == QueryStage.State.STARTED && check.isLarge(pipeline.mostReportedRows())) {
                    watch(pipeline);
                }
                return stage.state != QueryStage.State.ABANDONED;
            }
        }

        @Override
        public boolean mayStart(Pipeline pipeline) {
            return goesOn(pipeline.endsIn(requireNonNull(run).results()));
        }

        @Override
        public boolean mayFinish() {
            return goesOn(true);
        }

        private boolean goesOn(boolean commits) {
            synchronized (StageScheduler.this) {
                if (commits && stage.state == QueryStage.State.STARTED) {
                    stage.state = QueryStage.State.COMMITTED;
                }
                return stage.state != QueryStage.State.ABANDONED;
            }
        }

        private void watch(Pipeline pipeline) {
            boolean isEarly = check.isEarly(pipeline);
            Misestimate cause = isEarly ? check.ofRunning(stage, pipeline).orElse(null) : null;
            if (cause != null && canRestart(stage) && mayReplanFor(cause)) {
                stage.state = QueryStage.State.ABANDONED;
                abandoned.put(pipeline, stage);
                causes.add(cause);
                startReadyStages();
            } else if (cause != null || !isEarly) {
                stage.state = QueryStage.State.COMMITTED;
            }
        }
    }
}
