package dev.tenon.optimize.join.multiway;

import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.join.multiway.CyclicCore.KeyComparison;
import dev.tenon.plan.Lists;
import dev.tenon.plan.VariableOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses the order in which a multiway join binds its variables, by a beam search, and estimates the cost of its search. Values
 * are assumed to be uniform and independent. Skew changes the cost of every order far less than that of binary joins.
 */
final class VariableOrdering {
    /** Binding a value and finding the next variable's lists, in the unit of the cost model. */
    private static final double BIND = 4;

    /** Testing one id of a partner list. */
    private static final double TEST_ID = 0.3;

    /** Following one path of a semi-join reduction, or testing a candidate against it. */
    private static final double FOLLOW_PATH = 0.6;

    private static final double OUTPUT_ROW = 0.5;

    /** Divided by the square of the variables, the width of the beam. It holds all orders of a cycle of five. */
    private static final int SEARCH_BUDGET = 2048;

    private final JoinVariables variables;
    private final long listed;
    private final long[] ofInputs;
    private final long[] ofComparisons;
    private final double[] rows;

    /** By input and variable, the distinct keys; and for each variable, the most of any input. */
    private final double[][] distinct;

    private final double[] domains;
    private final Map<Long, Double> bindings = new HashMap<>();

    /** Some variables in order, and the cost of searching by it. */
    record Order(List<Integer> variables, long set, double cost) {}

    /** @param listed the variables that the output needs */
    VariableOrdering(JoinVariables variables, List<Estimate> inputs, long listed) {
        this.variables = variables;
        this.listed = listed;
        this.ofInputs = new long[inputs.size()];
        Arrays.setAll(ofInputs, input -> variables.variablesOf(variables.relationOf(input)));
        this.ofComparisons =
                variables.comparisons().stream().mapToLong(this::variablesOf).toArray();
        this.rows = inputs.stream().mapToDouble(Estimate::rows).toArray();
        this.distinct = new double[inputs.size()][variables.size()];
        this.domains = new double[variables.size()];
        for (int input = 0; input < inputs.size(); input++) {
            for (int variable = 0; variable < variables.size(); variable++) {
                distinct[input][variable] = inputs.get(input).combinations(variables.key(input, variable));
                domains[variable] = Math.max(domains[variable], distinct[input][variable]);
            }
        }
    }

    Order cheapest() {
        int width = Math.max(1, SEARCH_BUDGET / (variables.size() * variables.size()));
        List<Order> beam = List.of(new Order(List.of(), 0, 0));
        for (int length = 0; length < variables.size(); length++) {
            List<Order> longer = new ArrayList<>();
            for (Order order : beam) {
                for (long rest = successors(order.set()); rest != 0; rest &= rest - 1) {
                    long set = order.set() | Long.lowestOneBit(rest);
                    longer.add(new Order(
                            Lists.concat(order.variables(), List.of(Long.numberOfTrailingZeros(rest))),
                            set,
                            order.cost() + bindings(set)));
                }
            }
            longer.sort(Comparator.comparingDouble(Order::cost));
            beam = longer.subList(0, Math.min(width, longer.size()));
        }
        return beam.stream()
                .map(order -> new Order(order.variables(), order.set(), cost(order.variables())))
                .min(Comparator.comparingDouble(Order::cost))
                .orElseThrow();
    }

    /** The combinations of values of these variables that all inputs and comparisons allow. */
    double bindings(long set) {
        return bindings.computeIfAbsent(set, unused -> {
            double logarithm = logProduct(domains, set);
            for (int input = 0; input < ofInputs.length; input++) {
                logarithm += Math.log(projected(input, set)) - logProduct(domains, set & ofInputs[input]);
            }
            for (KeyComparison comparison : variables.comparisons()) {
                boolean halves = comparison.operator().isInequality() && (variablesOf(comparison) & ~set) == 0;
                logarithm -= halves ? Math.log(2) : 0;
            }
            return Math.exp(logarithm);
        });
    }

    /** The rows of the join: its bindings, times the duplicates of each input that has them count. */
    double rows(long semiInputs) {
        long set = variables.variablesOf(-1L) & ~variables.existential();
        double total = Math.min(bindings(set), bindings(variables.variablesOf(-1L)));
        for (int input = 0; input < ofInputs.length; input++) {
            total *= (semiInputs >>> input & 1) != 0 ? 1 : rows[input] / projected(input, set);
        }
        return total;
    }

