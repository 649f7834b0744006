package dev.tenon.bind.context;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.View;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Literal;
import dev.tenon.function.Environment;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.memory.StackBudget;
import dev.tenon.sql.tree.SqlExpression;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The inputs of binding one statement. They are the same throughout it, except that a view may see less of the catalog
 * and the files.
 *
 * @param openFiles the tables that have been opened through {@code files}, by their paths
 */
public record BindContext(
        SessionCatalog catalog,
        FileAccess files,
        Map<String, TableSource> openFiles,
        Environment environment,
        ColumnFactory columns,
        FunctionRegistry functions,
        SessionServices services,
        StackBudget stack,
        List<ParameterValue> parameters,
        Analysis analysis) {

    /**
     * The context for the query of a view. A stored view means the same to all sessions, so it sees no temporary table.
     * In a temporary view, its own name refers to the relation that it shadows. A view's allowed folders also apply to
     * the views that it reads.
     */
    public BindContext inView(View view) {
        List<String> allowed = view.allowedFolders();
        return new BindContext(
                view.temporary() ? catalog.revealing(view.name()) : view.isDraft() ? catalog : catalog.shared(),
                allowed == null ? files : files.within(allowed),
                allowed == null ? openFiles : new HashMap<>(),
                environment,
                columns,
                functions,
                services,
                stack,
                parameters,
                analysis);
    }

    /** A file, folder or glob as a table. It is listed once, however often the statement names it. */
    public TableSource openFile(String path) {
        return openFiles.computeIfAbsent(path, unopened -> files.get().open(path, environment));
    }

    public ParameterValue valueOf(SqlExpression.Parameter parameter) {
        if (parameter.index() >= parameters.size()) {
            throw BindErrors.invalid("Parameter " + (parameter.index() + 1) + " has no value", parameter.position());
        }
        return parameters.get(parameter.index());
    }

    /** The elements, if the expression is a parameter whose value is a collection. */
    public Optional<List<Literal>> collectionOf(SqlExpression expression) {
        return expression instanceof SqlExpression.Parameter parameter
                        && valueOf(parameter) instanceof ParameterValue.Many many
                ? Optional.of(many.values())
                : Optional.empty();
    }
}
