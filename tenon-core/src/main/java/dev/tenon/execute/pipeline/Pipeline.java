package dev.tenon.execute.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source, a chain of streaming operators and a sink. Up to {@code threads} {@link PipelineTask}s each run the whole chain,
 * and claim the source's next morsel when they have finished one.
 */
public final class Pipeline extends PipelineEvent {
    private final Supplier<Source> sources;
    private final OperatorProfile sourceProfile;
    private final List<Link> links = new ArrayList<>();
    private final AtomicInteger nextMorsel = new AtomicInteger();
    private final AtomicInteger finishedMorsels = new AtomicInteger();
    private final AtomicInteger unfinishedTasks = new AtomicInteger();
    private @Nullable End end;
    private volatile int morselCount = -1;
    private int firstMorselNumber;
    private int maxTasks = Integer.MAX_VALUE;
    private @Nullable PipelineMonitor monitor;
    /** What the tasks have reported to the monitor: the output of the source and of each link, and the morsels read. */
    private long[] reportedRows = {};

    private double reportedMorsels;

    record Link(Supplier<? extends Operator> operators, OperatorProfile profile, boolean countsInput) {}

    /** {@code morselNumbers} is shared by all pipelines that end in the sink. */
    record End(Sink sink, OperatorProfile profile, AtomicInteger morselNumbers) {}

    /** The source is created when the pipeline starts. */
    public Pipeline(Supplier<Source> sources, OperatorProfile profile) {
        this.sources = sources;
        this.sourceProfile = profile;
    }

    /** With {@code countsInput}, the rows that go into the operator count as {@link Counter#ROWS_READ}. */
    public void append(Supplier<? extends Operator> operators, OperatorProfile profile, boolean countsInput) {
        links.add(new Link(operators, profile, countsInput));
    }

    /** Ends the pipelines in one sink. If it keeps order, they run one after another. */
    public static void endAll(List<Pipeline> pipelines, Sink sink, OperatorProfile profile) {
        End shared = new End(sink, profile, new AtomicInteger());
        for (int index = 0; index < pipelines.size(); index++) {
            pipelines.get(index).append(SplitOperator::new, new OperatorProfile(), false);
            pipelines.get(index).end = shared;
            if (index > 0 && sink.keepsOrder()) {
                pipelines.get(index).dependOn(List.of(pipelines.get(index - 1)));
            }
        }
    }

    /** Runs the pipelines one after another, each as one task, so that their operators see all rows in order. */
    public static void runSerially(List<Pipeline> pipelines) {
        for (int index = 0; index < pipelines.size(); index++) {
            pipelines.get(index).maxTasks = 1;
            pipelines.get(index).dependOn(pipelines.subList(Math.max(0, index - 1), index));
        }
    }

    /** The fraction of the morsels that are finished. */
    public double progress() {
        int count = morselCount;
        return count == 0 ? 1 : Math.max(0, (double) finishedMorsels.get() / count);
    }

    /** Sets the monitor, before the pipeline starts. */
    public void monitorBy(PipelineMonitor other) {
        monitor = other;
        reportedRows = new long[links.size() + 1];
    }

    public boolean endsIn(Sink sink) {
        return requireNonNull(end).sink().equals(sink);
    }

    /** The rows that the operators with this profile have output by the last report; 0 if they are of another pipeline. */
    public synchronized long reportedRows(OperatorProfile profile) {
        int level = links.size();
        while (level > 0 && !links.get(level - 1).profile().equals(profile)) {
            level--;
        }
        return level > 0 || sourceProfile.equals(profile) ? reportedRows[level] : 0;
    }

    /** The largest output of the source or an operator. */
    public synchronized long mostReportedRows() {
        return Arrays.stream(reportedRows).max().orElse(0);
    }

    public synchronized long reportedSourceRows() {
        return reportedRows[0];
    }

    /** The fraction of the source that had been read by the last report, parts of morsels included. */
    public synchronized double reportedProgress() {
        return reportedMorsels / morselCount;
    }

    @Override
    void start(Scheduler scheduler) {
        if (monitor != null && !monitor.mayStart(this)) {
            return;
        }
        End target = requireNonNull(end);
        long start = System.nanoTime();
        Source source = sources.get();
        morselCount = source.morselCount();
        sourceProfile.add(Counter.TIME, System.nanoTime() - start);
        sourceProfile.add(Counter.OUTPUT_ROWS, 0);
        if (morselCount == 0) {
            links.forEach(link -> link.profile().add(Counter.OUTPUT_ROWS, 0));
            finishUnlessAbandoned(scheduler);
            return;
        }
        firstMorselNumber = target.morselNumbers().getAndAdd(morselCount);
        int tasks = Math.min(Math.min(scheduler.threads(), maxTasks), morselCount);
        unfinishedTasks.set(tasks);
        for (int task = 0; task < tasks; task++) {
            submitTask(scheduler, source);
        }
    }

    /** Starts a task, or has the sink start it when the suspended query resumes. */
    void submitTask(Scheduler scheduler, Source source) {
        End target = requireNonNull(end);
        scheduler.submit(() -> {
            if (nextMorsel.get() >= morselCount || !target.sink().defers(() -> submitTask(scheduler, source))) {
                new PipelineTask(this, scheduler, source, sourceProfile, links, target).run();
            }
        });
    }

    /** The next unclaimed morsel, or -1. */
    int takeMorsel() {
        int morsel = nextMorsel.getAndIncrement();
        return morsel < morselCount ? morsel : -1;
    }

    /** The sink's number for a morsel of the source. */
    int numberOf(int morsel) {
        return firstMorselNumber + morsel;
    }

    void morselFinished() {
        finishedMorsels.incrementAndGet();
    }

    void taskFinished(Scheduler scheduler) {
        if (unfinishedTasks.decrementAndGet() == 0) {
            finishedMorsels.set(morselCount);
            finishUnlessAbandoned(scheduler);
        }
    }

    boolean isMonitored() {
        return monitor != null;
    }

    /** Adds what a task has done since its last report, and tells whether it may go on. */
    boolean report(long[] rows, double morsels) {
        synchronized (this) {
            Arrays.setAll(reportedRows, level -> reportedRows[level] + rows[level]);
            reportedMorsels += morsels;
        }
        return requireNonNull(monitor).mayProceed(this);
    }

    private void finishUnlessAbandoned(Scheduler scheduler) {
        if (monitor == null || monitor.mayFinish()) {
            finish(scheduler);
        }
    }
}
