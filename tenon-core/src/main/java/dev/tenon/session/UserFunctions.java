package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.function.UserFunction;
import dev.tenon.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Wraps a Java lambda as a SQL function, with the conversions of its arguments and result. */
final class UserFunctions {
    private UserFunctions() {}

    static UserFunction of(
            String name,
            List<Class<?>> parameters,
            Class<?> result,
            Function<List<Object>, ? extends @Nullable Object> code) {
        String lowered = name.toLowerCase(Locale.ROOT);
        if (!lowered.matches("\\p{L}[\\p{L}\\d_]*")) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"" + name + "\" is no name for a function: it takes letters, digits and _");
        } else if (FunctionRegistry.BUILT_IN.entries().stream()
                .anyMatch(entry -> entry.names().contains(lowered))) {
            throw new TenonException(
                    ErrorCode.ALREADY_EXISTS, "Tenon has a function " + lowered + " of its own; choose another name");
        }
        List<Class<?>> classes =
                parameters.stream().<Class<?>>map(JavaConversions::boxed).toList();
        List<Type> types = parameters.stream()
                .map(JavaConversions::declaredBy)
                .map(type -> type.equals(Type.DATE) ? type : type.withNanoseconds())
                .toList();
        Type resultType = JavaConversions.declaredBy(result);
        return new UserFunction(lowered, types, resultType, (arguments, environment) -> {
            JavaConversions conversions = new JavaConversions(environment);
            Arrays.setAll(
                    arguments, index -> conversions.convert(types.get(index), arguments[index], classes.get(index)));
            return Parameters.as(resultType, call(lowered, code, Arrays.asList(arguments)), environment);
        });
    }

    private static @Nullable Object call(
            String name, Function<List<Object>, ? extends @Nullable Object> code, List<Object> arguments) {
        try {
            return code.apply(arguments);
        } catch (RuntimeException failure) {
            throw new TenonException(
                    ErrorCode.PROGRAM_FUNCTION,
                    "The function " + name + " failed on " + arguments + ": " + failure,
                    failure);
        }
    }
}
