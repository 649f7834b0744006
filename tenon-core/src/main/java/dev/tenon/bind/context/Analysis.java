package dev.tenon.bind.context;

import dev.tenon.bind.scope.CteDefinitions;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.View;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.SourceMap;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What the binder collects while it binds one statement. All components are mutable, and shared by its subqueries and views.
 *
 * @param ctes the uncorrelated CTEs, which are defined at the root of the plan
 * @param tablesRead the stored tables that the statement scans
 * @param viewDependencies the tables and views that the query of a CREATE VIEW names
 * @param tableNames lower-case names that could be file paths, but resolved to a table in some run of this prepared statement
 * @param warnings the warnings from detecting the format of files
 */
public record Analysis(
        CteDefinitions ctes,
        HintBinder hints,
        Set<Table> tablesRead,
        Set<View.ReferencedTable> viewDependencies,
        Set<String> tableNames,
        Set<String> warnings,
        ComparisonLog comparisons,
        SourceMap sourceMap) {
    public static Analysis start(HintLog hints, Set<String> tableNames, Set<String> warnings, SourceMap sourceMap) {
        CteDefinitions ctes = new CteDefinitions();
        return new Analysis(
                ctes,
                new HintBinder(hints, ctes),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                tableNames,
                warnings,
                new ComparisonLog(),
                sourceMap);
    }
}
