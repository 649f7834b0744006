package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Times the engine's hash table against an unchained one, on one thread: building, probing, and summing a column of the
 * matches.
 */
public record HashTableRace(int warmups, int runs, PrintWriter out) {
    private static final int BATCH_ROWS = 2048;
    private static final int PROBE_ROWS = 1 << 23;
    private static final double NANOS_PER_MILLI = 1e6;

    /** The keys are sparse, since dense ones need no hash table. */
    private enum Keys {
        UNIQUE(1, 1),
        DUPLICATED(16, 1),
        MOSTLY_MISSING(1, 20);

        private final int rowsPerKey;
        private final int probesPerHit;

        Keys(int rowsPerKey, int probesPerHit) {
            this.rowsPerKey = rowsPerKey;
            this.probesPerHit = probesPerHit;
        }
    }

    /** Returns whether both found the same matches. */
    public boolean run(double scale) {
        out.printf("%-16s %10s %12s %13s %6s%n", "keys", "build rows", "salted ms", "unchained ms", "ratio");
        boolean agree = true;
        for (Keys keys : Keys.values()) {
            for (int rows : List.of(1 << 14, 1 << 19, 1 << 22)) {
                agree &= race(
                        keys, (int) Math.max(BATCH_ROWS, rows * scale), (int) (PROBE_ROWS * scale) / keys.rowsPerKey);
            }
        }
        return agree;
    }

    private boolean race(Keys kind, int rows, int probeRows) {
        SplittableRandom random = new SplittableRandom(rows);
        int distinct = rows / kind.rowsPerKey;
        long[] keys =
                LongStream.range(0, rows).map(row -> sparse(row % distinct)).toArray();
        long[] payload = random.longs(rows).toArray();
        long[] probes = random.longs(probeRows, 0, (long) distinct * kind.probesPerHit)
                .map(HashTableRace::sparse)
                .toArray();
        long[] fastest = {Long.MAX_VALUE, Long.MAX_VALUE};
        long[] sums = new long[2];
        for (int turn = 0; turn < 2 * (warmups + runs); turn++) {
            long start = System.nanoTime();
            sums[turn % 2] = turn % 2 == 0 ? salted(keys, payload, probes) : unchained(keys, payload, probes);
            fastest[turn % 2] = Math.min(fastest[turn % 2], System.nanoTime() - start);
        }
        out.printf(
                Locale.ROOT,
                "%-16s %,10d %12.1f %13.1f %6.2f%n",
                kind.name().toLowerCase(Locale.ROOT),
                rows,
                fastest[0] / NANOS_PER_MILLI,
                fastest[1] / NANOS_PER_MILLI,
                (double) fastest[0] / fastest[1]);
        out.flush();
        return sums[0] == sums[1];
    }

    private static long salted(long[] keys, long[] payload, long[] probes) {
        LongVector values = new LongVector(keys.length, keys, null);
        BuildKey key = new BuildKey(Type.BIGINT, 0, false, values, LongRange.of(values));
        return probe(
                new HashIndex(
                        List.of(key),
                        keys.length,
                        new MemoryBudget(Long.MAX_VALUE).openAccount().reserve("a table"),
                        Parallel.SERIAL),
                payload,
                probes);
    }

    private static long unchained(long[] keys, long[] payload, long[] probes) {
        UnchainedIndex index = new UnchainedIndex(keys, payload);
        return probe(index, index.payload(), probes);
    }

    private static long probe(JoinIndex index, long[] payload, long[] probes) {
        JoinIndex.Finder finder = index.newFinder();
        Pairs pairs = new Pairs(BATCH_ROWS);
        long[] batch = new long[BATCH_ROWS];
        long sum = 0;
        for (int first = 0; first + BATCH_ROWS <= probes.length; first += BATCH_ROWS) {
            System.arraycopy(probes, first, batch, 0, BATCH_ROWS);
            finder.start(Batch.of(BATCH_ROWS, List.of(new LongVector(BATCH_ROWS, batch, null))));
            while (finder.next(pairs, null)) {
                sum += sum(payload, pairs);
            }
        }
        return sum;
    }

    private static long sum(long[] payload, Pairs pairs) {
        long sum = 0;
        for (int pair = 0; pair < pairs.count; pair++) {
            sum += payload[pairs.buildRows[pair]];
        }
        return sum;
    }

    private static long sparse(long number) {
        return Hashing.mix(number + 1) >>> 26;
    }
}
