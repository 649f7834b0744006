package dev.tenon.optimize.solve;

import static dev.tenon.expression.Expressions.functionOf;
import static dev.tenon.optimize.solve.Arithmetic.call;

import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Expression;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Or;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.datetime.DatePart;
import dev.tenon.function.datetime.Infinities;
import dev.tenon.function.scalar.BoundFunctions;
import dev.tenon.plan.Lists;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The greater operand of a comparison minus the lesser one, as a sum of numbers. Sums and differences that read both sides
 * of the join are taken apart, and any other expression is one term. A date counts in days, and a timestamp or an interval in
 * microseconds.
 */
final class LinearForm {
    private final Sides sides;
    private final ZoneId zone;
    private final List<Term> terms = new ArrayList<>();
    private boolean isNumeric = true;

    /** The dates among the terms, and the terms that are days added to one of them. */
    private final List<Expression> dates = new ArrayList<>();

    private final List<Term> shifts = new ArrayList<>();

    /** A difference of nanosecond timestamps is truncated, and so is up to a microsecond off the difference of their terms. */
    private int truncatedDifferences;

    /** A difference of instants counts calendar days, and so is off by as much as the clocks were changed in between. */
    private int zonedDifferences;

    private LinearForm(Sides sides, ZoneId zone) {
        this.sides = sides;
        this.zone = zone;
    }

    static LinearForm of(Expression lesser, Expression greater, Sides sides, ZoneId zone) {
        LinearForm form = new LinearForm(sides, zone);
        form.add(new Term(lesser, true, false));
        form.add(new Term(greater, false, true));
        form.allowForInfinity();
        return form;
    }

    /** A copy without the terms that read both sides, and with this one added. */
    LinearForm withOnlyMixed(Term term) {
        LinearForm form = new LinearForm(sides, zone);
        form.terms.addAll(separated());
        form.truncatedDifferences = truncatedDifferences;
        form.zonedDifferences = zonedDifferences;
        form.add(term);
        form.allowForInfinity();
        return form;
    }

    /** Whether the {@link #separated} terms are numbers, and the terms so few that the rounding errors of their sum are bounded. */
    boolean isSolvable() {
        return isNumeric && terms.size() <= BoundFunctions.MAX_TERMS;
    }

    /** The terms that read both sides. */
    List<Term> mixed() {
        return Lists.filter(terms, term -> sides.readsBoth(term.value()));
    }

    /** The terms that read one side or none. */
    List<Term> separated() {
        return Lists.filter(terms, term -> !sides.readsBoth(term.value()));
    }

    /** The most by which the sum of the terms can fall short of the difference of the operands, rounding apart. */
    long error() {
        return truncatedDifferences + (zonedDifferences == 0 ? 0 : zonedDifferences * zoneError());
    }

    /** Instants that are less than a day apart on the clock differ by exactly their microseconds. */
    private long zoneError() {
        ZoneRules rules = zone.getRules();
        IntSummaryStatistics offsets = rules.getTransitions().stream()
                .flatMap(change -> Stream.of(change.getOffsetBefore(), change.getOffsetAfter()))
                .mapToInt(ZoneOffset::getTotalSeconds)
                .summaryStatistics();
        // The clocks may change between the two instants, and also skip the time at which the whole days end.
        long error = offsets.getCount() == 0 ? 0 : 2 * TimeUnit.SECONDS.toMicros(offsets.getMax() - offsets.getMin());
        List<Term> constants = Lists.filter(terms, Term::isConstant);
        double distance = constants.stream()
                .mapToDouble(term -> Math.abs(Arithmetic.valueOf(term.value())))
                .sum();
        boolean isWithinDay = terms.size() - constants.size() == 2 && distance + 2.0 * error < Interval.MICROS_PER_DAY;
        return isWithinDay ? 0 : error;
    }

    private void add(Term term) {
        Expression value = term.value();
        if (value instanceof Cast cast && keepsValue(cast)) {
            add(term.with(cast.input()));
        } else if (!sides.readsBoth(value)) {
            addNumber(term);
        } else if (!addOperands(term)) {
            terms.add(term);
        }
    }

    /** A cast that would fail may go too, as the query then has no answer to preserve. */
    private static boolean keepsValue(Cast cast) {
        Type from = cast.input().type();
        Type to = cast.type();
        return (from.isNumeric() && to.equals(Type.DECFLOAT))
                || (from.equals(Type.FLOAT) && to.equals(Type.DOUBLE))
                || (ExactRange.isExact(from) && ExactRange.isExact(to) && to.scale() >= from.scale() && !cast.orNull());
    }

