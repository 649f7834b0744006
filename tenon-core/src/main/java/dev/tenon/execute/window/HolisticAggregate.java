package dev.tenon.execute.window;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.aggregate.Accumulators;
import dev.tenon.execute.aggregate.AggregateLayout;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.AggregateCall;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A holistic window aggregate, such as a median, whose state holds every value. Such states are too large for a segment
 * tree, so each frame is aggregated from its rows, unless it equals the previous row's frame.
 */
final class HolisticAggregate extends SteppedFunction {
    private static final int[] ONE_GROUP = new int[SortedRows.MAX_STEP];

    private final Type type;
    private final AggregateLayout aggregateLayout;
    private final FrameFinder frames;
    private final SortedRows.Reader arguments;
    private final Scheduler scheduler;
    private final Reservation memory;
    private final Scratch scratch = new Scratch();
    private int[] lastFrame = {};
    private @Nullable Vector lastResult;

    HolisticAggregate(AggregateCall call, FrameFinder frames, SortedRows sorted) {
        super(sorted);
        this.type = call.column().type();
        this.aggregateLayout = new AggregateLayout(List.of(call));
        this.frames = frames;
        this.arguments = sorted.newReader(aggregateLayout.arguments());
        this.scheduler = sorted.context().scheduler();
        this.memory = sorted.context().reserve("the values of a window's frame");
    }

    @Override
    Vector compute(int first, int count) {
        FrameRanges ranges = frames.find(first, count);
        List<Vector> results = new ArrayList<>();
        int[] resultOfRow = new int[count];
        int row = 0;
        for (long bytes = 0; row < count && bytes <= Batch.TARGET_BYTES; row++) {
            int[] frame = ranges.of(row);
            boolean isNew = lastResult == null || !Arrays.equals(frame, lastFrame);
            if (isNew) {
                lastResult = aggregate(frame);
                lastFrame = frame;
            }
            if (isNew || row == 0) {
                results.add(requireNonNull(lastResult));
                bytes += lastResult.stringBytes();
            }
            resultOfRow[row] = results.size() - 1;
        }
        return (results.size() == 1 ? results.get(0) : Vectors.concatenate(type, results))
                .gather(resultOfRow, row, Scratch.HEAP);
    }

    private Vector aggregate(int[] frame) {
        scratch.reset();
        Accumulators state = aggregateLayout.newAccumulators();
        state.growEmpty(1);
        try (memory) {
            for (int range = 0; range < frame.length; range += 2) {
                for (int start = frame[range]; start < frame[range + 1]; start += step) {
                    scheduler.check();
                    state.add(ONE_GROUP, arguments.read(start, Math.min(step, frame[range + 1] - start)));
                    memory.resize(state.retainedBytes());
                }
            }
            return aggregateLayout
                    .finish(state.states(ONE_GROUP, 1, scratch), Scratch.HEAP)
                    .column(0);
        }
    }
}
