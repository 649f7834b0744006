package dev.tenon.execute.join.probe;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.TenonException;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * For a null-aware join such as NOT IN, finds by hashing the pairs whose keys are equal wherever neither side is NULL.
 *
 * <p>A row's pattern says which of its null-aware keys are NULL. The rows of each side are grouped by pattern. For one
 * probe pattern and one build pattern, the keys that are NULL in neither must be equal, and that is a plain hash join.
 * Its table is built when a probe row first needs it; data has few patterns, and most has none but the empty one.
 */
final class NullPatterns {
    private final BuildSideFactory factory;
    private final Batch build;
    private final Reservation memory;
    private final List<JoinKey> nullAware;

    private final Map<Long, Group> buildGroups = new LinkedHashMap<>();
    private final Map<List<Long>, BuildSide> sides = new ConcurrentHashMap<>();

    /** The probe rows of one NULL pattern, to be looked up among the build rows of another. */
    record Search(long probePattern, long buildPattern, int[] probeRows, int count) {}

    private record Group(long pattern, int[] rows, int count) {}

    NullPatterns(BuildSideFactory factory, Batch build, Reservation memory) {
        this.factory = factory;
        this.build = build;
        this.memory = memory;
        this.nullAware = nullAwareKeys(factory.join());
        if (nullAware.size() > Long.SIZE) {
            throw TenonException.unsupported("IN over more than " + Long.SIZE + " columns");
        }
        List<Column> columns = nullAware.stream().map(JoinKey::build).toList();
        Batch keys =
                build.project(Layouts.positions(columns, factory.join().build().columns()));
        if (Nulls.inAny(keys, Scratch.HEAP) != null) {
            memory.grow((long) Integer.BYTES * build.size());
            groups(keys, Rows.ascending(build.size()), build.size(), Scratch.HEAP)
                    .forEach(group -> buildGroups.put(group.pattern(), group));
        } else if (build.size() > 0) {
            // All rows are one group, which needs no list of them.
            buildGroups.put(0L, new Group(0, new int[0], build.size()));
        }
    }

    /** The positions of the null-aware keys in a probe batch. */
    static int[] probePositions(PhysicalJoin join) {
        return Layouts.positions(
                nullAwareKeys(join).stream().map(JoinKey::probe).toList(),
                join.probe().columns());
    }

    /** The searches that may make a probe row unknown, given its null-aware keys. Without a NULL on either side there are none. */
    List<Search> searchesFor(Batch probe, boolean[] decided, Scratch scratch) {
        List<Search> searches = new ArrayList<>();
        if (buildGroups.isEmpty()) {
            return searches;
        }
        int[] open = scratch.ints(probe.size());
        int count = Rows.keep(decided, false, Rows.ascending(probe.size()), probe.size(), open);
        for (Group group : groups(probe, open, count, scratch)) {
            for (long buildPattern : buildGroups.keySet()) {
                if ((group.pattern() | buildPattern) != 0) {
                    searches.add(new Search(group.pattern(), buildPattern, group.rows(), group.count()));
                }
            }
        }
        return searches;
    }

    BuildSide sideFor(Search search) {
        long ignored = search.probePattern() | search.buildPattern();
        return sides.computeIfAbsent(List.of(search.buildPattern(), ignored), unused -> {
            List<JoinKey> keys = factory.join().keys().stream()
                    .filter(key -> !nullAware.contains(key) || ((ignored >>> nullAware.indexOf(key)) & 1) == 0)
                    .toList();
            Batch rows = rowsOf(requireNonNull(buildGroups.get(search.buildPattern())));
            JoinIndex index = factory.index(keys, rows, MatchFlags.NOT_KEPT, memory, Parallel.SERIAL);
            return new BuildSide(factory.forOutput(rows), index, MatchFlags.NOT_KEPT, null);
        });
    }

    private Batch rowsOf(Group group) {
        if (group.count() == build.size()) {
            return build;
        }
        // The strings stay in the build side's arrays.
        memory.grow((Long.BYTES + 1L) * build.columnCount() * group.count());
        return Batch.of(
                group.count(),
                build.select(group.rows(), group.count(), Scratch.HEAP).columns());
    }

    private static List<JoinKey> nullAwareKeys(PhysicalJoin join) {
        return join.keys().stream()
                .filter(key -> key.nulls() == JoinKey.NullRule.UNKNOWN)
                .toList();
    }

    /** Splits the rows by each key in turn. */
    private static List<Group> groups(Batch keys, int[] rows, int count, Scratch scratch) {
        List<Group> groups = count == 0 ? List.of() : List.of(new Group(0, rows, count));
        for (int key = 0; key < keys.columnCount(); key++) {
            boolean[] nulls = keys.column(key).nulls();
            if (nulls != null) {
                List<Group> finer = new ArrayList<>();
                for (Group group : groups) {
                    addPart(group, nulls, false, group.pattern(), finer, scratch);
                    addPart(group, nulls, true, group.pattern() | (1L << key), finer, scratch);
                }
                groups = finer;
            }
        }
        return groups;
    }

    private static void addPart(
            Group group, boolean[] nulls, boolean isNull, long pattern, List<Group> parts, Scratch scratch) {
        int[] rows = scratch.ints(group.count());
        int count = Rows.keep(nulls, isNull, group.rows(), group.count(), rows);
        if (count > 0) {
            parts.add(new Group(pattern, rows, count));
        }
    }
}
