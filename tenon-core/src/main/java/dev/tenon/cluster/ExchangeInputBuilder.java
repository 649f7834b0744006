package dev.tenon.cluster;

import dev.tenon.cluster.plan.InputSplit;
import dev.tenon.cluster.task.LeafInput;
import dev.tenon.cluster.task.Routing;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.plan.Movement;
import dev.tenon.plan.physical.PhysicalExchange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Resolves the splits that one task has of an exchange to blocks. Adjacent partitions are read as one range. */
final class ExchangeInputBuilder implements InputSplit.Visitor {
    private static final int ALL = InputSplit.Shuffled.ALL;

    private final CompletedTasks producer;
    private final Movement.Kind movement;
    private final String readerLocation;
    private final List<PartitionRange> ranges = new ArrayList<>();

    /** The partitions from {@code first} inclusive to {@code end} exclusive, of one task or of {@link #ALL}. */
    private record PartitionRange(int task, int first, int end) {}

    private ExchangeInputBuilder(CompletedTasks producer, Movement.Kind movement, String readerLocation) {
        this.producer = producer;
        this.movement = movement;
        this.readerLocation = readerLocation;
    }

    /** {@code readerLocation} is the preferred worker of the reading task, or empty. */
    static LeafInput.Exchange build(
            CompletedTasks producer, PhysicalExchange exchange, List<InputSplit> splits, String readerLocation) {
        ExchangeInputBuilder builder =
                new ExchangeInputBuilder(producer, exchange.movement().kind(), readerLocation);
        splits.forEach(split -> split.accept(builder));
        return new LeafInput.Exchange(builder.ranges.stream()
                .flatMap(builder::shuffleRanges)
                .flatMap(range -> producer.blocksOf(range).stream())
                .toList());
    }

    @Override
    public void visitWhole(InputSplit.Whole split) {
        visitShuffled(new InputSplit.Shuffled(ALL, ALL));
    }

    @Override
    public void visitShuffled(InputSplit.Shuffled split) {
        int last = ranges.size() - 1;
        if (split.partition() == ALL) {
            ranges.add(new PartitionRange(
                    split.task(), 0, producer.stage().routing().partitionCount()));
        } else if (last >= 0
                && ranges.get(last).task() == split.task()
                && ranges.get(last).end() == split.partition()) {
            ranges.set(last, new PartitionRange(split.task(), ranges.get(last).first(), split.partition() + 1));
        } else {
            ranges.add(new PartitionRange(split.task(), split.partition(), split.partition() + 1));
        }
    }

    @Override
    public void visitRowRange(InputSplit.RowRange split) {
        throw new IllegalArgumentException("An exchange cannot read " + split);
    }

    @Override
    public void visitBucket(InputSplit.Bucket split) {
        throw new IllegalArgumentException("An exchange cannot read " + split);
    }

    /** A gather exchange reads one task after another, since only the blocks of a single task come in order. */
    private Stream<ShuffleRange> shuffleRanges(PartitionRange range) {
        int tasks = producer.reports().size();
        boolean inPlace = movement == Movement.Kind.IN_PLACE;
        if (range.task() != ALL) {
            boolean nullKeys = producer.stage().routing() instanceof Routing.ByKeys byKeys
                    && range.first() == byKeys.nullPartition();
            String location = inPlace || nullKeys ? producer.locationOf(range.task()) : "";
            return Stream.of(shuffleRange(range, range.task(), range.task() + 1, location));
        } else if (movement == Movement.Kind.TO_ONE_TASK) {
            return IntStream.range(0, tasks).mapToObj(task -> shuffleRange(range, task, task + 1, ""));
        }
        return Stream.of(shuffleRange(range, 0, tasks, inPlace ? readerLocation : ""));
    }

    private ShuffleRange shuffleRange(PartitionRange range, int firstTask, int endTask, String location) {
        return new ShuffleRange(producer.stage().number(), firstTask, endTask, range.first(), range.end(), location);
    }
}
