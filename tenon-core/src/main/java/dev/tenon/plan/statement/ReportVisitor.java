package dev.tenon.plan.statement;

/** Handles every kind of SHOW and DESCRIBE. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface ReportVisitor<R> {
    R visitDescribe(BoundStatement.Describe describe);

    R visitShowSchemas(BoundStatement.ShowSchemas show);

    R visitShowTables(BoundStatement.ShowTables show);

    R visitShowCreate(BoundStatement.ShowCreate show);

    R visitShowLayout(BoundStatement.ShowLayout show);

    R visitShowVariables(BoundStatement.ShowVariables show);

    R visitShowFunctions(BoundStatement.ShowFunctions show);

    R visitShowRules(BoundStatement.ShowRules show);

    R visitShowStatistics(BoundStatement.ShowStatistics show);
}
