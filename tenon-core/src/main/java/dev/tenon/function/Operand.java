package dev.tenon.function;

import dev.tenon.function.text.ValueText;
import dev.tenon.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * What typing knows of an argument.
 *
 * @param constant its value if that is known and not NULL
 * @param isLiteral whether it was written with no type, so that it may take the type of what it meets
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

    /** As an error message shows it. */
    @Override
    public String toString() {
        return isTextLiteral() ? ValueText.quoted(String.valueOf(constant)) : type.toString();
    }
}
