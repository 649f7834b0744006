package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks up a probe batch in a {@link HashIndex}.
 *
 * <p>Each probe row with a match has a cursor in a chain of build rows. All cursors take one step per round, so the
 * loads of a round do not depend on each other and their cache misses overlap.
 */
final class HashProbe implements JoinIndex.Finder {
    /** With fewer cursors than this, a round is mostly overhead, so each cursor follows its chain to the end. */
    private static final int FEW_CURSORS = 8;

    private final List<BuildKey> keys;
    private final KeyCoder coder;
    private final JoinHashTable heads;
    private final int @Nullable [] next;
    private final Scratch perBatch = new Scratch();
    private final Scratch perCall = new Scratch();
    private final List<Vector> probeKeys = new ArrayList<>();
    private int[] probeRows = {};
    private int[] buildRows = {};
    private int cursors;

    HashProbe(List<BuildKey> keys, KeyCoder coder, JoinHashTable heads, int @Nullable [] next) {
        this.keys = keys;
        this.coder = coder;
        this.heads = heads;
        this.next = next;
    }

    @Override
    public void start(Batch probe) {
        perBatch.reset();
        probeKeys.clear();
        for (BuildKey key : keys) {
            probeKeys.add(key.probeValues(probe, perBatch));
        }
        int count = probe.size();
        int[] links = heads.find(coder.encode(probeKeys, count, perBatch), count, perBatch);
        probeRows = perBatch.ints(count);
        buildRows = perBatch.ints(count);
        follow(Rows.ascending(count), links, count);
    }

    @Override
    public boolean next(Pairs pairs, boolean @Nullable [] settled) {
        if (settled != null) {
            dropSettled(settled);
        }
        if (cursors == 0) {
            return false;
        }
        pairs.count = 0;
        // A semi join drops its matched rows after each call, so it gets few pairs at a time.
        int enough = settled == null ? pairs.capacity() : pairs.capacity() / 8;
        do {
            takeRound(pairs);
        } while (cursors >= FEW_CURSORS && pairs.count + cursors <= enough);
        if (next != null && cursors < FEW_CURSORS) {
            walkChains(pairs, next, enough);
        }
        if (!coder.isExact()) {
            perCall.reset();
            pairs.keep(
                    BuildKey.equal(keys, probeKeys, pairs.probeRows, pairs.buildRows, pairs.count, perCall),
                    true,
                    perCall);
        }
        return true;
    }

    private void takeRound(Pairs pairs) {
        System.arraycopy(probeRows, 0, pairs.probeRows, pairs.count, cursors);
        System.arraycopy(buildRows, 0, pairs.buildRows, pairs.count, cursors);
        pairs.count += cursors;
        if (next == null) {
            cursors = 0;
            return;
        }
        perCall.reset();
        follow(probeRows, Rows.gather(next, buildRows, cursors, perCall), cursors);
    }

    private void walkChains(Pairs pairs, int[] links, int enough) {
        while (cursors > 0 && pairs.count < enough) {
            int cursor = cursors - 1;
            int row = buildRows[cursor];
            for (; row >= 0 && pairs.count < enough; row = links[row] - 1) {
                pairs.probeRows[pairs.count] = probeRows[cursor];
                pairs.buildRows[pairs.count++] = row;
            }
            buildRows[cursor] = row;
            cursors -= row < 0 ? 1 : 0;
        }
    }

    /** Replaces the cursors by those of the given links that are not empty. */
    private void follow(int[] rows, int[] links, int count) {
        int[] probe = probeRows;
        int[] build = buildRows;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int link = links[i];
            probe[kept] = rows[i];
            build[kept] = link - 1;
            kept += -link >>> 31;
        }
        cursors = kept;
    }

    private void dropSettled(boolean[] settled) {
        int kept = 0;
        for (int i = 0; i < cursors; i++) {
            int row = probeRows[i];
            probeRows[kept] = row;
            buildRows[kept] = buildRows[i];
            kept += settled[row] ? 0 : 1;
        }
        cursors = kept;
    }
}
