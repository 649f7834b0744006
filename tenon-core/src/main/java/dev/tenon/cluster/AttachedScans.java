package dev.tenon.cluster;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.cluster.task.PrefetchedSource;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.spill.BatchCodec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Reads the attached tables of one query on the driver, and hands their rows to its tasks. Executors cannot do it: only
 * the driver's connection has the statement's snapshot, and a retried task must get the same rows.
 */
final class AttachedScans {
    /**
     * The rows may take one part in this many of the memory limit, as they are copied twice more into the task's
     * serialized input.
     */
    private static final int SHARE_OF_MEMORY = 8;

    private static final long MAX_BYTES = 512L << 20;

    private final OperatorContext context;
    private final Reservation memory;

    AttachedScans(OperatorContext context) {
        this.context = context;
        this.memory = context.reserve("rows of attached tables");
    }

    static boolean isAttached(PhysicalPlan node) {
        return node instanceof PhysicalScan scan && scan.source() instanceof RemoteSource;
    }

    /**
     * Whether the whole plan must run on the driver: its only scan is of an attached table, or a recursive CTE reads
     * one.
     */
    static boolean needsDriver(PhysicalPlan plan) {
        List<PhysicalPlan> scans = PhysicalPlans.nodes(plan).stream()
                .filter(node -> node instanceof PhysicalScan || node instanceof PhysicalRecursiveUnion)
                .toList();
        return (scans.size() == 1 && isAttached(scans.get(0)))
                || scans.stream().anyMatch(AttachedScans::recursesOverAttached);
    }

    /**
     * Fetches the rows that pass the filters pushed to the server. The task applies all filters again.
     *
     * @throws InputTooLargeException if they do not fit
     */
    PrefetchedSource fetch(PhysicalScan scan, Map<RuntimeFilter, BuildKeys> filters) {
        TableSource table = new TableScan(scan, filters, Tablet.ANY, context).source();
        List<Integer> fields = scan.fields().values().stream().sorted().toList();
        long maxBytes = Math.min(MAX_BYTES, context.memory().budget().limit() / SHARE_OF_MEMORY);
        int[] rows = IntStream.range(0, context.batchSize()).toArray();
        List<byte[]> blocks = new ArrayList<>();
        long count = 0;
        try (Reservation buffers = context.reserve("a scan");
                TableReader reader = table.newReader(fields, buffers)) {
            reader.open(table.splits().get(0));
            for (int size = reader.advance(rows.length); size > 0; size = reader.advance(rows.length)) {
                for (Batch slice : BatchSplitter.split(window(reader, fields.size(), rows, size))) {
                    byte[] block = new BatchCodec().encode(slice);
                    if (memory.bytes() + block.length > maxBytes || !memory.tryGrow(block.length, null)) {
                        throw new InputTooLargeException();
                    }
                    blocks.add(block);
                }
                count += size;
            }
        }
        return new PrefetchedSource(table.name(), table.fields(), fields, blocks, count);
    }

    /** Stops counting the fetched rows, once no task can need them. */
    void release() {
        memory.close();
    }

    private static Batch window(TableReader reader, int columns, int[] rows, int size) {
        return Batch.of(
                size,
                IntStream.range(0, columns)
                        .mapToObj(column -> reader.read(column, rows, size, Scratch.HEAP))
                        .toList());
    }

    private static boolean recursesOverAttached(PhysicalPlan node) {
        return node.subplans().stream()
                .flatMap(plan -> PhysicalPlans.nodesWithSubplans(plan).stream())
                .anyMatch(AttachedScans::isAttached);
    }
}
