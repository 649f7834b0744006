package dev.tenon.execute.aggregate;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.expression.Column;
import dev.tenon.expression.Projector;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.Queue;

/**
 * Aggregates in two phases, both on all threads.
 *
 * <ol>
 *   <li>As a sink: each thread aggregates into a table of its own, and hands the groups to {@link PartialGroups} when
 *       the table outgrows the cache.
 *   <li>As a source: each partition of those is a morsel, merged in a fresh table and read out.
 * </ol>
 */
public final class HashAggregation implements Sink, Source {
    /** Past this size a table's lookups miss the cache, and it is cheaper to start another and merge later. */
    private static final long MAX_TABLE_BYTES = 16L << 20;

    private final List<Column> layout;
    private final int[] keyPositions;
    private final List<Type> keyTypes;
    private final Recipe recipe;
    private final OperatorContext context;
    private final PartialGroups partials;
    private List<Queue<Batch>> partitions = List.of();

    public HashAggregation(PhysicalPlan.Aggregate aggregate, OperatorContext context) {
        this.layout = aggregate.input().columns();
        this.keyPositions = Layouts.positions(aggregate.keys(), layout);
        this.keyTypes = Layouts.types(aggregate.keys());
        this.recipe = new Recipe(aggregate.aggregates());
        this.context = context;
        this.partials = new PartialGroups(keyTypes, context.reserve("an aggregation"));
    }

    @Override
    public Writer newWriter() {
        return new PreAggregation();
    }

    @Override
    public int morselCount() {
        partitions = partials.finish();
        return partitions.size();
    }

    @Override
    public Reader newReader() {
        return new Merge();
    }

    private final class PreAggregation implements Writer {
        private final Projector arguments = new Projector(recipe.arguments(), layout, context.environment());
        private final Reservation memory = context.reserve("an aggregation");
        private final Scratch scratch = new Scratch();
        private GroupTable table = new GroupTable(keyTypes, recipe, 0);

        @Override
        public void accept(int morsel, Batch batch) {
            scratch.reset();
            table.add(batch.project(keyPositions), arguments.project(batch, scratch));
            long bytes = table.retainedBytes();
            memory.resize(bytes);
            if (bytes > MAX_TABLE_BYTES && table.size() > batch.size()) {
                partials.add(table, false, scratch);
                table = new GroupTable(keyTypes, recipe, table.size() / 2);
            }
        }

        @Override
        public void finish() {
            partials.add(table, true, scratch);
            memory.close();
        }
    }

    private final class Merge extends RangeReader {
        private final Reservation memory = context.reserve("an aggregation");
        private GroupTable table = new GroupTable(keyTypes, recipe, 0);

        Merge() {
            super(context.batchSize());
        }

        @Override
        public void open(int morsel) {
            Queue<Batch> partition = partitions.get(morsel);
            // Partitions have about as many groups as each other, so the last is a good guess at the next.
            table = new GroupTable(keyTypes, recipe, table.size());
            for (Batch groups = partition.poll(); groups != null; groups = partition.poll()) {
                context.scheduler().check();
                table.merge(groups);
                partials.release(groups);
                memory.resize(table.retainedBytes());
            }
            setRange(0, table.size());
        }

        @Override
        protected Batch read(int[] groups, int count, Scratch lender) {
            return table.keys(groups, count, lender).beside(recipe.finish(table.states(groups, count, lender), lender));
        }

        @Override
        public void close() {
            memory.close();
        }
    }
}
