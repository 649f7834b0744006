package dev.tenon.cluster.task;

import dev.tenon.catalog.layout.BucketHash;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.expression.Column;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Scratch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One task's {@link Routing.ByKeys}. */
final class KeyRouter implements Partitioner.Rule {
    static final int NO_LANE = -1;

    /** So many rows of hot keys go to one lane before the next has its turn. */
    private static final int SALTED_RUN = 64;

    private final Routing.ByKeys routing;
    private final KeyHasher hasher;
    private final int[] positions;
    private final @Nullable HotKeyFinder finder;
    private final Map<Long, Long> saltedRows = new HashMap<>();
    private long turn;
    private boolean witnessedRow;
    private boolean witnessedNull;

    KeyRouter(Routing.ByKeys routing, List<Column> layout, int task, boolean maySalt) {
        this.routing = routing;
        this.hasher = routing.hasher();
        this.positions = Layouts.positions(routing.keys(), layout);
        this.finder = routing.salting() == null || !maySalt ? null : new HotKeyFinder(routing.salting());
        this.turn = (Hashing.mix(task) >>> Integer.SIZE) * SALTED_RUN;
    }

    /** By the hash of each hot key, the rows that did not go where the scheme says. */
    Map<Long, Long> saltedRows() {
        return saltedRows;
    }

    @Override
    public int partitionCount() {
        return routing.lanes();
    }

    /** Gives {@link #NO_LANE} for a row that nobody needs. */
    @Override
    public int[] partitionsOf(Batch rows, Scratch scratch) {
        Batch keys = rows.project(positions);
        boolean[] hopeless = hasher.hopeless(keys, scratch);
        int[] lanes = routing.function().isBuckets()
                ? BucketHash.buckets(hasher.types(), keys, routing.function().lanes(), scratch)
                : byHash(keys, hopeless, scratch);
        if (hopeless != null && routing.nulls() != Routing.NullKeys.HASHED) {
            divertNulls(lanes, hopeless, rows.size());
        }
        if (routing.nulls() == Routing.NullKeys.WITNESSED && !witnessedRow) {
            witnessedRow = true;
            lanes[0] = routing.spareLane();
        }
        return lanes;
    }

    private int[] byHash(Batch keys, boolean @Nullable [] hopeless, Scratch scratch) {
        long[] hashes = hasher.hashes(keys, scratch);
        int[] lanes = routing.function().lanesOf(hashes, keys.size(), scratch);
        HotKeys hot = finder == null ? HotKeys.NONE : finder.observe(hashes, hopeless, keys.size());
        if (!hot.isEmpty()) {
            salt(hot, hashes, hopeless, lanes, keys.size());
        }
        return lanes;
    }

    private void salt(HotKeys hot, long[] hashes, boolean @Nullable [] hopeless, int[] lanes, int count) {
        long[] counts = new long[hot.hashes().length];
        for (int row = 0; row < count; row++) {
            int key = hot.indexOf(hashes[row]);
            if (key >= 0 && (hopeless == null || !hopeless[row])) {
                counts[key]++;
                lanes[row] = routing.spareLane()
                        + 1
                        + (int) (turn++ / SALTED_RUN % routing.function().lanes());
            }
        }
        for (int key = 0; key < counts.length; key++) {
            if (counts[key] > 0) {
                saltedRows.merge(hot.hashes()[key], counts[key], Long::sum);
            }
        }
    }

    private void divertNulls(int[] lanes, boolean[] hopeless, int count) {
        for (int row = 0; row < count; row++) {
            if (hopeless[row]) {
                boolean kept = routing.nulls() == Routing.NullKeys.SET_ASIDE
                        || (routing.nulls() == Routing.NullKeys.WITNESSED && !witnessedNull);
                lanes[row] = kept ? routing.spareLane() : NO_LANE;
                witnessedNull = true;
            }
        }
    }
}
