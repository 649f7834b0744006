package dev.tenon.cluster.task;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.spill.BatchCodec;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Presents the blocks that one task reads from an exchange as a table, so that a scan can apply runtime filters to
 * them. It counts the rows and bytes that come from other workers.
 */
final class ExchangeSource implements TableSource {
    private static final long serialVersionUID = 1L;

    private final transient PhysicalExchange exchange;
    private final transient LeafInput.Exchange leafInput;
    private final transient TaskHost host;
    private final transient OperatorProfile profile = new OperatorProfile();

    ExchangeSource(PhysicalExchange exchange, LeafInput.Exchange leafInput, TaskHost host) {
        this.exchange = exchange;
        this.leafInput = leafInput;
        this.host = host;
        profile.add(Counter.ROWS_MOVED, 0);
        profile.add(Counter.BYTES_MOVED, 0);
    }

    PhysicalScan scan() {
        Map<Column, Integer> fields = new HashMap<>();
        exchange.columns().forEach(column -> fields.put(column, fields.size()));
        return new PhysicalScan(
                this, name(), exchange.columns(), fields, List.of(), exchange.runtimeFilters(), null, exchange.rows());
    }

    OperatorProfile profile() {
        return profile;
    }

    /** Passes each block to the reader, as a batch that the reader may keep. */
    void readAll(Consumer<Batch> reader) {
        int[] positions =
                exchange.positions().stream().mapToInt(Integer::intValue).toArray();
        for (LeafInput.Blocks blockRun : leafInput.blockRuns()) {
            blockRun.read(host::read)
                    .forEachRemaining(
                            block -> reader.accept(decode(blockRun, block).project(positions)));
        }
    }

    @Override
    public String name() {
        return "an exchange";
    }

    @Override
    public List<Field> fields() {
        return exchange.columns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
    }

    @Override
    public List<? extends Split> splits() {
        return leafInput.blockRuns();
    }

    @Override
    public long rowCount() {
        return (long) exchange.rows();
    }

    @Override
    public TableSample sample() {
        return new TableSample(this);
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new BlockReader();
    }

    private Batch decode(LeafInput.Blocks blockRun, byte[] block) {
        Batch rows = BatchCodec.decode(block);
        if (!blockRun.isLocalTo(host.worker())) {
            profile.add(Counter.ROWS_MOVED, rows.size());
            profile.add(Counter.BYTES_MOVED, block.length);
        }
        return rows;
    }

    /** Returns one block per window. A block fits a batch, since its writer had the same settings. */
    private final class BlockReader implements TableReader {
        private LeafInput.Blocks blockRun = new LeafInput.InlineBlocks(List.of());
        private Iterator<byte[]> blocks = Collections.emptyIterator();
        private Batch window = Batch.EMPTY;

        @Override
        public void open(Split split) {
            blockRun = (LeafInput.Blocks) split;
            blocks = blockRun.read(host::read);
        }

        @Override
        public int advance(int maxRows) {
            window = blocks.hasNext() ? decode(blockRun, blocks.next()) : Batch.EMPTY;
            return window.size();
        }

        @Override
        public Vector read(int column, int[] rows, int count, Scratch scratch) {
            Vector all = window.column(exchange.positions().get(column));
            return count == window.size() ? all : all.gather(rows, count, scratch);
        }

        @Override
        public void close() {
            // The host closes its streams when the task ends.
        }
    }
}
