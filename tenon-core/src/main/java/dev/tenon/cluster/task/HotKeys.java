package dev.tenon.cluster.task;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.function.Environment;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of hot keys, as hashes in ascending order. A hash collision is harmless: the other key counts as hot on both
 * sides of the join, so its rows still reach their matches.
 */
public record HotKeys(long[] hashes) implements Serializable {
    public static final HotKeys NONE = new HotKeys(new long[0]);

    public static HotKeys of(Stream<Long> hashes) {
        return new HotKeys(hashes.mapToLong(Long::longValue).distinct().sorted().toArray());
    }

    public boolean isEmpty() {
        return hashes.length == 0;
    }

    public boolean contains(long hash) {
        return indexOf(hash) >= 0;
    }

    /** The position of the hash, or a negative number if it is absent. */
    int indexOf(long hash) {
        return Arrays.binarySearch(hashes, hash);
    }

    /** A predicate that is true for the exchange's rows whose key is in this set. */
    public Expression predicateOn(Routing.ByKeys routing) {
        return new Call(new IsHot(this, routing.hasher()), List.copyOf(routing.keys()));
    }

    private record IsHot(HotKeys hotKeys, KeyHasher hasher) implements ScalarFunction {
        @Override
        public String name() {
            return "is_hot";
        }

        @Override
        public Type resultType() {
            return Type.BOOLEAN;
        }

        @Override
        public boolean isDeterministic() {
            return true;
        }

        @Override
        public boolean canFail() {
            return false;
        }

        @Override
        public boolean propagatesNull() {
            return false;
        }

        @Override
        public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
            return arguments -> {
                Batch keys = Batch.of(
                        arguments.count(),
                        IntStream.range(0, hasher.types().size())
                                .mapToObj(arguments::vector)
                                .toList());
                long[] hashes = hasher.hashes(keys, arguments.scratch());
                boolean[] unmatchable = hasher.unmatchable(keys, arguments.scratch());
                long[] answers = arguments.scratch().longs(keys.size());
                for (int row = 0; row < keys.size(); row++) {
                    answers[row] = hotKeys.contains(hashes[row]) && (unmatchable == null || !unmatchable[row]) ? 1 : 0;
                }
                return new LongVector(keys.size(), answers, null);
            };
        }
    }
}
