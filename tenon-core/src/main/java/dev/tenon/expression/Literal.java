package dev.tenon.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constant. Its value is of the Java class that {@link TypeKind} names, or null for NULL.
 *
 * @param exactForms usually empty. If {@code value} was rounded to fit {@code type}, these are the unrounded value in
 *     wider types, from which casts and comparisons start. A time parameter has its nanosecond form and, for a JDBC
 *     timestamp, its instant too. A number with too many digits has its DECFLOAT form.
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

    /** Marks this number as a rounding of {@code exact}, which comparisons then use instead. */
    public Literal roundedFrom(BigDecimal exact) {
        Object decFloat = Casts.tryValue(exact.toString(), Type.VARCHAR, Type.DECFLOAT);
        return decFloat == null ? this : new Literal(type, value, List.of(new Literal(Type.DECFLOAT, decFloat)));
    }

    boolean isRoundedNumber() {
        return type.isNumeric() && !exactForms.isEmpty();
    }

    /** The exact number that was passed to {@link #roundedFrom}. */
    BigDecimal unrounded() {
        Object decFloat = requireNonNull(exactForms.get(0).value());
        return new BigDecimal(ValueText.format(Type.DECFLOAT, decFloat, ZoneOffset.UTC));
    }

    /**
     * The form to cast to {@code target}, so that the result keeps as many digits, or the instant, as that type can
     * hold.
     */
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
