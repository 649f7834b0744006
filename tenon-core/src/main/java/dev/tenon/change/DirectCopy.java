package dev.tenon.change;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The fast path for small inserts: copies in-memory rows on the calling thread, since planning and scheduling would take
 * longer than the copy.
 */
final class DirectCopy {
    private static final int MAX_ROWS = 16_384;
    private static final long MAX_BYTES = 2L << 20;

    private DirectCopy() {}

    /** Returns false, and writes nothing, unless the plan is a plain scan of an in-memory source within the limits. */
    static <P> boolean tryCopy(LogicalPlan plan, TableWriter<P> writer, MemoryAccount memory) {
        if (!(plan instanceof LogicalScan scan)
                || !scan.source().isInMemory()
                || scan.source().rowCount() > MAX_ROWS) {
            return false;
        }
        List<Batch> batches = new ArrayList<>();
        try (Reservation held = memory.reserve("a few rows to write");
                TableReader reader = scan.source().newReader(scan.fields(), held)) {
            for (Split split : scan.source().splits()) {
                reader.open(split);
                for (int size = reader.advance(MAX_ROWS); size > 0; size = reader.advance(MAX_ROWS)) {
                    Batch batch = read(reader, scan.fields().size(), size);
                    if (held.bytes() + batch.retainedBytes() > MAX_BYTES
                            || !held.tryGrow(batch.retainedBytes(), null)) {
                        return false;
                    }
                    batches.add(batch);
                }
            }
            write(batches, writer);
            return true;
        }
    }

    private static Batch read(TableReader reader, int columns, int size) {
        return Batch.of(
                size,
                IntStream.range(0, columns)
                        .mapToObj(column -> reader.read(column, Rows.ascending(size), size, Scratch.HEAP))
                        .toList());
    }

    private static <P> void write(List<Batch> batches, TableWriter<P> writer) {
        try (writer) {
            if (!batches.isEmpty()) {
                writer.append(writer.encode(batches));
            }
            writer.commit();
        }
    }
}
