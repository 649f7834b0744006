package dev.tenon.bind.query;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Literal;
import dev.tenon.sql.ParameterText;
import java.util.List;

/** What a {@code ?} stands for. */
public sealed interface ParameterValue {
    record One(Literal value) implements ParameterValue {}

    /** Takes the place of several candidates of IN, or of several paths. */
    record Many(List<Literal> values) implements ParameterValue {}

    /** Takes the place of a table. */
    record Rows(TableSource source) implements ParameterValue {}

    /** What can be written in place of the {@code ?}. */
    default ParameterText sql() {
        List<Literal> values = this instanceof Many many ? many.values() : List.of(((One) this).value());
        return new ParameterText(
                values.stream().map(ExpressionPrinter::constant).toList(), this instanceof Many);
    }
}
