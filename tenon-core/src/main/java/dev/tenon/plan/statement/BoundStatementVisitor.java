package dev.tenon.plan.statement;

/** Handles every kind of {@link BoundStatement}. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface BoundStatementVisitor<R> {
    R visitQuery(BoundStatement.Query query);

    R visitExplain(BoundStatement.Explain explain);

    R visitTune(BoundStatement.Tune tune);

    R visitShowProfile(BoundStatement.ShowProfile show);

    R visitReport(BoundStatement.Report report);

    R visitChange(BoundStatement.Change change);

    R visitCopy(BoundStatement.Copy copy);

    R visitUse(BoundStatement.Use use);

    R visitAttach(BoundStatement.Attach attach);

    R visitDetach(BoundStatement.Detach detach);

    R visitSetVariable(BoundStatement.SetVariable set);

    R visitResetVariable(BoundStatement.ResetVariable reset);

    R visitSkip(BoundStatement.Skip skip);
}
