package dev.tenon.execute.window;

import dev.tenon.execute.aggregate.Accumulators;
import dev.tenon.execute.aggregate.AggregateLayout;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.AggregateCall;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * A window aggregate over arbitrary frames, by segment trees: O(n log n) time whatever the frame width, with only one
 * step of rows in memory.
 *
 * <pre>
 * frames of one step   [--------------)
 *                         [--------------)
 *                            [--------------)
 * slices               |  |  |        |  |  |
 * </pre>
 *
 * The ends of a step's frames cut the rows into slices. Each slice is aggregated once, as a leaf of a small
 * {@link SegmentTree}, from which each frame is put together. A long slice is not read again for every step: it takes its
 * whole pages from a second tree, which has one leaf per page of rows and lasts from step to step.
 */
final class SlidingAggregate extends SteppedFunction {
    private static final int PAGE = SortedRows.MAX_STEP;

    private final AggregateLayout aggregateLayout;
    private final FrameFinder frames;
    private final SortedRows.Reader arguments;
    private final Accumulators pageStates;
    private final SegmentTree pages;
    private final Reservation memory;
    private long reserved;

    /** The slice of each pending row. Pending rows are consecutive, and are read together. */
    private final int[] waitingGroups = new int[PAGE];

    private int waitingStart;
    private int waitingCount;

    SlidingAggregate(AggregateCall call, FrameFinder frames, SortedRows sorted, Reservation memory) {
        super(sorted);
        this.aggregateLayout = new AggregateLayout(List.of(call));
        this.frames = frames;
        this.arguments = sorted.newReader(aggregateLayout.arguments());
        this.pageStates = aggregateLayout.newAccumulators();
        this.pages = new SegmentTree(sorted.size() / PAGE, pageStates, this::fillPage);
        this.memory = memory;
    }

    @Override
    Vector compute(int first, int count) {
        FrameRanges ranges = frames.find(first, count);
        int[] cuts = cutsOf(ranges);
        Accumulators states = aggregateLayout.newAccumulators();
        SegmentTree slices = new SegmentTree(cuts.length - 1, states, slice -> {});
        for (int slice = 0; slice + 1 < cuts.length; slice++) {
            addSlice(cuts[slice], cuts[slice + 1], states, slices.groupOf(slice));
        }
        addWaiting(states);
        reservePages();

        int firstResult = slices.groupOf(cuts.length - 1);
        states.growEmpty(firstResult + count);
        int[] firstSlices = slicesAt(ranges.starts(), ranges.perRow(), cuts);
        int[] endSlices = slicesAt(ranges.ends(), ranges.perRow(), cuts);
        for (int span = 0; span < firstSlices.length; span++) {
            int result = firstResult + span / ranges.perRow();
            slices.cover(firstSlices[span], endSlices[span], node -> states.combine(node, result));
        }
        return aggregateLayout
                .finish(states.states(Rows.range(firstResult, count, Scratch.HEAP), count, Scratch.HEAP), Scratch.HEAP)
                .column(0);
    }

    private static int[] cutsOf(FrameRanges ranges) {
        int[] cuts = Arrays.copyOf(ranges.starts(), 2 * ranges.starts().length);
        System.arraycopy(ranges.ends(), 0, cuts, ranges.starts().length, ranges.ends().length);
        Arrays.sort(cuts);
        int distinct = 1;
        for (int cut : cuts) {
            if (cut != cuts[distinct - 1]) {
                cuts[distinct++] = cut;
            }
        }
        return Arrays.copyOf(cuts, distinct);
    }

    /** The number of the cut at each position. It is mostly that of the row before, or the next. */
    private static int[] slicesAt(int[] positions, int perRow, int[] cuts) {
        int[] slices = new int[positions.length];
        for (int span = 0; span < positions.length; span++) {
            int guess = span < perRow ? 0 : slices[span - perRow];
            guess += cuts[guess] < positions[span] ? 1 : 0;
            slices[span] = cuts[guess] == positions[span] ? guess : Arrays.binarySearch(cuts, positions[span]);
        }
        return slices;
    }

    private void addSlice(int start, int end, Accumulators states, int group) {
        int firstPage = Math.floorDiv(start - 1, PAGE) + 1;
        int endPage = end / PAGE;
        if (firstPage >= endPage) {
            addRows(start, end, states, group);
            return;
        }
        addRows(start, firstPage * PAGE, states, group);
        pages.cover(
                firstPage,
                endPage,
                node -> states.merge(new int[] {group}, pageStates.states(new int[] {node}, 1, Scratch.HEAP), 0));
        addRows(endPage * PAGE, end, states, group);
    }

    private void addRows(int start, int end, Accumulators states, int group) {
        for (int position = start; position < end; position++) {
            if (waitingCount == step || position != waitingStart + waitingCount) {
                addWaiting(states);
                waitingStart = position;
            }
            waitingGroups[waitingCount++] = group;
        }
    }

    private void addWaiting(Accumulators states) {
        if (waitingCount > 0) {
            states.add(waitingGroups, arguments.read(waitingStart, waitingCount));
            waitingCount = 0;
        }
    }

    private void fillPage(int page) {
        int[] groups = new int[PAGE];
        Arrays.fill(groups, pages.groupOf(page));
        for (int done = 0; done < PAGE; done += step) {
            pageStates.add(groups, arguments.read(page * PAGE + done, Math.min(step, PAGE - done)));
        }
    }

    private void reservePages() {
        long more = pageStates.retainedBytes() - reserved;
        if (more > 0) {
            memory.grow(more);
            reserved += more;
        }
    }
}
