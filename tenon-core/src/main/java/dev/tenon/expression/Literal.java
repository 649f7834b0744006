package dev.tenon.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.cast.Casts;
import dev.tenon.function.text.ValueText;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constant, as the Java object that {@link TypeKind} names.
 *
 * @param exactForms for a time that a program gives as a parameter: the same with its nanoseconds and, if it is one too, as an instant.
 *     For a number of too many digits: the same as a DECFLOAT.
 */
public record Literal(Type type, @Nullable Object value, List<Literal> exactForms) implements Expression {
    public static final Literal TRUE = new Literal(Type.BOOLEAN, true);
    public static final Literal FALSE = new Literal(Type.BOOLEAN, false);

    public Literal(Type type, @Nullable Object value) {
        this(type, value, List.of());
    }

    public static Literal nullOf(Type type) {
        return new Literal(type, null);
    }

    /** This number, which is the given one rounded. A comparison takes the given one. */
    public Literal roundedFrom(BigDecimal exact) {
        Object decFloat = Casts.tryValue(exact.toString(), Type.VARCHAR, Type.DECFLOAT);
        return decFloat == null ? this : new Literal(type, value, List.of(new Literal(Type.DECFLOAT, decFloat)));
    }

    boolean isRoundedNumber() {
        return type.isNumeric() && !exactForms.isEmpty();
    }

    /** What was given to {@link #roundedFrom}. */
    BigDecimal unrounded() {
        Object decFloat = requireNonNull(exactForms.get(0).value());
        return new BigDecimal(ValueText.format(Type.DECFLOAT, decFloat, ZoneOffset.UTC));
    }

    /** The form from which a cast to the type starts, so that it gets the digits or the instant that it can hold. */
    Literal formFor(Type target) {
        if (isRoundedNumber()) {
            return target.equals(Type.DECFLOAT) ? exactForms.get(0) : this;
        }
        if (exactForms.isEmpty() || target.equals(type) || !(target.hasNanoseconds() || target.hasTimeZone())) {
            return this;
        }
        return exactForms.stream()
                .filter(form -> form.type.hasTimeZone() == target.hasTimeZone())
                .findFirst()
                .orElse(exactForms.get(0));
    }

    @Override
    public List<Expression> children() {
        return List.of();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitLiteral(this);
    }
}
