package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Expression;
import dev.tenon.optimize.join.multiway.CyclicCore.KeyComparison;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The variables and inputs of a core's multiway join, both numbered from 0. A variable is a class of keys, or several that the
 * same relations have, as the columns of a composite key. A set of variables is a bit mask.
 */
final class JoinVariables {
    private final CyclicCore core;
    private final List<KeyComparison> comparisons;
    private final List<List<KeyClass>> variables = new ArrayList<>();

    /** The relation of each input. */
    private final List<Long> inputs = new ArrayList<>();

    JoinVariables(CyclicCore core) {
        this.core = core;
        this.comparisons = core.comparisons();
        Map<Long, List<KeyClass>> composites = new LinkedHashMap<>();
        for (KeyClass keys : core.classes()) {
            boolean isCompared = comparisons.stream()
                    .anyMatch(each -> each.left().equals(keys) || each.right().equals(keys));
            if (isCompared || keys.matchesNull()) {
                variables.add(List.of(keys));
            } else {
                composites
                        .computeIfAbsent(keys.relations() & core.relations(), unused -> new ArrayList<>())
                        .add(keys);
            }
        }
        variables.addAll(composites.values());
        for (long rest = core.relations(); rest != 0; rest &= rest - 1) {
            inputs.add(Long.lowestOneBit(rest));
        }
    }

    int size() {
        return variables.size();
    }

    int inputCount() {
        return inputs.size();
    }

    long relationOf(int input) {
        return inputs.get(input);
    }

    List<KeyComparison> comparisons() {
        return comparisons;
    }

    int variableOf(KeyClass keys) {
        return IntStream.range(0, size())
                .filter(variable -> variables.get(variable).contains(keys))
                .findFirst()
                .orElseThrow();
    }

    boolean matchesNull(int variable) {
        return variables.get(variable).get(0).matchesNull();
    }

    /** The variables that these relations have. */
    long variablesOf(long relations) {
        long set = 0;
        for (int variable = 0; variable < size(); variable++) {
            set |= (variables.get(variable).get(0).relations() & relations) == 0 ? 0 : 1L << variable;
        }
        return set;
    }

    /** The variables that only the subqueries of semi joins have. */
    long existential() {
        return variablesOf(core.relations()) & ~variablesOf(core.relations() & ~core.semiRelations());
    }

    /** The input's key for the variable, with one expression for each class; empty if it does not have the variable. */
    List<Expression> key(int input, int variable) {
        return (variables.get(variable).get(0).relations() & inputs.get(input)) == 0
                ? List.of()
                : Lists.map(
                        variables.get(variable),
                        keys -> keys.keysOf(inputs.get(input), core.graph()).get(0));
    }
}
