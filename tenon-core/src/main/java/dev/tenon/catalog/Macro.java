package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/**
 * A macro: SQL text with parameters, which is bound again at each call.
 *
 * @param name its {@link #key}
 * @param sql its definition, from the parameters on
 */
public record Macro(QualifiedName name, String sql, boolean temporary) implements Relation {
    private static final String SUFFIX = "()";

    /** The name under which the catalog holds a macro, so that a table may be called alike. */
    public static QualifiedName key(QualifiedName called) {
        return new QualifiedName(called.schema(), called.name() + SUFFIX);
    }

    @Override
    public List<Field> fields() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitMacro(this);
    }
}
