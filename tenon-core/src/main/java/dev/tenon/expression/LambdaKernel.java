package dev.tenon.expression;

import dev.tenon.function.Arguments;
import dev.tenon.function.Environment;
import dev.tenon.function.Kernel;
import dev.tenon.function.VectorAssembler;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.ListBuilder;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Evaluates a lambda's body over the elements of many lists at once, as if each element were a row. */
record LambdaKernel(LambdaFunction lambda, Evaluator body, Environment environment) implements Kernel {
    @Override
    public Vector apply(Arguments arguments) {
        Scratch scratch = arguments.scratch();
        ListVector lists =
                ListVector.of(lambda.listType(), arguments.vector(0), scratch).compact(scratch);
        Batch captured = Batch.of(
                lists.size(),
                IntStream.range(lambda.firstCaptured(), arguments.arity())
                        .mapToObj(arguments::vector)
                        .toList());
        return switch (lambda.function()) {
            case TRANSFORM -> lists.withElements(lambda.resultType(), ofEachElement(lists, captured, scratch));
            case FILTER -> filtered(lists, ofEachElement(lists, captured, scratch), scratch);
            case REDUCE -> reduced(lists, lambda.hasStart() ? arguments.vector(1) : null, captured, scratch);
        };
    }

    private Vector ofEachElement(ListVector lists, Batch captured, Scratch scratch) {
        int count = lists.elements().size();
        if (count == 0) {
            return Vectors.of(lambda.body().type(), List.of());
        }
        int[] rows = lists.rowsOfElements(scratch);
        long[] places = scratch.longs(count);
        for (int element = 0; element < count; element++) {
            places[element] = element - lists.starts()[rows[element]] + 1L;
        }
        Batch elements = Batch.of(count, List.of(lists.elements(), new LongVector(count, places, null)));
        return body.evaluate(elements.appendColumns(captured.select(rows, count, scratch)), scratch);
    }

    private static Vector filtered(ListVector lists, Vector verdicts, Scratch scratch) {
        long[] truths = ((LongVector) verdicts).values();
        ListBuilder kept = new ListBuilder(lists.size(), scratch);
        for (int row = 0; row < lists.size(); row++) {
            for (int element = lists.starts()[row]; element < lists.ends()[row]; element++) {
                if (truths[element] != 0 && !verdicts.isNull(element)) {
                    kept.add(element);
                }
            }
            kept.endRow();
        }
        return kept.build(lists.type(), lists.elements(), lists.nulls());
    }

    /** Each step takes the next element of every list that has one. The steps reuse one scratch, as a list may have millions. */
    private Vector reduced(ListVector lists, @Nullable Vector start, Batch captured, Scratch scratch) {
        Type type = lambda.resultType();
        Vector totals = start != null
                ? start.withNulls(Nulls.either(start.nulls(), lists.nulls(), lists.size(), scratch))
                : firstElements(lists, scratch);
        VectorAssembler results = new VectorAssembler(type, lists.size(), scratch);
        Scratch ofStep = new Scratch(bytes -> scratch.charge(bytes > Batch.TARGET_BYTES ? bytes : 0));
        int[] rows = Rows.range(0, lists.size(), scratch);
        int count = lists.size();
        for (int index = start == null ? 1 : 0; ; index++) {
            ofStep.reset();
            boolean[] goesOn = ofStep.booleans(count);
            for (int i = 0; i < count; i++) {
                goesOn[i] = index < lists.length(rows[i]);
            }
            int[] places = ofStep.ints(count);
            int finished = Rows.keep(goesOn, false, Rows.ascending(count), count, places);
            if (finished > 0) {
                results.add(totals.copy(places, finished), Rows.gather(rows, places, finished, Scratch.HEAP));
            }
            count = Rows.keep(goesOn, true, Rows.ascending(count), count, places);
            if (count == 0) {
                return results.build();
            }
            System.arraycopy(Rows.gather(rows, places, count, ofStep), 0, rows, 0, count);
            int[] elements = Rows.shifted(Rows.gather(lists.starts(), rows, count, ofStep), count, index, ofStep);
            Batch step = Batch.of(
                    count,
                    List.of(
                            totals.gather(places, count, ofStep),
                            lists.elements().gather(elements, count, ofStep),
                            Vectors.repeat(Type.BIGINT, index + 1L, count, ofStep)));
            totals = body.evaluate(step.appendColumns(captured.select(rows, count, ofStep)), ofStep)
                    .copy();
        }
    }

    private Vector firstElements(ListVector lists, Scratch scratch) {
        int[] firsts = scratch.ints(lists.size());
        for (int row = 0; row < lists.size(); row++) {
            firsts[row] = lists.length(row) == 0 ? Rows.NONE : lists.starts()[row];
        }
        return Casts.apply(
                lists.elementsAt(firsts, lists.size(), scratch),
                lists.type().element(),
                lambda.resultType(),
                false,
                environment,
                scratch);
    }
}
