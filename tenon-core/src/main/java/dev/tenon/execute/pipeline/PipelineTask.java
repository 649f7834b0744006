package dev.tenon.execute.pipeline;

import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's run of a pipeline. It pushes each batch as far down the chain as it goes before it asks for another.
 *
 * <p>Level 0 is the source, level {@code n} the nth operator, and the last level the sink. The whole state of the run is
 * the level to ask next, so the task can give up its thread after any batch and go on later, on any other.
 */
final class PipelineTask implements Runnable, AutoCloseable {
    private static final int NO_MORSEL = -1;

    private final Pipeline pipeline;
    private final Scheduler scheduler;
    private final List<Pipeline.Link> links;
    private final Source.Reader reader;
    private final List<Operator> operators = new ArrayList<>();
    private final Sink.Writer writer;
    private final List<OperatorProfile> profiles = new ArrayList<>();
    private final long[] outputRows;
    private final long[] nanoseconds;
    private final int sinkLevel;
    private final Runnable resume;
    private int morsel = NO_MORSEL;
    private int level;
    private long clock;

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
        profiles.add(sourceProfile);
        for (Pipeline.Link link : links) {
            operators.add(link.operators().get());
            profiles.add(link.profile());
        }
        profiles.add(end.profile());
        sinkLevel = links.size() + 1;
        outputRows = new long[sinkLevel];
        nanoseconds = new long[sinkLevel + 1];
        writer = end.sink().newWriter();
        reader = source.newReader();
        resume = () -> scheduler.submit(this);
        scheduler.opened(this);
    }

    @Override
    public void run() {
        clock = System.nanoTime();
        while (morsel != NO_MORSEL ? writer.wants(morsel) : openMorsel()) {
            scheduler.check();
            if (step() && writer.parks(morsel, resume)) {
                return;
            }
        }
        operators.forEach(Operator::finish);
        writer.finish();
        charge(sinkLevel);
        close();
        pipeline.taskFinished(scheduler);
    }

    @Override
    public void close() {
        scheduler.closed(this);
        reader.close();
        operators.forEach(Operator::close);
        int seat = scheduler.seat();
        for (int index = 0; index <= sinkLevel; index++) {
            profiles.get(index).addShare(seat, outputRows[Math.max(0, index - 1)], nanoseconds[index]);
            profiles.get(index).add(Counter.TIME, nanoseconds[index]);
            if (index < sinkLevel) {
                profiles.get(index).add(Counter.OUTPUT_ROWS, outputRows[index]);
            }
            if (index < links.size() && links.get(index).countsInput()) {
                links.get(index).profile().add(Counter.ROWS_READ, outputRows[index]);
            }
        }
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
        morsel = NO_MORSEL;
    }

    private void charge(int chargedLevel) {
        long now = System.nanoTime();
        nanoseconds[chargedLevel] += now - clock;
        clock = now;
    }
}