    /** The variables that may follow: existential ones last, and those with a partner list before any that has none. */
    private long successors(long bound) {
        long unbound = variables.variablesOf(-1L) & ~bound;
        long allowed = (unbound & ~variables.existential()) == 0 ? unbound : unbound & ~variables.existential();
        long adjacent = 0;
        for (long ofInput : ofInputs) {
            adjacent |= (ofInput & bound) == 0 ? 0 : ofInput & allowed;
        }
        return adjacent == 0 ? allowed : adjacent;
    }

    /** The cost of the search as the executor runs it, with its caches and reductions. */
    private double cost(List<Integer> sequence) {
        VariableOrder order = new VariableOrder(renumbered(ofInputs, sequence), renumbered(ofComparisons, sequence));
        // The first n variables, for each n.
        long[] prefixes = new long[sequence.size() + 1];
        for (int position = 0; position < sequence.size(); position++) {
            prefixes[position + 1] = prefixes[position] | 1L << sequence.get(position);
        }
        int lastListed = Math.max(0, VariableOrder.last(renumbered(new long[] {listed}, sequence)[0]));
        double cost = OUTPUT_ROW * bindings(prefixes[lastListed + 1]);
        double visits = 1;
        for (int position = 0; position < sequence.size(); position++) {
            double searches = position <= lastListed
                    ? visits
                    : Math.min(visits, contexts(order.context(position), sequence, prefixes));
            double partners =
                    bindings(prefixes[position + 1]) / Math.max(Double.MIN_NORMAL, bindings(prefixes[position]));
            double forwards = BIND * visits + TEST_ID * searches * testedIds(order, position, prefixes);
            cost += order.closesLongCycle(position)
                    ? Math.min(
                            forwards,
                            FOLLOW_PATH * (visits + backwardPaths(order, position, sequence, prefixes))
                                    + BIND * visits * Math.min(1, partners))
                    : forwards;
            visits = searches * partners;
        }
        return cost;
    }

    /** How many different counts a cache by these earlier variables computes. */
    private double contexts(long context, List<Integer> sequence, long[] prefixes) {
        int key = VariableOrder.last(context);
        if (key == VariableOrder.NONE) {
            return 1;
        }
        int scope = VariableOrder.last(context & VariableOrder.before(key));
        return Math.min(bindings(prefixes[key + 1]), bindings(prefixes[scope + 1]) * domains[sequence.get(key)]);
    }

    /** The ids that one intersection tests: those of its last list, unless the others leave far fewer. */
    private double testedIds(VariableOrder order, int position, long[] prefixes) {
        double shortest = Double.POSITIVE_INFINITY;
        double last = 0;
        for (int input : order.listsOf(position)) {
            last = projected(input, prefixes[position + 1]) / projected(input, prefixes[position]);
            shortest = Math.min(shortest, last);
        }
        return Math.min(last, shortest * BIND / TEST_ID);
    }

    /** The paths that the reductions for a variable follow, from its earlier lists through its last. */
    private double backwardPaths(VariableOrder order, int position, List<Integer> sequence, long[] prefixes) {
        List<Integer> lists = order.listsOf(position);
        int last = lists.get(lists.size() - 1);
        long scope = prefixes[order.parent(lists.get(lists.size() - 2), position) + 1];
        return bindings(scope | 1L << sequence.get(position)) * rows[last] / distinct[last][sequence.get(position)];
    }

    /** The distinct combinations of those of the variables that the input has. */
    private double projected(int input, long set) {
        return Math.min(rows[input], Math.exp(logProduct(distinct[input], set & ofInputs[input])));
    }

    private long variablesOf(KeyComparison comparison) {
        return 1L << variables.variableOf(comparison.left()) | 1L << variables.variableOf(comparison.right());
    }

    private static double logProduct(double[] factors, long set) {
        double sum = 0;
        for (long rest = set; rest != 0; rest &= rest - 1) {
            sum += Math.log(factors[Long.numberOfTrailingZeros(rest)]);
        }
        return sum;
    }

    /** The sets with each variable replaced by its position in the sequence. */
    private static long[] renumbered(long[] sets, List<Integer> sequence) {
        long[] renumbered = new long[sets.length];
        for (int position = 0; position < sequence.size(); position++) {
            for (int index = 0; index < sets.length; index++) {
                renumbered[index] |= (sets[index] >>> sequence.get(position) & 1) << position;
            }
        }
        return renumbered;
    }
}
