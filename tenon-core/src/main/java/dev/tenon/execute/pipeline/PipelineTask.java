package dev.tenon.execute.pipeline;

import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One worker's run of a pipeline, like Trino's {@code Driver}. It pushes each batch as far down the chain as it goes before it asks
 * for another.
 *
 * <p>Level 0 is the source, level {@code n} the nth operator, and the last level the sink. The whole state of the run is the level to
 * ask next, so the task can give up its thread after any batch, to yield or to park, and go on later on any other.
 */
final class PipelineTask implements Runnable, AutoCloseable {
    private static final int NO_MORSEL = -1;

    /** One per batch of output: enough to finish a probe batch of any join whose fan-out is too low to be replayed. */
    private static final int MAX_DETACH_ATTEMPTS = 128;
    /** A report takes a lock, and this many steps are a dozen batches or more. */
    private static final int STEPS_PER_REPORT = 64;

    private final Pipeline pipeline;
    private final Scheduler scheduler;
    private final List<Pipeline.Link> links;
    private final Source source;
    private final Sink sink;
    private final Source.Reader reader;
    private final List<Operator> operators = new ArrayList<>();
    private final Sink.Writer writer;
    private final List<OperatorProfile> profiles = new ArrayList<>();
    private final long[] outputRows;
    private final long[] reportedRows;
    private final long[] nanoseconds;
    private final int sinkLevel;
    private final Runnable resume;
    private int morsel = NO_MORSEL;
    private int level;
    private long clock;
    private boolean detached;
    private int detachAttempts;
    private int steps;
    /** The morsels that have been read to their end, less all that was reported. */
    private double unreportedMorsels;

    PipelineTask(
            Pipeline pipeline,
            Scheduler scheduler,
            Source source,
            OperatorProfile sourceProfile,
            List<Pipeline.Link> links,
            Pipeline.End end) {
        this.pipeline = pipeline;
        this.scheduler = scheduler;
        this.links = links;
        this.source = source;
        this.sink = end.sink();
        scheduler.reserveForTasks(1);
        profiles.add(sourceProfile);
        for (Pipeline.Link link : links) {
            operators.add(link.operators().get());
            profiles.add(link.profile());
        }
        profiles.add(end.profile());
        sinkLevel = links.size() + 1;
        outputRows = new long[sinkLevel];
        reportedRows = new long[sinkLevel];
        nanoseconds = new long[sinkLevel + 1];
        writer = sink.newWriter();
        reader = source.newReader();
        resume = () -> scheduler.submit(this);
        scheduler.opened(this);
    }

    @Override
    public void run() {
        clock = System.nanoTime();
        long sliceEnd = clock + WorkerPool.SLICE_NANOS;
        if (morsel != NO_MORSEL && sink.suspension() == Suspension.DETACHING && parks()) {
            return;
        }
        boolean suspended = false;
        while (morsel != NO_MORSEL ? writer.wants(morsel) : !suspended && openMorsel()) {
            scheduler.check();
            if (detached) {
                scheduler.reserveForTasks(1);
                detached = false;
            }
            if (step() && parks()) {
                return;
            }
            if (++steps % STEPS_PER_REPORT == 0 && pipeline.isMonitored() && !report()) {
                return;
            }
            suspended = morsel == NO_MORSEL && sink.suspension() != Suspension.NONE;
            if (clock - sliceEnd >= 0 && !suspended) {
                scheduler.requeue(this);
                return;
            }
        }
        operators.forEach(Operator::finish);
        writer.finish();
        charge(sinkLevel);
        close();
        if (suspended) {
            pipeline.submitTask(scheduler, source);
        } else {
            pipeline.taskFinished(scheduler);
        }
    }

    @Override
    public void close() {
        scheduler.closed(this);
        reader.close();
        operators.forEach(Operator::close);
        scheduler.reserveForTasks(detached ? 0 : -1);
        int slot = scheduler.slot();
        for (int index = 0; index <= sinkLevel; index++) {
            profiles.get(index).addShare(slot, outputRows[Math.max(0, index - 1)], nanoseconds[index]);
            profiles.get(index).add(Counter.TIME, nanoseconds[index]);
            if (index < sinkLevel) {
                profiles.get(index).add(Counter.OUTPUT_ROWS, outputRows[index]);
            }
            if (index < links.size() && links.get(index).countsInput()) {
                links.get(index).profile().add(Counter.ROWS_READ, outputRows[index]);
            }
        }
    }

    boolean isDetached() {
        return detached;
    }

    private boolean report() {
        long[] added = new long[sinkLevel];
        Arrays.setAll(added, index -> outputRows[index] - reportedRows[index]);
        System.arraycopy(outputRows, 0, reportedRows, 0, sinkLevel);
        double morsels = unreportedMorsels + (morsel == NO_MORSEL ? 0 : reader.morselProgress());
        unreportedMorsels -= morsels;
        return pipeline.report(added, morsels);
    }

    /** Parks if the sink says so. A task that is to detach first goes on for some batches until it can. */
    private boolean parks() {
        Optional<ChunkStore> store = sink.detachedRows();
        if (store.isEmpty()) {
            detachAttempts = 0;
        } else if (!detached && detachAttempts++ < MAX_DETACH_ATTEMPTS && !detach(store.get())) {
            return false;
        }
        return writer.parks(morsel, resume);
    }

    /** Drops the operators' and the reader's references to large structures, in mid-morsel. The last goes first, as it reads the output of the others. */
    private boolean detach(ChunkStore store) {
        for (int index = operators.size() - 1; index >= 0; index--) {
            Operator operator = operators.get(index);
            if (!operator.detach(store)) {
                DrainedOperator drained = operator instanceof DrainedOperator again
                        ? again
                        : new DrainedOperator(operator, links.get(index).operators(), morsel);
                operators.set(index, drained);
                if (!drained.drain(index < level, store)) {
                    return false;
                }
            }
        }
        reader.detach();
        scheduler.reserveForTasks(-1);
        detached = true;
        return true;
    }

    private boolean openMorsel() {
        int taken = pipeline.takeMorsel();
        if (taken < 0 || !writer.wants(pipeline.numberOf(taken))) {
            return false;
        }
        morsel = pipeline.numberOf(taken);
        operators.forEach(operator -> operator.open(morsel));
        reader.open(taken);
        return true;
    }

    /** Asks the current level for a batch and passes it on. Returns whether it reached the sink. */
    private boolean step() {
        Batch batch = level == 0 ? reader.next() : operators.get(level - 1).next();
        charge(level);
        if (batch == null) {
            retreat();
            return false;
        }
        if (batch.size() == 0) {
            return false;
        }
        outputRows[level] += batch.size();
        if (level + 1 < sinkLevel) {
            operators.get(level++).accept(batch);
            return false;
        }
        writer.accept(morsel, batch);
        charge(sinkLevel);
        return true;
    }

    private void retreat() {
        if (level > 0) {
            level--;
            return;
        }
        writer.endMorsel(morsel);
        pipeline.morselFinished();
        unreportedMorsels++;
        morsel = NO_MORSEL;
    }

    private void charge(int chargedLevel) {
        long now = System.nanoTime();
        nanoseconds[chargedLevel] += now - clock;
        clock = now;
    }
}
