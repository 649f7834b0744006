package dev.tenon.execute.join.alternatives;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Projector;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Computes the {@link Operands} of one side, on one thread.
 *
 * <p>The join's condition might never reach an operand for some row, so a failure here is no error. The row is flagged
 * instead. It is found by halving the batch, since a kernel does not say which row it failed on.
 */
public final class OperandEvaluator implements AutoCloseable {
    /** Exceptions are slow, so after this many in one batch, a part that fails is flagged whole. */
    private static final int MAX_FAILURES = 256;

    private static final Set<ErrorCode> CAUSED_BY_A_VALUE = EnumSet.of(
            ErrorCode.INVALID_ARGUMENT,
            ErrorCode.INVALID_CAST,
            ErrorCode.OUT_OF_RANGE,
            ErrorCode.DIVISION_BY_ZERO,
            ErrorCode.PROGRAM_FUNCTION);

    private final Operands operands;
    private final OperatorContext context;
    private final List<Type> types;
    private final Projector projector;
    private final BoundedEvaluator evaluator;
    private final Reservation sliceMemory;
    private int failures;

    public OperandEvaluator(Operands operands, OperatorContext context) {
        this.operands = operands;
        this.context = context;
        this.types = Layouts.types(operands.columns());
        this.projector = new Projector(operands.values(), operands.input(), context.environment());
        this.evaluator = new BoundedEvaluator(operands.layout().size(), context);
        this.sliceMemory = context.reserve("the values of an expression");
    }

    /** A batch of at least one row, with its operands appended. They are valid until the next call. */
    public Batch extend(Batch rows) {
        if (types.isEmpty()) {
            return rows;
        }
        sliceMemory.close();
        failures = 0;
        evaluator.start(rows);
        Batch first = evaluator.next(this::compute);
        return rows.appendColumns(evaluator.hasNext() ? computeAll(rows, sliceMemory) : first);
    }

    /** Any number of rows, with their operands appended in vectors that borrow nothing. */
    Batch extendWhole(Batch rows, Reservation memory) {
        return types.isEmpty() ? rows : rows.appendColumns(computeAll(rows, memory));
    }

    @Override
    public void close() {
        evaluator.close();
        sliceMemory.close();
    }

    private Batch computeAll(Batch rows, Reservation memory) {
        long fixedBytes = (Long.BYTES + 1L) * types.size() * rows.size();
        long reserved = fixedBytes;
        memory.grow(reserved);
        List<VectorBuilder> builders = Lists.map(types, type -> VectorBuilder.of(type, rows.size()));
        Scratch scratch = new Scratch();
        for (int first = 0; first < rows.size(); first += context.batchSize()) {
            context.scheduler().check();
            scratch.reset();
            failures = 0;
            evaluator.start(rows.slice(first, Math.min(context.batchSize(), rows.size() - first), scratch));
            while (evaluator.hasNext()) {
                Batch slice = evaluator.next(this::compute);
                long bytes = fixedBytes;
                for (int column = 0; column < builders.size(); column++) {
                    builders.get(column).append(slice.column(column));
                    bytes += builders.get(column).stringBytes();
                }
                memory.grow(bytes - reserved);
                reserved = bytes;
            }
        }
        return Batch.of(rows.size(), Lists.map(builders, VectorBuilder::build));
    }

    private Batch compute(Batch rows, Scratch scratch) {
        try {
            return projector.project(rows, scratch);
        } catch (TenonException failure) {
            if (!operands.canFail() || !CAUSED_BY_A_VALUE.contains(failure.code())) {
                throw failure;
            }
        }
        if (rows.size() == 1 || ++failures > MAX_FAILURES) {
            return flagged(rows.size(), scratch);
        }
        int half = rows.size() / 2;
        List<Batch> halves = new ArrayList<>();
        // Copied, since the projector may reuse its vectors.
        halves.add(compute(rows.slice(0, half, scratch), scratch).copy());
        halves.add(compute(rows.slice(half, rows.size() - half, scratch), scratch));
        return Batch.concatenate(types, halves);
    }

    /** Rows whose operands are NULL, but for the flag. */
    private Batch flagged(int count, Scratch scratch) {
        List<Vector> columns = IntStream.range(0, types.size())
                .mapToObj(column -> Vectors.repeat(
                        types.get(column), column == types.size() - 1 ? Boolean.TRUE : null, count, scratch))
                .toList();
        return Batch.of(count, columns);
    }
}
