package dev.tenon.bind.context;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Literal;
import dev.tenon.sql.ParameterText;
import java.util.List;

/** The value of a {@code ?} parameter. */
public sealed interface ParameterValue {
    /** The value as SQL text that can replace the {@code ?}. */
    ParameterText sql();

    record One(Literal value) implements ParameterValue {
        @Override
        public ParameterText sql() {
            return new ParameterText(List.of(ExpressionPrinter.constant(value)), false);
        }
    }

    /** A collection, which expands to several values of an IN list or to several paths. */
    record Many(List<Literal> values) implements ParameterValue {
        @Override
        public ParameterText sql() {
            return new ParameterText(
                    values.stream().map(ExpressionPrinter::constant).toList(), true);
        }
    }

    /** A table, as in {@code INSERT INTO t SELECT * FROM ?}. Only the engine's own bulk loads pass one. */
    record Rows(TableSource source) implements ParameterValue {
        @Override
        public ParameterText sql() {
            throw new IllegalStateException("A table parameter has no SQL text");
        }
    }
}
