package dev.tenon.catalog.layout;

import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.Environment;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The scalar function that computes the {@linkplain Tablet#code code} of a new row's tablet from all its fields.
 *
 * <p>DISTRIBUTED BY RANDOM hashes the whole row. That is uniform unless most rows are equal, and deterministic when a task
 * is retried.
 *
 * @param partitions the ids of the partitions that the statement may write; a row for any other is an error
 */
public record TabletFunction(TableDefinition table, Set<Integer> partitions) implements ScalarFunction {
    @Override
    public String name() {
        return "tablet";
    }

    @Override
    public Type resultType() {
        return Type.BIGINT;
    }

    @Override
    public boolean isDeterministic() {
        return true;
    }

    @Override
    public boolean canFail() {
        return true;
    }

    @Override
    public boolean propagatesNull() {
        return false;
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        PartitionFinder finder = new PartitionFinder(table);
        Bucketing bucketing = table.layout().bucketing();
        List<Integer> hashed = bucketing.isHashed() || bucketing.count() == 1
                ? bucketing.fields()
                : IntStream.range(0, table.columns().size()).boxed().toList();
        List<Type> hashedTypes = table.types(hashed);
        return arguments -> {
            Batch keys = pick(arguments, table.layout().partitioning().fields());
            int[] ids = finder.partitions(keys, arguments.scratch());
            int[] buckets =
                    BucketHash.buckets(hashedTypes, pick(arguments, hashed), bucketing.count(), arguments.scratch());
            long[] codes = arguments.scratch().longs(keys.size());
            for (int row = 0; row < keys.size(); row++) {
                if ((row == 0 || ids[row] != ids[row - 1]) && !partitions.contains(ids[row])) {
                    throw noPartition(keys, row, ids[row], environment);
                }
                codes[row] = Tablet.code(ids[row], buckets[row]);
            }
            return new LongVector(keys.size(), codes, null);
        };
    }

    private static Batch pick(Arguments arguments, List<Integer> fields) {
        return Batch.of(
                arguments.count(), fields.stream().map(arguments::vector).toList());
    }

    private TenonException noPartition(Batch keys, int row, int id, Environment environment) {
        Partitioning partitioning = table.layout().partitioning();
        String key = SqlText.key(table.fields(partitioning.fields()), keys, row, environment.timeZone());
        return new TenonException(
                ErrorCode.NO_PARTITION,
                id == PartitionFinder.NONE
                        ? "No partition of table \"%s\" takes a row with %s; ALTER TABLE ... ADD PARTITION makes one"
                                .formatted(table.name(), key)
                        : "A row with %s belongs to partition \"%s\" of table \"%s\", which the statement does not name"
                                .formatted(key, partitioning.get(id).name(), table.name()));
    }
}
