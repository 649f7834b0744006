package dev.tenon.function;

import dev.tenon.error.TenonException;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.Vectors;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user-defined scalar function, registered through the Java API. It is called once per row, except for rows with a
 * NULL argument, and again if a batch of long strings is retried. Its arguments and result are of the Java classes that
 * {@link dev.tenon.type.TypeKind} names.
 */
public final class UserFunction implements ScalarFunction {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final transient List<Type> parameters;
    private final Type resultType;
    private final transient Body body;

    @FunctionalInterface
    public interface Body {
        @Nullable
        Object apply(Object[] arguments, Environment environment);
    }

    public UserFunction(String name, List<Type> parameters, Type resultType, Body body) {
        this.name = name;
        this.parameters = parameters;
        this.resultType = resultType;
        this.body = body;
    }

    public List<Type> parameters() {
        return parameters;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Type resultType() {
        return resultType;
    }

    @Override
    public boolean isDeterministic() {
        return true;
    }

    @Override
    public boolean canFail() {
        return true;
    }

    @Override
    public boolean propagatesNull() {
        return true;
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        if (resultType.storage() == Storage.BYTES) {
            return arguments -> strings(arguments, environment);
        }
        return arguments -> {
            VectorBuilder results = VectorBuilder.of(resultType, arguments.count());
            for (int row = 0; row < arguments.count(); row++) {
                results.add(arguments.isNull(row) ? null : body.apply(valuesOf(arguments, row), environment));
            }
            return results.build();
        };
    }

    /** Builds the result in scratch memory, where the limit on a batch's bytes applies. */
    private Vector strings(Arguments arguments, Environment environment) {
        TextBuilder text = arguments.newText();
        boolean[] nulls = null;
        for (int row = 0; row < arguments.count(); row++) {
            Object result = arguments.isNull(row) ? null : body.apply(valuesOf(arguments, row), environment);
            if (result != null) {
                byte[] bytes = Values.toBytes(result);
                text.append(bytes, 0, bytes.length);
            } else {
                nulls = nulls == null ? arguments.scratch().booleans(arguments.count(), false) : nulls;
                nulls[row] = true;
            }
            text.endRow();
        }
        return text.build(nulls);
    }

    private Object[] valuesOf(Arguments arguments, int row) {
        Object[] values = new Object[parameters.size()];
        Arrays.setAll(values, index -> Vectors.get(parameters.get(index), arguments.vector(index), row));
        return values;
    }

    /** Refuses serialization: the workers of a cluster do not have the program's code. */
    private void writeObject(ObjectOutputStream out) {
        throw TenonException.unsupported("Running the registered function " + name + " on a cluster");
    }
}