    /** Adds the operands of a sum or difference; false if the term is neither. */
    private boolean addOperands(Term term) {
        Expression value = term.value();
        List<Expression> operands = value.children();
        String function = functionOf(value);
        if (Arithmetic.isTimestampDifference(value)) {
            Type type = operands.get(0).type();
            truncatedDifferences += type.hasNanoseconds() ? 1 : 0;
            zonedDifferences += type.hasTimeZone() ? 1 : 0;
            addDifference(
                    term, call(BoundFunctions.MICROS, operands.get(0)), call(BoundFunctions.MICROS, operands.get(1)));
            return true;
        } else if (function.equals("date_diff")) {
            return operands.stream().noneMatch(sides::readsBoth) && addDateDiff(term);
        }
        // Adding an interval to a timestamp is not linear, since months differ in length and times wrap around.
        Type type = value.type();
        boolean adds = function.equals("+") || function.equals("date_add");
        boolean subtracts = function.equals("-") || function.equals("date_sub");
        if (!(adds || subtracts) || !(type.isNumeric() || type.equals(Type.DATE) || type.equals(Type.INTERVAL))) {
            return false;
        }
        for (int index = 0; index < operands.size(); index++) {
            int before = terms.size();
            add((subtracts && index == operands.size() - 1 ? term.negated() : term).with(operands.get(index)));
            if (type.equals(Type.DATE) && !operands.get(index).type().equals(Type.DATE)) {
                shifts.addAll(terms.subList(before, terms.size()));
            }
        }
        return true;
    }

    /**
     * Adding days leaves an infinite date as it is. That matters only if it is compared with another, so the days count as 0 where a date
     * of their own side is infinite. If both dates are on the other side, no term can tell.
     */
    private void allowForInfinity() {
        List<Expression> varying = Lists.filter(
                dates,
                date -> !(date instanceof Literal literal)
                        || (literal.value() != null
                                && Infinities.isInfiniteDate(Values.toLong(Type.DATE, literal.value()))));
        for (Term shift : varying.size() < 2 ? List.<Term>of() : shifts) {
            Expression days = shift.value();
            Optional<Expression> own = varying.stream()
                    .filter(date -> !sides.readsBoth(new Coalesce(List.of(date, days))))
                    .findFirst();
            isNumeric &= own.isPresent() && varying.size() == 2;
            own.ifPresent(date -> terms.set(
                    terms.indexOf(shift),
                    shift.with(new Case(
                            List.of(new Case.When(new Or(List.of(call("isfinite", date), new IsNull(days))), days)),
                            TypedExpressions.cast(new Literal(Type.INTEGER, 0L), days.type(), false)))));
        }
    }

    /** The boundaries between two times are those from 1970 to the one, minus those to the other. Weeks have none. */
    private boolean addDateDiff(Term term) {
        List<Expression> operands = term.value().children();
        DatePart unit = Arithmetic.unitOf(term.value());
        if (unit == null) {
            addDifference(term, operands.get(0), operands.get(1));
        } else if (unit == DatePart.MICROSECOND) {
            addDifference(
                    term, call(BoundFunctions.MICROS, operands.get(2)), call(BoundFunctions.MICROS, operands.get(1)));
        } else if (unit != DatePart.WEEK) {
            Type type = operands.get(1).type();
            Literal epoch = new Literal(type, Values.fromLong(type, 0));
            addDifference(
                    term,
                    call("date_diff", operands.get(0), epoch, operands.get(2)),
                    call("date_diff", operands.get(0), epoch, operands.get(1)));
        }
        return unit != DatePart.WEEK;
    }

    private void addDifference(Term term, Expression minuend, Expression subtrahend) {
        add(term.with(minuend));
        add(term.negated().with(subtrahend));
    }

    private void addNumber(Term term) {
        Expression value = term.value();
        Type type = value.type();
        if (type.equals(Type.DATE) || type.equals(Type.INTERVAL)) {
            if (type.equals(Type.DATE)) {
                dates.add(value);
            }
            String function = type.equals(Type.DATE) ? BoundFunctions.DAYS : BoundFunctions.MICROS;
            value = call(function, value);
        } else if (type.equals(Type.DECFLOAT) && value instanceof Literal literal && literal.value() != null) {
            String text = ValueText.format(type, literal.value(), ZoneOffset.UTC);
            value = new Literal(Type.DOUBLE, Casts.tryValue(text, Type.VARCHAR, Type.DOUBLE));
        }
        isNumeric &= value.type().isNumeric() && !value.equals(Literal.nullOf(value.type()));
        terms.add(term.with(value));
    }
}
