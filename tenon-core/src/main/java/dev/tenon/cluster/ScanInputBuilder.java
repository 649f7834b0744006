package dev.tenon.cluster;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.cluster.plan.InputSplit;
import dev.tenon.cluster.task.LeafInput;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Resolves the splits that one task has of a table scan to the input that the task is sent. */
final class ScanInputBuilder implements InputSplit.Visitor {
    private final TableSource source;
    private final List<InputSplit.RowRange> ranges = new ArrayList<>();
    private final Set<Integer> buckets = new HashSet<>();
    private boolean whole;

    private ScanInputBuilder(TableSource source) {
        this.source = source;
    }

    static LeafInput build(TableSource source, List<InputSplit> splits) {
        ScanInputBuilder builder = new ScanInputBuilder(source);
        splits.forEach(split -> split.accept(builder));
        return builder.input();
    }

    @Override
    public void visitWhole(InputSplit.Whole split) {
        whole = true;
    }

    /** Merges consecutive row ranges of the same table split. */
    @Override
    public void visitRowRange(InputSplit.RowRange range) {
        int last = ranges.size() - 1;
        if (last >= 0
                && ranges.get(last).split() == range.split()
                && ranges.get(last).to() == range.from()) {
            ranges.set(
                    last,
                    new InputSplit.RowRange(range.split(), ranges.get(last).from(), range.to()));
        } else {
            ranges.add(range);
        }
    }

    @Override
    public void visitBucket(InputSplit.Bucket bucket) {
        buckets.add(bucket.number());
    }

    @Override
    public void visitShuffled(InputSplit.Shuffled split) {
        throw new IllegalArgumentException("A table scan cannot read " + split);
    }

    private LeafInput input() {
        if (whole) {
            return new LeafInput.Table(source);
        } else if (!buckets.isEmpty()) {
            PartitionedSource table = (PartitionedSource) source;
            return new LeafInput.Table(table.only(table.tablets().keepingBuckets(buckets)));
        }
        List<? extends Split> splits = source.splits();
        return new LeafInput.Splits(Lists.map(
                ranges, range -> new LeafInput.SplitRange(splits.get(range.split()), range.from(), range.to())));
    }
}
