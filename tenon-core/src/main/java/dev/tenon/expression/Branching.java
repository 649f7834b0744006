package dev.tenon.expression;

import dev.tenon.function.VectorAssembler;
import dev.tenon.type.Type;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** The expressions that compute each part only for the rows that earlier parts left undecided. */
final class Branching {
    private Branching() {}

    /** There is one result for each condition, and a last one for the remaining rows. */
    static Evaluator caseOf(Type type, List<Filter> conditions, List<Evaluator> results) {
        return (input, scratch) -> {
            VectorAssembler assembler = new VectorAssembler(type, input.size(), scratch);
            byte[] decided = Selections.noMarks(input.size(), scratch);
            int[] open = scratch.ints(input.size());
            int openCount = Selections.all(input.size(), open);
            int[] passing = scratch.ints(input.size());
            for (int branch = 0; branch < conditions.size() && openCount > 0; branch++) {
                System.arraycopy(open, 0, passing, 0, openCount);
                int found = conditions.get(branch).refine(input, passing, openCount, scratch);
                if (found > 0) {
                    int[] rows = Rows.gather(passing, Rows.ascending(found), found, scratch);
                    assembler.add(
                            results.get(branch).evaluate(Selections.of(input, rows, found, scratch), scratch), rows);
                    Selections.mark(rows, found, decided);
                    openCount = Selections.dropMarked(decided, open, openCount);
                }
            }
            if (openCount > 0) {
                Evaluator otherwise = results.get(conditions.size());
                assembler.add(otherwise.evaluate(Selections.of(input, open, openCount, scratch), scratch), open);
            }
            return assembler.build();
        };
    }

    static Evaluator coalesce(Type type, List<Evaluator> choices) {
        return (input, scratch) -> {
            VectorAssembler assembler = new VectorAssembler(type, input.size(), scratch);
            int[] open = Rows.ascending(input.size());
            int openCount = input.size();
            for (int choice = 0; choice < choices.size() && openCount > 0; choice++) {
                Vector values = choices.get(choice).evaluate(Selections.of(input, open, openCount, scratch), scratch);
                assembler.add(values, open);
                boolean[] nulls = values.nulls();
                if (nulls == null) {
                    break;
                }
                int[] stillNull = scratch.ints(openCount);
                openCount = Rows.keep(nulls, true, Rows.ascending(openCount), openCount, stillNull);
                open = Rows.gather(open, stillNull, openCount, scratch);
            }
            return assembler.build();
        };
    }

    /** Three-valued AND, whose deciding value is 0, or OR, whose deciding value is 1. */
    static Evaluator connective(long deciding, List<Evaluator> terms) {
        return (input, scratch) -> {
            int count = input.size();
            long[] results = scratch.longs(count);
            Arrays.fill(results, 0, count, deciding ^ 1);
            boolean[] unknown = scratch.booleans(count, false);
            boolean anyUnknown = false;
            int[] open = scratch.ints(count);
            int openCount = Selections.all(count, open);
            for (int term = 0; term < terms.size() && openCount > 0; term++) {
                LongVector truths =
                        (LongVector) terms.get(term).evaluate(Selections.of(input, open, openCount, scratch), scratch);
                anyUnknown |= truths.nulls() != null;
                openCount = decide(truths, deciding, open, results, unknown);
            }
            return new LongVector(count, results, anyUnknown ? unknown : null);
        };
    }

    /** Records one term's truths, and keeps the rows that it leaves open. */
    private static int decide(LongVector truths, long deciding, int[] open, long[] results, boolean[] unknown) {
        int kept = 0;
        for (int i = 0; i < truths.size(); i++) {
            int row = open[i];
            boolean isNull = truths.isNull(i);
            boolean decides = !isNull && truths.values()[i] == deciding;
            results[row] = decides ? deciding : deciding ^ 1;
            unknown[row] = !decides && (isNull || unknown[row]);
            open[kept] = row;
            kept += decides ? 0 : 1;
        }
        return kept;
    }
}
