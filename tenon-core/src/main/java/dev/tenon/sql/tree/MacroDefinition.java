package dev.tenon.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters and the body of a macro. The body is a query if it is a table macro, and otherwise an expression. */
public record MacroDefinition(
        List<Parameter> parameters,
        @Nullable SqlExpression expression,
        @Nullable Query query) {
    /** A parameter with a default is optional. */
    public record Parameter(Name name, @Nullable SqlExpression defaultValue) {}
}
