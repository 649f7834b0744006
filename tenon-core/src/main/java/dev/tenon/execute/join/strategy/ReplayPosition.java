package dev.tenon.execute.join.strategy;

import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.SplittableRandom;

/** Counts the output of a probe block, so that after a suspension the block can be probed again and the rows already given skipped. */
public final class ReplayPosition {
    /** With this many output rows per probe row, indexing on one thread costs little in comparison. */
    private static final int MIN_FAN_OUT = 32;

    private static final int SAMPLE_ROWS = 1024;

    /** Fewer repeated keys in the sample may be chance. */
    private static final int MIN_REPEATS = 16;

    private long given;
    private long toSkip;

    /** Whether probing a block again gives the same rows in the same order, provided that the index is built on one thread. */
    public static boolean isPossibleFor(PhysicalJoin join) {
        boolean allPairs = switch (join.kind()) {
            case INNER, LEFT, RIGHT, FULL -> join.algorithm() != JoinAlgorithm.ASOF;
            default -> false;
        };
        return allPairs && PhysicalPlans.isDeterministic(join);
    }

    /** Whether a probe row is likely to have many matches, by the optimizer's estimate or by a sample of the build keys. */
    static boolean fansOut(PhysicalJoin join, Batch build) {
        if (join.rows() > MIN_FAN_OUT * join.probe().rows()) {
            return true;
        } else if (join.keys().isEmpty()) {
            return false;
        }
        int[] sample =
                new SplittableRandom(0).ints(SAMPLE_ROWS, 0, build.size()).toArray();
        long[] hashes = JoinPartitions.ofBuild(join, 0, 1, OptionalLong.empty())
                .hashed()
                .hashes(build.select(sample, SAMPLE_ROWS, Scratch.HEAP), Scratch.HEAP);
        long repeats =
                SAMPLE_ROWS - Arrays.stream(hashes, 0, SAMPLE_ROWS).distinct().count();
        // Of n rows drawn from k keys, about n * n / 2k repeat a key; and a key has size / k rows.
        return repeats >= MIN_REPEATS && 2.0 * repeats * build.size() / SAMPLE_ROWS / SAMPLE_ROWS > MIN_FAN_OUT;
    }

    public void startBlock() {
        given = 0;
        toSkip = 0;
    }

    /** The block's output starts again from its first row. */
    public void rewind() {
        toSkip = given;
    }

    /** The part of an output batch that has not been given before. */
    public Batch unseen(Batch output) {
        int skipped = (int) Math.min(toSkip, output.size());
        toSkip -= skipped;
        given += output.size() - skipped;
        if (skipped == output.size()) {
            return Batch.EMPTY;
        }
        return skipped == 0 ? output : output.slice(skipped, output.size() - skipped, Scratch.HEAP);
    }
}
