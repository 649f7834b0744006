package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;
import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.InList;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.Or;
import dev.tenon.expression.Parameter;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Lists;
import dev.tenon.type.Storage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** Estimates the selectivity of conditions from distinct counts and ranges. Columns are assumed to be independent. */
final class Selectivity {
    /** The default selectivity, as of a pattern or of a bound on a sum. */
    private static final double UNKNOWN = 0.25;

    private Selectivity() {}

    static double of(List<Expression> conditions, Estimate input) {
        Map<Column, Bounds> spans = new LinkedHashMap<>();
        List<Comparison> inequalities = new ArrayList<>();
        double share = 1;
        for (Expression condition : conditions) {
            Optional<Column> bounded = boundedColumn(condition, input);
            if (bounded.isPresent()) {
                Column column = bounded.get();
                spans.put(
                        column,
                        spans.getOrDefault(column, Bounds.of(input.of(column))).narrowed((Comparison) condition));
            } else if (condition instanceof Comparison comparison
                    && comparison.operator().isInequality()
                    && !(comparison.right() instanceof Literal)) {
                share *= ofInequality(comparison, inequalities, input);
            } else {
                share *= of(condition, input);
            }
        }
        for (Map.Entry<Column, Bounds> entry : spans.entrySet()) {
            share *= entry.getValue().shareOf(input.of(entry.getKey()));
        }
        return share;
    }

    /**
     * The estimate of a column after the conditions. Those that read only this column narrow it, and keep at least
     * {@code leastShare} of the rows; the others remove random rows.
     */
    static ColumnEstimate restrict(Column column, List<Expression> conditions, Estimate input, double leastShare) {
        ColumnEstimate before = input.of(column);
        List<Expression> own =
                Lists.filter(conditions, condition -> columnsOf(condition).equals(Set.of(column)));
        double rowShare = Math.max(leastShare, of(own, input));
        boolean dropsNulls = own.stream().anyMatch(condition -> Conditions.rejectsNulls(condition, List.of(column)));
        double valueShare =
                dropsNulls && before.nullShare() < 1 ? Math.min(1, rowShare / (1 - before.nullShare())) : rowShare;
        Bounds span = Bounds.of(before);
        for (Expression condition : own) {
            span = boundedColumn(condition, input).isPresent() ? span.narrowed((Comparison) condition) : span;
        }
        ColumnEstimate after = own.isEmpty()
                ? before
                : new ColumnEstimate(
                        Math.max(1, before.distinct() * valueShare),
                        Math.max(1, before.domain() * valueShare),
                        dropsNulls ? 0 : before.nullShare(),
                        span.low(),
                        span.high(),
                        before.origins(),
                        List.of(),
                        before.samples());
        return after.afterRandomFilter(input.rows() * rowShare, rowShare > 0 ? leastShare / rowShare : 1);
    }

    /** Adds an inequality between columns to the {@code unpaired} ones, unless it makes a band with one of them. */
    private static double ofInequality(Comparison bound, List<Comparison> unpaired, Estimate input) {
        for (Comparison other : unpaired) {
            OptionalDouble band = RangeShare.ofBand(other, bound, input);
            if (band.isPresent()) {
                unpaired.remove(other);
                return band.getAsDouble() / UNKNOWN;
            }
        }
        unpaired.add(bound);
        return UNKNOWN;
    }

    private static double of(Expression condition, Estimate input) {
        if (condition instanceof Or) {
            double missed = 1;
            for (Expression arm : condition.children()) {
                missed *= 1 - of(conjuncts(arm), input);
            }
            return 1 - missed;
        } else if (condition instanceof Not not) {
            return 1 - of(conjuncts(not.input()), input);
        } else if (condition instanceof IsNull test) {
            return input.of(test.input()).nullShare();
        } else if (condition instanceof InList list) {
            return Math.min(
                    1,
                    list.constants().size()
                            * equalShare(list.input(), list.constants().get(0), input));
        } else if (condition instanceof Comparison comparison) {
            return switch (comparison.operator()) {
                case EQUAL, NOT_DISTINCT -> equalShare(comparison.left(), comparison.right(), input);
                case NOT_EQUAL, DISTINCT ->
                    Math.max(UNKNOWN, 1 - equalShare(comparison.left(), comparison.right(), input));
                default -> UNKNOWN;
            };
        }
        return condition instanceof Column ? 0.5 : UNKNOWN;
    }

    private static double equalShare(Expression left, Expression right, Estimate input) {
        ColumnEstimate one = input.of(left);
        ColumnEstimate other = input.of(right);
        double share = (1 - one.nullShare()) * (1 - other.nullShare()) / Math.max(one.distinct(), other.distinct());
        if (right instanceof Parameter) {
            // The plan must serve the most common value too.
            return one.frequent().stream()
                    .mapToDouble(ColumnStatistics.Frequent::share)
                    .reduce(share, Math::max);
        }
        // A function such as year() has far fewer values than its argument.
        return left instanceof Call && right instanceof Literal ? Math.max(share, UNKNOWN * UNKNOWN) : share;
    }

    /** The column that the condition bounds by a constant, if its range is known. */
    private static Optional<Column> boundedColumn(Expression condition, Estimate input) {
        if (condition instanceof Comparison comparison
                && comparison.operator().isInequality()
                && comparison.left() instanceof Column column
                && comparison.right() instanceof Literal literal) {
            ColumnEstimate values = input.of(column);
            double sum = values.min() + values.max() + ColumnEstimate.position(literal.type(), literal.value());
            return Double.isFinite(sum) ? Optional.of(column) : Optional.empty();
        }
        return Optional.empty();
    }

    private record Bounds(double low, double high) {
        static Bounds of(ColumnEstimate values) {
            return new Bounds(values.min(), values.max());
        }

        Bounds narrowed(Comparison bound) {
            Literal literal = (Literal) bound.right();
            double position = ColumnEstimate.position(literal.type(), literal.value());
            double step = literal.type().storage() == Storage.LONG ? 1 : 0;
            return switch (bound.operator()) {
                case LESS -> new Bounds(low, Math.min(high, position - step));
                case LESS_OR_EQUAL -> new Bounds(low, Math.min(high, position));
                case GREATER -> new Bounds(Math.max(low, position + step), high);
                default -> new Bounds(Math.max(low, position), high);
            };
        }

        double shareOf(ColumnEstimate values) {
            if (low > high) {
                return 0;
            }
            double whole = values.max() - values.min();
            double share = whole > 0 ? (high - low) / whole : 1;
            return (1 - values.nullShare()) * (share + (1 - share) / values.distinct());
        }
    }
}
