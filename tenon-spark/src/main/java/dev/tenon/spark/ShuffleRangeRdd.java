package dev.tenon.spark;

import dev.tenon.cluster.task.ShuffleRange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Reads ranges of a shuffle for the driver to collect. Each range is an RDD partition with one element: its blocks. */
final class ShuffleRangeRdd extends RDD<byte[][]> {
    private static final long serialVersionUID = 1L;

    private final transient List<ShuffleRange> ranges;
    private final ShuffleDependency<Integer, byte[], byte[]> shuffle;

    private record RangePartition(@Override int index, ShuffleRange range) implements Partition {}

    ShuffleRangeRdd(SparkContext spark, ShuffleDependency<Integer, byte[], byte[]> shuffle, List<ShuffleRange> ranges) {
        super(
                spark,
                CollectionConverters.asScala(List.<Dependency<?>>of(shuffle)).toSeq(),
                ClassTag.apply(byte[][].class));
        this.ranges = ranges;
        this.shuffle = shuffle;
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, ranges.size())
                .mapToObj(index -> new RangePartition(index, ranges.get(index)))
                .toArray(Partition[]::new);
    }

    @Override
    public Iterator<byte[][]> compute(Partition partition, TaskContext context) {
        List<byte[]> blocks = new ArrayList<>();
        CollectionConverters.asJava(SparkInternals.read(shuffle, ((RangePartition) partition).range(), context))
                .forEachRemaining(keyed -> blocks.add(keyed._2()));
        return CollectionConverters.asScala(
                List.<byte[][]>of(blocks.toArray(byte[][]::new)).iterator());
    }
}
