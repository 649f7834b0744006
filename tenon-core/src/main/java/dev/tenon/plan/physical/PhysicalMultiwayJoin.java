package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.Lists;
import dev.tenon.plan.VariableOrder;
import dev.tenon.vector.Keys;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * An inner join of several inputs at once, which binds one variable after another. Variables and inputs are named by their
 * positions.
 *
 * @param semiInputs the inputs of an EXISTS, as a bit mask. They add neither columns nor rows.
 * @param variables in the order in which they are bound. Those that only semi inputs have come last.
 * @param outputs any subset of the columns of the other inputs
 * @param distribution how a cluster divides the join; empty on one machine
 */
public record PhysicalMultiwayJoin(
        List<PhysicalPlan> inputs,
        long semiInputs,
        List<Variable> variables,
        List<Bound> bounds,
        List<Column> outputs,
        Duplicates duplicates,
        Column weight,
        String distribution,
        JoinDecision decision,
        double rows)
        implements PhysicalPlan {
    /**
     * A join key that two or more inputs share.
     *
     * @param bindings the estimated combinations of values of this variable and the earlier ones
     */
    public record Variable(List<InputKey> keys, boolean matchesNull, double bindings) implements Serializable {
        public Optional<InputKey> keyOf(int input) {
            return keys.stream().filter(key -> key.input() == input).findFirst();
        }
    }

    /** A variable's columns in one input. Those of another input have the same types, but for the widths of integers. */
    public record InputKey(int input, List<Column> columns) implements Serializable {}

    /** An inequality or a {@code <>} between a variable, on the left, and an earlier one. Each has one column. */
    public record Bound(int variable, Comparison.Operator operator, int earlier) implements Serializable {}

    /** What becomes of rows that differ only in columns that are not output. */
    public enum Duplicates {
        /** Each is returned. */
        REPEATED,
        /** One row may stand for several, and has their number in the column {@code weight}. */
        COUNTED,
        /** One row may stand for several, since its reader ignores duplicates. */
        DROPPED
    }

    @Override
    public List<Column> columns() {
        return duplicates == Duplicates.COUNTED ? Lists.concat(outputs, List.of(weight)) : outputs;
    }

    public boolean isSemi(int input) {
        return (semiInputs >>> input & 1) != 0;
    }

    /** Whether only semi inputs have the variable, so that one value of it is as good as many. */
    public boolean isExistential(int variable) {
        return variables.get(variable).keys().stream().allMatch(key -> isSemi(key.input()));
    }

    /** The variable that has this key column, or {@link VariableOrder#NONE}. */
    public int variableOf(Column column) {
        return IntStream.range(0, variables.size())
                .filter(variable -> variables.get(variable).keys().stream()
                        .anyMatch(key -> key.columns().contains(column)))
                .findFirst()
                .orElse(VariableOrder.NONE);
    }

    /** The columns of an input that are identical to an output column in every row. */
    public List<Column> sourcesOf(Column output, int input) {
        int variable = variableOf(output);
        if (variable == VariableOrder.NONE || !Keys.equalValuesAreIdentical(output.type())) {
            return Lists.filter(inputs.get(input).columns(), output::equals);
        }
        int part = variables.get(variable).keys().stream()
                .mapToInt(key -> key.columns().indexOf(output))
                .max()
                .orElseThrow();
        return variables.get(variable).keyOf(input).map(key -> key.columns().get(part)).stream()
                .filter(column -> column.type().equals(output.type()))
                .toList();
    }

    /** The output columns that must be read from the input's rows, because no variable's value gives them. */
    public List<Column> payloadOf(int input) {
        return Lists.filter(
                inputs.get(input).columns(),
                column -> outputs.contains(column)
                        && (variableOf(column) == VariableOrder.NONE || !Keys.equalValuesAreIdentical(column.type())));
    }

    /** How many variables have their values listed. The output needs none of the later ones, whose matches are only counted. */
    public int listedVariables() {
        VariableOrder order = order();
        int last = outputs.stream().mapToInt(this::variableOf).reduce(0, Math::max);
        for (int input = 0; input < inputs.size(); input++) {
            last = payloadOf(input).isEmpty() ? last : Math.max(last, VariableOrder.last(order.variablesOf(input)));
        }
        return last + 1;
    }

    public VariableOrder order() {
        long[] ofInputs = new long[inputs.size()];
        for (int variable = 0; variable < variables.size(); variable++) {
            for (InputKey key : variables.get(variable).keys()) {
                ofInputs[key.input()] |= 1L << variable;
            }
        }
        return new VariableOrder(
                ofInputs,
                bounds.stream()
                        .mapToLong(bound -> 1L << bound.variable() | 1L << bound.earlier())
                        .toArray());
    }

    public PhysicalMultiwayJoin withDuplicates(Duplicates other) {
        double listed = Math.min(rows, variables.get(listedVariables() - 1).bindings());
        return new PhysicalMultiwayJoin(
                inputs, semiInputs, variables, bounds, outputs, other, weight, distribution, decision, listed);
    }

    public PhysicalMultiwayJoin withDistribution(String other) {
        return new PhysicalMultiwayJoin(
                inputs, semiInputs, variables, bounds, outputs, duplicates, weight, other, decision, rows);
    }

    @Override
    public PhysicalMultiwayJoin withInputs(List<PhysicalPlan> other) {
        return new PhysicalMultiwayJoin(
                other, semiInputs, variables, bounds, outputs, duplicates, weight, distribution, decision, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitMultiwayJoin(this);
    }
}
