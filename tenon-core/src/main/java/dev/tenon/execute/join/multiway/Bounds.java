package dev.tenon.execute.join.multiway;

import dev.tenon.expression.Comparison.Operator;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Bound;
import java.util.List;

/** The inequalities between one variable and earlier ones. Ids ascend with their keys, so these cut a list by binary search. */
final class Bounds {
    private final int[] earlier;
    private final boolean[] isUpper;

    /** What to add to the earlier variable's id, to get the least id that passes or the least above those. */
    private final int[] offsets;

    /** Takes those of the bounds that compare {@code variable} with one up to {@code last}. */
    Bounds(List<Bound> all, int variable, int last) {
        List<Bound> bounds = Lists.filter(
                all,
                bound -> bound.variable() == variable
                        && bound.earlier() <= last
                        && bound.operator().isInequality());
        earlier = new int[bounds.size()];
        isUpper = new boolean[bounds.size()];
        offsets = new int[bounds.size()];
        for (int index = 0; index < earlier.length; index++) {
            Operator operator = bounds.get(index).operator();
            earlier[index] = bounds.get(index).earlier();
            isUpper[index] = operator.isUpperBound();
            offsets[index] = operator == Operator.GREATER || operator == Operator.LESS_OR_EQUAL ? 1 : 0;
        }
    }

    /** Cuts the list to the ids that pass, given the id of each earlier variable. */
    void narrow(IdList list, int[] ids) {
        if (earlier.length == 0) {
            return;
        }
        int low = 0;
        int high = Integer.MAX_VALUE;
        for (int index = 0; index < earlier.length; index++) {
            int limit = ids[earlier[index]] + offsets[index];
            if (isUpper[index]) {
                high = Math.min(high, limit);
            } else {
                low = Math.max(low, limit);
            }
        }
        list.narrow(low, high);
    }
}
