package dev.tenon.sql;

import dev.tenon.sql.generated.TenonSqlBaseVisitor;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.RuleNode;
import org.jspecify.annotations.Nullable;

/**
 * Base of the visitors that turn a parse tree into syntax nodes. ANTLR's default for an alternative without a visit method is
 * to return the result of its last child, which would silently misread new syntax. Here it is an error.
 */
abstract class AstBuilder<T extends @Nullable Object> extends TenonSqlBaseVisitor<T> {
    @Override
    public final T visitChildren(RuleNode node) {
        throw unhandled(node);
    }

    /** The error for syntax that the grammar accepts and no builder handles, which is a bug in Tenon. */
    static IllegalStateException unhandled(ParseTree node) {
        return new IllegalStateException(
                "No AST builder handles this form of " + node.getClass().getSimpleName());
    }
}
