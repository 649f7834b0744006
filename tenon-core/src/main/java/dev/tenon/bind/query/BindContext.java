package dev.tenon.bind.query;

import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.View;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Literal;
import dev.tenon.function.Environment;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.memory.StackBudget;
import dev.tenon.plan.SourceMap;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What is the same everywhere in one statement, except that a view may see less of the catalog and the files.
 *
 * @param seenByView what the query of a CREATE VIEW has named
 * @param tableNames the names, in lower case, that could be paths but have meant a table in some run of the statement
 */
public record BindContext(
        SessionCatalog catalog,
        FileAccess files,
        Environment environment,
        ColumnFactory columns,
        FunctionRegistry functions,
        StackBudget stack,
        List<ParameterValue> parameters,
        SharedPlans sharedPlans,
        HintBinder hints,
        Set<Table> tablesRead,
        Set<View.SeenTable> seenByView,
        Set<String> tableNames,
        Set<String> warnings,
        ComparisonLog comparisons,
        SourceMap sourceMap) {

    /**
     * A stored view means the same to all sessions, so it sees no temporary table. In a temporary view, its own name means
     * what the view hides. The limit on its files holds for the views that it reads too.
     */
    BindContext inView(View view) {
        List<String> allowed = view.allowedFolders();
        return new BindContext(
                view.temporary() ? catalog.revealing(view.name()) : view.isDraft() ? catalog : catalog.shared(),
                allowed == null ? files : files.within(allowed),
                environment,
                columns,
                functions,
                stack,
                parameters,
                sharedPlans,
                hints,
                tablesRead,
                seenByView,
                tableNames,
                warnings,
                comparisons,
                sourceMap);
    }

    ParameterValue valueOf(SqlExpression.Parameter parameter) {
        if (parameter.index() >= parameters.size()) {
            throw BindErrors.invalid("Parameter " + (parameter.index() + 1) + " has no value", parameter.position());
        }
        return parameters.get(parameter.index());
    }

    /** The values of a term that is a parameter, and has been given a collection. */
    Optional<List<Literal>> collectionOf(SqlExpression term) {
        return term instanceof SqlExpression.Parameter parameter
                        && valueOf(parameter) instanceof ParameterValue.Many many
                ? Optional.of(many.values())
                : Optional.empty();
    }
}
