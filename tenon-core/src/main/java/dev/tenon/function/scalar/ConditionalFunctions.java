package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.Comparisons;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.PredicateKernel;
import dev.tenon.function.Signature;
import dev.tenon.function.ValueText;
import dev.tenon.function.VectorAssembler;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.cast.Coercions;
import dev.tenon.function.cast.ComparisonTypes;
import dev.tenon.type.Type;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The conditional functions, such as {@code coalesce} and {@code greatest}. Those without an overload here are
 * rewritten to other expressions when they are bound.
 */
public final class ConditionalFunctions {
    private ConditionalFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("coalesce(a, ...)", "The first argument that is not NULL. Later ones are not computed."),
                define("ifnull(a, b)", "`a`, or `b` if that is NULL.").alias("nvl"),
                define("if(condition, a, b)", "`a` if the condition is true, and otherwise `b`."),
                define("nvl2(a, b, c)", "`b` if `a` is not NULL, and otherwise `c`."),
                define("isnull(a)", "`a IS NULL`."),
                define("nullif(a, b)", "`a`, or NULL if it equals `b`.")
                        .handlingNulls()
                        .generic(ConditionalFunctions::nullIfSignature, ConditionalFunctions::nullIf),
                define("greatest(a, ...)", "The largest argument that is not NULL.")
                        .handlingNulls()
                        .generic(ConditionalFunctions::extremeSignature, site -> extreme(site, true)),
                define("least(a, ...)", "The smallest argument that is not NULL.")
                        .handlingNulls()
                        .generic(ConditionalFunctions::extremeSignature, site -> extreme(site, false)),
                define("typeof(a)", "The name of the argument's type."));
    }

    /**
     * The signature of {@code greatest} and {@code least}. The result has the operands' common type. Text is compared
     * exactly, and the chosen value must fit the result type.
     */
    private static @Nullable Signature extremeSignature(List<Operand> operands) {
        if (operands.isEmpty()) {
            return null;
        }
        Type typed = ComparisonTypes.ignoringText(operands);
        Type result = typed.equals(Type.UUID) ? Coercions.commonType(operands) : typed;
        boolean hasText = operands.stream().anyMatch(operand -> operand.type().equals(Type.VARCHAR));
        Type compared = hasText && !result.isFloatingPoint() && !typed.equals(Type.UUID)
                ? ComparisonTypes.of(operands)
                : result;
        return new Signature(Collections.nCopies(operands.size(), compared), result, !compared.equals(result));
    }

    private static Kernel extreme(CallSite site, boolean greatest) {
        Type compared = site.parameter(0);
        Kernel kernel = extreme(compared, greatest);
        if (compared.equals(site.result())) {
            return kernel;
        }
        PredicateKernel changed = Comparisons.notDistinct(compared, true);
        return arguments -> {
            Scratch scratch = arguments.scratch();
            Vector best = kernel.apply(arguments);
            Vector result = Casts.apply(best, compared, site.result(), true, site.environment(), scratch);
            Vector back = Casts.apply(result, site.result(), compared, false, site.environment(), scratch);
            int[] rows = scratch.ints(best.size());
            if (changed.select(Arguments.keepingNulls(best.size(), scratch, best, back), rows) > 0) {
                throw new TenonException(
                        ErrorCode.INVALID_CAST,
                        "The result of %s is %s, which is no %s; cast its arguments to a type that holds it"
                                .formatted(site.name(), ValueText.describe(compared, best, rows[0]), site.result()));
            }
            return result;
        };
    }

    private static @Nullable Signature nullIfSignature(List<Operand> operands) {
        if (operands.size() != 2) {
            return null;
        }
        Type type = operands.get(0).type();
        Type compared = ComparisonTypes.of(operands);
        return Signature.of(type, type, compared).failingIf(Casts.canFail(type, compared));
    }

    /**
     * The kernel casts the first argument for the comparison, so that the argument is evaluated once and keeps its
     * type.
     */
    private static Kernel nullIf(CallSite site) {
        PredicateKernel equal = Comparisons.equal(site.parameter(1), false);
        return arguments -> {
            int count = arguments.count();
            Scratch scratch = arguments.scratch();
            Vector value = arguments.vector(0);
            Vector compared = Casts.apply(value, site.result(), site.parameter(1), false, site.environment(), scratch);
            int[] rows = scratch.ints(count);
            int found = equal.select(arguments.with(0, compared), rows);
            if (found == 0) {
                return value;
            }
            boolean[] matches = scratch.booleans(count, false);
            for (int i = 0; i < found; i++) {
                matches[rows[i]] = !arguments.vector(1).isNull(rows[i]);
            }
            return value.withNulls(Nulls.either(value.nulls(), matches, count, scratch));
        };
    }

    private static Kernel extreme(Type type, boolean greatest) {
        PredicateKernel less = Comparisons.less(type, false);
        return arguments -> {
            int count = arguments.count();
            Scratch scratch = arguments.scratch();
            Vector best = arguments.vector(0);
            for (int index = 1; index < arguments.arity(); index++) {
                Vector candidate = arguments.vector(index);
                int[] rows = scratch.ints(count);
                int better = less.select(
                        Arguments.keepingNulls(
                                count, scratch, greatest ? best : candidate, greatest ? candidate : best),
                        rows);
                int replaced = adjustForNulls(best, candidate, rows, better, scratch);
                VectorAssembler merged = new VectorAssembler(type, count, scratch);
                merged.add(best, Rows.ascending(count));
                merged.add(candidate.gather(rows, replaced, scratch), rows);
                best = merged.build();
            }
            return best;
        };
    }

    /** Adjusts the rows in which the candidate wins: a value always beats NULL, and NULL never wins. */
    private static int adjustForNulls(Vector best, Vector candidate, int[] rows, int found, Scratch scratch) {
        if (best.nulls() == null && candidate.nulls() == null) {
            return found;
        }
        int count = best.size();
        boolean[] wins = scratch.booleans(count, false);
        for (int i = 0; i < found; i++) {
            wins[rows[i]] = true;
        }
        for (int row = 0; row < count; row++) {
            wins[row] = !candidate.isNull(row) && (wins[row] || best.isNull(row));
        }
        return Rows.keep(wins, true, Rows.ascending(count), count, rows);
    }
}
