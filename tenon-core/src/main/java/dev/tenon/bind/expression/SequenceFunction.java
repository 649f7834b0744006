package dev.tenon.bind.expression;

import dev.tenon.bind.context.SessionServices;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Sequence;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.function.Environment;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code nextval} or {@code currval} of one sequence. Its counter is in this process, so on a cluster its query runs on the driver. */
public final class SequenceFunction implements ScalarFunction {
    static final String NEXT = "nextval";
    static final String CURRENT = "currval";

    private static final long serialVersionUID = 1L;

    private final String name;
    private final transient Sequence sequence;
    private final transient SessionServices.Sequences counters;

    private SequenceFunction(String name, Sequence sequence, SessionServices.Sequences counters) {
        this.name = name;
        this.sequence = sequence;
        this.counters = counters;
    }

    public static Expression next(Sequence sequence, OuterScope outerScope) {
        return call(NEXT, sequence, outerScope);
    }

    static Expression call(String name, Sequence sequence, OuterScope outerScope) {
        SequenceFunction function = new SequenceFunction(
                name, sequence, outerScope.context().services().sequences());
        return VolatileFunction.identify(
                new Call(
                        function,
                        List.of(new Literal(Type.VARCHAR, sequence.name().toString()))),
                outerScope.columns());
    }

    /** The sequence that the one argument of a call names. */
    public static Sequence sequenceOf(SqlExpression.FunctionCall call, OuterScope outerScope) {
        Object text = call.arguments().size() == 1 && call.isPlain()
                ? ConstantBinder.evaluate(call.arguments().get(0), Type.VARCHAR, Clause.OPTION, outerScope)
                        .value()
                : null;
        List<Name> name = SqlParser.parseName(String.valueOf(text), call.position());
        if (text == null || name.isEmpty()) {
            throw BindErrors.invalid(
                    call.name().lowerCase() + " takes the name of a sequence, as a string", call.position());
        }
        return named(outerScope.qualify(name), outerScope);
    }

    public static Sequence named(QualifiedName name, OuterScope outerScope) {
        if (outerScope.context().catalog().find(name).orElse(null) instanceof Sequence sequence) {
            return sequence;
        }
        throw new TenonException(ErrorCode.UNKNOWN_OBJECT, "There is no sequence \"" + name + "\"");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Type resultType() {
        return Type.BIGINT;
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }

    @Override
    public boolean dependsOnRowOrder() {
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
        return arguments -> {
            long[] values = arguments.newLongs();
            if (name.equals(NEXT)) {
                counters.next(sequence, values, arguments.count());
            } else {
                Arrays.fill(values, counters.current(sequence));
            }
            return arguments.result(values);
        };
    }

    private void writeObject(ObjectOutputStream out) {
        throw TenonException.unsupported("Calling " + name + " on a cluster");
    }
}
