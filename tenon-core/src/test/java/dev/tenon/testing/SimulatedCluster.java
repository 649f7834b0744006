package dev.tenon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.cluster.Cluster;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.task.FragmentTask;
import dev.tenon.cluster.task.MessageCodec;
import dev.tenon.cluster.task.SerializedStage;
import dev.tenon.cluster.task.ShuffleBlock;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.cluster.task.TaskHost;
import dev.tenon.cluster.task.Worker;
import dev.tenon.error.Cancellation;
import dev.tenon.io.FileStore;
import dev.tenon.io.LocalFileStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cluster in this JVM, for {@code SET cluster = 'simulated:WORKERS:INLINE_BYTES'}. Tasks run one at a time,
 * round-robin over the workers, and their input and output are serialized. Blocks are read in reverse task order, since
 * a shuffle promises no order.
 */
public final class SimulatedCluster implements Cluster {
    private static final Pattern URL = Pattern.compile("simulated:(\\d+):(\\d+)");
    private static final long WORKER_MEMORY =
            Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 4);

    /** Asked before each task. If it says so, all output so far is lost, and is computed again when it is read. */
    private static final ThreadLocal<BooleanSupplier> LOSES_OUTPUT = ThreadLocal.withInitial(() -> () -> false);

    /** The size of the largest message of each kind since {@link #takeLargestMessages}. */
    private static final ThreadLocal<Map<Message, Long>> LARGEST =
            ThreadLocal.withInitial(() -> new EnumMap<>(Message.class));

    private final List<Worker> workers;
    private final long inlineBytes;
    private final List<SimulatedShuffle> open = new CopyOnWriteArrayList<>();

    /** What passes between the driver and the workers, or from one worker to another. */
    public enum Message {
        STAGE,
        TASK_INPUT,
        BLOCK,
        REPORT,
        FETCH
    }

    /** Registered in {@code META-INF/services}. */
    public static final class Connector implements Provider {
        @Override
        public boolean accepts(String url) {
            return URL.matcher(url).matches();
        }

        @Override
        public Cluster connect(String url, Cancellation cancellation) {
            String[] parts = url.split(":", -1);
            return new SimulatedCluster(Integer.parseInt(parts[1]), Long.parseLong(parts[2]));
        }
    }

    private SimulatedCluster(int workerCount, long inlineBytes) {
        this.workers = Stream.generate(Worker::new).limit(workerCount).toList();
        this.inlineBytes = inlineBytes;
    }

    /**
     * Runs the work on this thread, and loses all shuffle output just before the task with this number. Returns whether
     * that task was reached.
     */
    public static boolean losingOutputBefore(int task, Callable<?> work) throws Exception {
        AtomicInteger tasks = new AtomicInteger();
        LOSES_OUTPUT.set(() -> tasks.getAndIncrement() == task);
        try {
            work.call();
        } finally {
            LOSES_OUTPUT.remove();
        }
        return tasks.get() > task;
    }

    /** The size of the largest message of each kind that this thread's statements have sent since the last call. */
    public static Map<Message, Long> takeLargestMessages() {
        Map<Message, Long> largest = LARGEST.get();
        LARGEST.remove();
        return largest;
    }

    private static void sent(Message kind, long bytes) {
        LARGEST.get().merge(kind, bytes, Math::max);
    }

    @Override
    public ClusterSize size(Cancellation cancellation) {
        return new ClusterSize(workers.size(), workers.size(), WORKER_MEMORY);
    }

    @Override
    public FileStore files() {
        return new LocalFileStore();
    }

    @Override
    public long inlineBytes() {
        return inlineBytes;
    }

    @Override
    public Shuffle run(Job job, Cancellation cancellation) {
        SimulatedShuffle output = new SimulatedShuffle(job, cancellation);
        try {
            for (int task = 0; task < job.tasks().size(); task++) {
                maybeLoseOutput();
                output.reports.add(output.compute(task));
            }
        } catch (RuntimeException | Error failure) {
            output.close();
            throw failure;
        }
        open.add(output);
        return output;
    }

    @Override
    public void close() {
        assertThat(open).as("shuffles left open").isEmpty();
    }

    private void maybeLoseOutput() {
        if (LOSES_OUTPUT.get().getAsBoolean()) {
            open.forEach(output -> output.blocks.clear());
        }
    }

    private final class SimulatedShuffle implements Shuffle {
        final Job job;
        final Cancellation cancellation;
        final List<byte[]> reports = new ArrayList<>();
        final BlockFile file = new BlockFile();
        final Map<Integer, List<BlockFile.Entry>> blocks = new HashMap<>();
        SerializedStage stage;

        SimulatedShuffle(Job job, Cancellation cancellation) {
            this.job = job;
            this.cancellation = cancellation;
            this.stage = job.stage();
        }

        byte[] compute(int number) {
            job.inputs().values().forEach(input -> ((SimulatedShuffle) input).recover());
            Task task = job.tasks().get(number);
            int worker = task.location().isEmpty() ? number % workers.size() : Integer.parseInt(task.location());
            sent(Message.STAGE, stage.descriptor().length);
            sent(Message.TASK_INPUT, task.input().length);
            List<BlockFile.Entry> written = new ArrayList<>();
            try (FragmentTask running =
                    workers.get(worker).start(stage, task.input(), new Host(String.valueOf(worker), this))) {
                for (ShuffleBlock block = running.next(); block != null; block = running.next()) {
                    assertThat(block.partition()).isBetween(0, job.partitionCount() - 1);
                    sent(Message.BLOCK, block.bytes().length);
                    written.add(file.append(block));
                }
                blocks.put(number, written);
                byte[] report = MessageCodec.write(running.report());
                sent(Message.REPORT, report.length);
                return report;
            }
        }

        void recover() {
            IntStream.range(0, job.tasks().size())
                    .filter(task -> !blocks.containsKey(task))
                    .forEach(this::compute);
        }

        Stream<byte[]> read(ShuffleRange range) {
            assertThat(open).contains(this);
            return IntStream.range(range.firstTask(), range.endTask())
                    .boxed()
                    .sorted(Comparator.reverseOrder())
                    .flatMap(task -> blocks.get(task).stream())
                    .filter(block ->
                            block.partition() >= range.firstPartition() && block.partition() < range.endPartition())
                    .toList()
                    .stream()
                    .map(file::read);
        }

        @Override
        public List<byte[]> takeReports() {
            List<byte[]> taken = List.copyOf(reports);
            reports.clear();
            return taken;
        }

        @Override
        public void retryWith(SerializedStage withRetryPolicy) {
            stage = withRetryPolicy;
        }

        @Override
        public List<List<byte[]>> fetch(List<ShuffleRange> ranges, Cancellation unused) {
            maybeLoseOutput();
            recover();
            List<List<byte[]>> pages =
                    ranges.stream().map(range -> read(range).toList()).toList();
            sent(
                    Message.FETCH,
                    pages.stream()
                            .flatMap(List::stream)
                            .mapToLong(block -> block.length)
                            .sum());
            return pages;
        }

        @Override
        public void close() {
            open.remove(this);
            file.close();
        }
    }

    private record Host(String worker, SimulatedShuffle output) implements TaskHost {
        @Override
        public int cores() {
            return 1;
        }

        @Override
        public long memoryBytes() {
            return WORKER_MEMORY;
        }

        @Override
        public Path spillFolder() {
            return Path.of(System.getProperty("java.io.tmpdir"));
        }

        @Override
        public Iterator<byte[]> read(ShuffleRange range) {
            return ((SimulatedShuffle) output.job.inputs().get(range.stage()))
                    .read(range)
                    .iterator();
        }

        @Override
        public void onKill(Runnable action) {
            output.cancellation.onCancel(reason -> action.run());
        }
    }
}
