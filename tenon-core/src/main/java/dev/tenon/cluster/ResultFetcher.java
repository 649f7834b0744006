package dev.tenon.cluster;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.task.FragmentTask;
import dev.tenon.cluster.task.LeafInput;
import dev.tenon.cluster.task.OutputLostException;
import dev.tenon.cluster.task.ShuffleBlock;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.plan.Lists;
import dev.tenon.spill.BatchCodec;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a query's last stage to the driver, in task order. The tasks run in rounds, as the client reads.
 *
 * <p>All rows of a round are fetched into spillable chunks before the first is returned, so a round that loses a worker
 * can be run again without repeating a row.
 */
final class ResultFetcher implements AutoCloseable {
    private final Coordinator coordinator;
    private final Stage stage;

    private final @Nullable FragmentTask onDriver;
    private final ChunkStore store;
    private final Deque<Chunk> fetched = new ArrayDeque<>();
    private final List<TaskReport> reports = new ArrayList<>();

    /** Null once all tasks have run, so that an unread result holds only spillable chunks. */
    private @Nullable StageLauncher launcher;

    ResultFetcher(Coordinator coordinator, Stage stage) {
        this.coordinator = coordinator;
        this.stage = stage;
        this.launcher = coordinator.launcherOf(stage);
        this.onDriver = launcher.fitsDriver(false) ? launcher.startOnDriver(-1) : null;
        this.store = coordinator.operatorContext().newStore("a query's result");
    }

    /** The next batch, or null at the end. */
    @Nullable
    Batch next() {
        if (onDriver != null) {
            return nextOf(onDriver);
        }
        while (fetched.isEmpty() && launcher != null) {
            runRound(launcher);
        }
        return fetched.isEmpty() ? null : fetched.remove().take();
    }

    @Override
    public void close() {
        if (onDriver != null) {
            onDriver.close();
        }
    }

    private @Nullable Batch nextOf(FragmentTask task) {
        ShuffleBlock block = task.next();
        if (block == null && reports.isEmpty()) {
            reports.add(task.report());
            coordinator.counters().add(stage, reports, true);
        }
        return block == null ? null : BatchCodec.decode(block.bytes());
    }

    private void runRound(StageLauncher tasks) {
        int all = stage.tasks().size();
        // Rounds double in size, so that a long result waits for few stragglers.
        int end = tasks.hasUnrecoverableInput() || all <= 2 * coordinator.size().slots()
                ? all
                : Math.min(all, 2 * reports.size() + coordinator.size().slots());
        CompletedTasks round = tasks.run(reports.size(), end);
        List<Chunk> chunks = new ArrayList<>();
        try (Cluster.Shuffle shuffle = round.shuffle()) {
            fetch(round, shuffle, block -> chunks.add(store.add(BatchCodec.decode(block))));
        } catch (OutputLostException lost) {
            chunks.forEach(Chunk::free);
            throw lost;
        } finally {
            coordinator.memory().releaseResultPages();
        }
        fetched.addAll(chunks);
        reports.addAll(Lists.map(round.reports(), TaskReport::withoutRows));
        if (end == all) {
            coordinator.counters().add(stage, reports, false);
            launcher = null;
            coordinator.releaseStages();
        }
    }

    /** Passes the blocks of a round to the reader in order, and fetches those in the shuffle a few pages at a time. */
    private void fetch(CompletedTasks round, Cluster.@Nullable Shuffle shuffle, Consumer<byte[]> reader) {
        List<LeafInput.Blocks> pages = round.pages();
        Iterator<ShuffleRange> remote = pages.stream()
                .filter(ShuffleRange.class::isInstance)
                .map(ShuffleRange.class::cast)
                .iterator();
        int pagesPerFetch = shuffle == null ? 0 : coordinator.memory().reserveResultPages();
        Deque<List<byte[]>> arrived = new ArrayDeque<>();
        for (LeafInput.Blocks page : pages) {
            page.read(range -> {
                        if (arrived.isEmpty()) {
                            arrived.addAll(fetchNext(requireNonNull(shuffle), remote, pagesPerFetch));
                        }
                        return arrived.remove().iterator();
                    })
                    .forEachRemaining(reader);
        }
    }

    private List<List<byte[]>> fetchNext(Cluster.Shuffle shuffle, Iterator<ShuffleRange> remote, int count) {
        List<ShuffleRange> pages = new ArrayList<>();
        while (remote.hasNext() && pages.size() < count) {
            pages.add(remote.next());
        }
        return shuffle.fetch(pages, coordinator.context().cancellation());
    }
}
