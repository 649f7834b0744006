package dev.tenon.function;

import dev.tenon.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * What overload resolution and coercion know about an argument.
 *
 * @param constant the value, if it is a non-NULL constant
 * @param isLiteral whether it is an untyped literal, which may be coerced to the other operand's type
 */
public record Operand(Type type, @Nullable Object constant, boolean isLiteral) {
    public static Operand of(Type type) {
        return new Operand(type, null, false);
    }

    public boolean isTextLiteral() {
        return isLiteral && constant instanceof String;
    }

    public boolean isIntegerLiteral() {
        return isLiteral && constant instanceof Long;
    }

    /** The operand as an error message shows it. */
    @Override
    public String toString() {
        return isTextLiteral() ? ValueText.quoted(String.valueOf(constant)) : type.toString();
    }
}
