package dev.tenon.bind;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.TableSource;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Literal;
import java.util.List;

/** What a {@code ?} stands for. */
public sealed interface ParameterValue {
    record One(Literal value) implements ParameterValue {}

    /** Takes the place of several candidates of IN, or of several paths. */
    record Many(List<Literal> values) implements ParameterValue {}

    /** Takes the place of a table. */
    record Rows(TableSource source) implements ParameterValue {}

    /** What can be written in place of the {@code ?}. */
    default String sql() {
        if (this instanceof Many many) {
            return many.values().isEmpty()
                    ? "SELECT NULL WHERE false"
                    : many.values().stream().map(ExpressionPrinter::constant).collect(joining(", "));
        }
        return ExpressionPrinter.constant(((One) this).value());
    }
}
