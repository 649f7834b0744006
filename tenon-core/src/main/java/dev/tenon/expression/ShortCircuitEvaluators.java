package dev.tenon.expression;

import dev.tenon.function.VectorAssembler;
import dev.tenon.type.Type;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * The evaluators of CASE, COALESCE, AND and OR. Each evaluates an operand only on the rows that earlier operands left
 * undecided.
 */
final class ShortCircuitEvaluators {
    private ShortCircuitEvaluators() {}

    /** {@code results} has one evaluator for each condition, and a last one for ELSE. */
    static Evaluator caseOf(Type type, List<Filter> conditions, List<Evaluator> results) {
        return (input, scratch) -> {
            VectorAssembler assembler = new VectorAssembler(type, input.size(), scratch);
            byte[] decided = Selections.noMarks(input.size(), scratch);
            int[] undecided = scratch.ints(input.size());
            int undecidedCount = Selections.all(input.size(), undecided);
            int[] passing = scratch.ints(input.size());
            for (int branch = 0; branch < conditions.size() && undecidedCount > 0; branch++) {
                System.arraycopy(undecided, 0, passing, 0, undecidedCount);
                int found = conditions.get(branch).refine(input, passing, undecidedCount, scratch);
                if (found > 0) {
                    int[] rows = Rows.gather(passing, Rows.ascending(found), found, scratch);
                    assembler.add(
                            results.get(branch).evaluate(Selections.subset(input, rows, found, scratch), scratch),
                            rows);
                    Selections.mark(rows, found, decided);
                    undecidedCount = Selections.dropMarked(decided, undecided, undecidedCount);
                }
            }
            if (undecidedCount > 0) {
                Evaluator otherwise = results.get(conditions.size());
                assembler.add(
                        otherwise.evaluate(Selections.subset(input, undecided, undecidedCount, scratch), scratch),
                        undecided);
            }
            return assembler.build();
        };
    }

    static Evaluator coalesce(Type type, List<Evaluator> choices) {
        return (input, scratch) -> {
            VectorAssembler assembler = new VectorAssembler(type, input.size(), scratch);
            int[] undecided = Rows.ascending(input.size());
            int undecidedCount = input.size();
            for (int choice = 0; choice < choices.size() && undecidedCount > 0; choice++) {
                Vector values = choices.get(choice)
                        .evaluate(Selections.subset(input, undecided, undecidedCount, scratch), scratch);
                assembler.add(values, undecided);
                boolean[] nulls = values.nulls();
                if (nulls == null) {
                    break;
                }
                int[] stillNull = scratch.ints(undecidedCount);
                undecidedCount = Rows.keep(nulls, true, Rows.ascending(undecidedCount), undecidedCount, stillNull);
                undecided = Rows.gather(undecided, stillNull, undecidedCount, scratch);
            }
            return assembler.build();
        };
    }

    /** Three-valued AND or OR. {@code dominant} is the value that alone decides the result: 0 for AND, 1 for OR. */
    static Evaluator connective(long dominant, List<Evaluator> operands) {
        return (input, scratch) -> {
            int count = input.size();
            long[] results = scratch.longs(count);
            Arrays.fill(results, 0, count, dominant ^ 1);
            boolean[] unknown = scratch.booleans(count, false);
            boolean anyUnknown = false;
            int[] undecided = scratch.ints(count);
            int undecidedCount = Selections.all(count, undecided);
            for (int index = 0; index < operands.size() && undecidedCount > 0; index++) {
                LongVector truths = (LongVector) operands.get(index)
                        .evaluate(Selections.subset(input, undecided, undecidedCount, scratch), scratch);
                anyUnknown |= truths.nulls() != null;
                undecidedCount = decide(truths, dominant, undecided, results, unknown);
            }
            return new LongVector(count, results, anyUnknown ? unknown : null);
        };
    }

    /** Merges one operand's values into the result, compacts {@code undecided}, and returns its new length. */
    private static int decide(LongVector truths, long dominant, int[] undecided, long[] results, boolean[] unknown) {
        int kept = 0;
        for (int i = 0; i < truths.size(); i++) {
            int row = undecided[i];
            boolean isNull = truths.isNull(i);
            boolean decides = !isNull && truths.values()[i] == dominant;
            results[row] = decides ? dominant : dominant ^ 1;
            unknown[row] = !decides && (isNull || unknown[row]);
            undecided[kept] = row;
            kept += decides ? 0 : 1;
        }
        return kept;
    }
}
