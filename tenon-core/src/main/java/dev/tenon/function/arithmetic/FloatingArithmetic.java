package dev.tenon.function.arithmetic;

import dev.tenon.function.Arguments;
import dev.tenon.function.Kernel;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.Vector;

/**
 * The kernel of IEEE 754 arithmetic. A FLOAT is computed as a double and then rounded, which gives the same result for
 * these operators.
 */
public record FloatingArithmetic(ArithmeticOperator operation, Type type) implements Kernel {
    @Override
    public Vector apply(Arguments arguments) {
        double[] left = arguments.doubles(0);
        double[] right = arguments.doubles(1);
        double[] results = arguments.newDoubles();
        int count = arguments.count();
        if (operation == ArithmeticOperator.QUOTIENT) {
            refuseZeros(arguments, right);
        }
        switch (operation) {
            case ADD -> add(left, right, count, results);
            case SUBTRACT -> subtract(left, right, count, results);
            case MULTIPLY -> multiply(left, right, count, results);
            case DIVIDE, QUOTIENT -> divide(left, right, count, results);
            case REMAINDER -> remainders(left, right, count, results);
        }
        return arguments.result(roundTo(type, results, count));
    }

    public static Vector negate(Arguments arguments) {
        double[] values = arguments.doubles(0);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = -values[row];
        }
        return arguments.result(results);
    }

    /** Rounds the values, in place, to what the type can hold. */
    public static double[] roundTo(Type type, double[] values, int count) {
        if (type.kind() == TypeKind.FLOAT) {
            for (int row = 0; row < count; row++) {
                values[row] = (float) values[row];
            }
        }
        return values;
    }

    private static void refuseZeros(Arguments arguments, double[] divisors) {
        for (int row = 0; row < arguments.count(); row++) {
            if (divisors[row] == 0 && !arguments.isNull(row)) {
                throw ArithmeticOperator.divisionByZero();
            }
        }
    }

    private static void add(double[] left, double[] right, int count, double[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = left[row] + right[row];
        }
    }

    private static void subtract(double[] left, double[] right, int count, double[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = left[row] - right[row];
        }
    }

    private static void multiply(double[] left, double[] right, int count, double[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = left[row] * right[row];
        }
    }

    private static void divide(double[] left, double[] right, int count, double[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = left[row] / right[row];
        }
    }

    private static void remainders(double[] left, double[] right, int count, double[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = left[row] % right[row];
        }
    }
}
