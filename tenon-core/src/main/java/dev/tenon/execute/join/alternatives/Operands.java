package dev.tenon.execute.join.alternatives;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The values that a join's arms compute from the rows of one side. They are appended to that side's columns.
 *
 * @param input the columns of the side
 * @param values what is computed. If any of it can fail, the last is a FALSE, which becomes TRUE in a row where it does.
 * @param columns one for each value. Their ids are negative, and so not among those of the plan.
 */
public record Operands(List<Column> input, List<Expression> values, List<Column> columns, boolean canFail) {
    static Operands ofProbe(List<List<JoinArm>> alternatives, List<Column> input) {
        return of(alternatives, JoinArm::probeOperands, input, -1);
    }

    static Operands ofBuild(List<List<JoinArm>> alternatives, List<Column> input) {
        return of(alternatives, arm -> arm.mirrored().probeOperands(), input, -2);
    }

    /** The side's columns, and then the computed ones. */
    public List<Column> layout() {
        return Lists.concat(input, columns);
    }

    /** The column that holds an operand. A guard of TRUE stays as it is. */
    Expression columnFor(Expression operand) {
        return isComputed(operand) ? columns.get(values.indexOf(operand)) : operand;
    }

    /** The guards that select the rows in which something has failed, or nothing has. */
    List<Guard> failed(boolean wanted) {
        return canFail ? List.of(new Guard(columns.get(columns.size() - 1), wanted)) : List.of();
    }

    private static Operands of(
            List<List<JoinArm>> alternatives,
            Function<JoinArm, List<Expression>> operands,
            List<Column> input,
            int firstId) {
        List<Expression> values = new ArrayList<>(alternatives.stream()
                .flatMap(List::stream)
                .flatMap(arm -> operands.apply(arm).stream())
                .filter(Operands::isComputed)
                .distinct()
                .toList());
        boolean canFail = values.stream().anyMatch(Expressions::canFail);
        if (canFail) {
            values.add(Literal.FALSE);
        }
        List<Type> types = Lists.map(values, Expression::type);
        List<Column> columns = IntStream.range(0, values.size())
                .mapToObj(index -> new Column(firstId - 2 * index, "operand", types.get(index)))
                .toList();
        return new Operands(input, List.copyOf(values), columns, canFail);
    }

    private static boolean isComputed(Expression operand) {
        return !(operand instanceof Column) && !operand.equals(Literal.TRUE);
    }
}
