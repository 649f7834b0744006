package dev.tenon.execute.window;

import dev.tenon.expression.Column;
import dev.tenon.function.FrameClause;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.WindowFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the algorithm for each function call of a window, and builds the structures that the threads share. */
final class WindowFunctions {
    private final SortedRows sorted;
    private final Reservation memory;
    private final Map<WindowCall, RankSelectBitmap> present = new HashMap<>();
    private @Nullable RankSelectBitmap peerStarts;

    WindowFunctions(SortedRows sorted, Reservation memory) {
        this.sorted = sorted;
        this.memory = memory;
        for (WindowCall call : sorted.window().calls()) {
            if (call instanceof WindowCall.Value picking && picking.ignoreNulls()) {
                present.put(call, sorted.valuesPresent(picking.arguments().get(0), memory));
            }
            if (peerStarts == null && frameOf(call).unit() == FrameClause.Unit.GROUPS) {
                peerStarts = new RankSelectBitmap(sorted.boundaries().peers().toLongArray(), memory);
            }
        }
    }

    /** One thread's function for each call. */
    List<WindowFunction> create() {
        return sorted.window().calls().stream().map(this::functionOf).toList();
    }

    private WindowFunction functionOf(WindowCall call) {
        return call.accept(new WindowCall.Visitor<>() {
            @Override
            public WindowFunction visitRanking(WindowCall.Ranking ranking) {
                List<Column> layout = sorted.window().input().columns();
                return new Ranking(
                        ranking, layout, sorted.boundaries(), sorted.context().environment());
            }

            @Override
            public WindowFunction visitAggregating(WindowCall.Aggregating over) {
                FrameFinder frames = new FrameFinder(over.frame(), sorted, peerStarts);
                if (over.aggregate().function().isHolistic()) {
                    return new HolisticAggregate(over.aggregate(), frames, sorted);
                }
                return RunningAggregate.handles(over.frame())
                        ? new RunningAggregate(over, sorted)
                        : new SlidingAggregate(over.aggregate(), frames, sorted, memory);
            }

            @Override
            public WindowFunction visitValue(WindowCall.Value value) {
                FrameFinder frames = new FrameFinder(value.frame(), sorted, peerStarts);
                return new ValueWindowFunction(value, frames, sorted, present.get(value));
            }
        });
    }

    private static WindowFrame frameOf(WindowCall call) {
        if (call instanceof WindowCall.Aggregating over) {
            return over.frame();
        }
        return call instanceof WindowCall.Value picking ? picking.frame() : WindowFrame.WHOLE_PARTITION;
    }
}
