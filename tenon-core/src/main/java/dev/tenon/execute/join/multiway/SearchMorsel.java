package dev.tenon.execute.join.multiway;

import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import java.util.ArrayList;
import java.util.List;

/**
 * A thread's unit of work: a range of the first variable's candidates. A hub has several morsels to itself, each of which
 * takes one slice of the second variable's candidates.
 */
record SearchMorsel(int from, int to, int slice, int slices) {
    /** The partners of a value tell its work only roughly, so there are many morsels for each thread. */
    private static final int MORSELS = 512;

    /** A morsel has at least one partner for this many rows of a batch, so that scheduling it costs little. */
    private static final int BATCH_ROWS_PER_PARTNER = 8;

    /** Divides the search into morsels that have about equally many partners. */
    static List<SearchMorsel> divide(PhysicalMultiwayJoin join, TrieIndex index, int batchSize) {
        int[] ids = index.rootIds(0);
        Trie[] tries = Lists.map(join.variables().get(0).keys(), key -> index.trie(key.input()))
                .toArray(Trie[]::new);
        long total = 0;
        for (int id : ids) {
            total += partners(id, tries);
        }
        long target = 1 + Math.max(total / MORSELS, batchSize / BATCH_ROWS_PER_PARTNER);
        // Each slice of an existential variable could find a match of its own.
        boolean slicesHubs = !join.isExistential(1);
        List<SearchMorsel> morsels = new ArrayList<>();
        int from = 0;
        long gathered = 0;
        for (int position = 0; position < ids.length; position++) {
            long partners = partners(ids[position], tries);
            int slices = slicesHubs ? (int) (partners / target) : 1;
            if (position > from && (slices > 1 || gathered >= target)) {
                morsels.add(new SearchMorsel(from, position, 0, 1));
                from = position;
                gathered = 0;
            }
            if (slices > 1) {
                for (int slice = 0; slice < slices; slice++) {
                    morsels.add(new SearchMorsel(position, position + 1, slice, slices));
                }
                from = position + 1;
            } else {
                gathered += partners;
            }
        }
        if (from < ids.length) {
            morsels.add(new SearchMorsel(from, ids.length, 0, 1));
        }
        return morsels;
    }

    private static long partners(int id, Trie[] tries) {
        long partners = 0;
        for (Trie trie : tries) {
            partners += trie.degree(id);
        }
        return partners;
    }
}
