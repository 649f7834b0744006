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
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Reads attached tables on the driver, for the tasks of one query. Only the driver's connection has the statement's snapshot,
 * and a task that is run again must get the same rows.
 */
final class AttachedScans {
    /** The rows are copied twice more on their way into a task's input, which is one array. */
    private static final int SHARE_OF_MEMORY = 8;

    private static final long MAX_BYTES = 512L << 20;

    private final OperatorContext context;
    private final Reservation memory;

    /** The rows are too many to send with a task. The query is to run on the driver, where they stream. */
    static final class TooLargeException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    AttachedScans(OperatorContext context) {
        this.context = context;
        this.memory = context.reserve("rows of attached tables");
    }

    static boolean isAttached(PhysicalPlan node) {
        return node instanceof PhysicalScan scan && scan.source() instanceof RemoteSource;
    }

    /** Whether the whole plan belongs on the driver: it scans nothing but one attached table, or a recursion reads one. */
    static boolean needsDriver(PhysicalPlan plan) {
        List<PhysicalPlan> scans = PhysicalPlans.nodes(plan).stream()
                .filter(node -> node instanceof PhysicalScan || node instanceof PhysicalRecursiveUnion)
                .toList();
        return (scans.size() == 1 && isAttached(scans.get(0)))
                || scans.stream().anyMatch(AttachedScans::recursesOverAttached);
    }

    /** The rows that the server sends for the scan's filters. The task tests them again. */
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
                byte[] block = new BatchCodec().encode(window(reader, fields.size(), rows, size));
                if (memory.bytes() + block.length > maxBytes || !memory.tryGrow(block.length, null)) {
                    throw new TooLargeException();
                }
                blocks.add(block);
                count += size;
            }
        }
        return new PrefetchedSource(table.name(), table.fields(), fields, blocks, count);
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
