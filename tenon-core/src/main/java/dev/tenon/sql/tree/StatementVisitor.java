package dev.tenon.sql.tree;

/** Handles every kind of {@link Statement}. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface StatementVisitor<R> {
    R visitSelect(Statement.Select select);

    R visitExplain(Statement.Explain explain);

    R visitTune(Statement.Tune tune);

    R visitShowProfile(Statement.ShowProfile show);

    R visitDescribe(Statement.Describe describe);

    R visitShowSchemas(Statement.ShowSchemas show);

    R visitShowTables(Statement.ShowTables show);

    R visitShowCreate(Statement.ShowCreate show);

    R visitShowLayout(Statement.ShowLayout show);

    R visitShowVariables(Statement.ShowVariables show);

    R visitShowFunctions(Statement.ShowFunctions show);

    R visitShowRules(Statement.ShowRules show);

    R visitShowStatistics(Statement.ShowStatistics show);

    R visitCreateTable(Statement.CreateTable create);

    R visitCreateTableLike(Statement.CreateTableLike create);

    R visitCreateView(Statement.CreateView create);

    R visitCreateMacro(Statement.CreateMacro create);

    R visitCreateSequence(Statement.CreateSequence create);

    R visitCreateSchema(Statement.CreateSchema create);

    R visitAlter(Statement.Alter alter);

    R visitDropRelation(Statement.DropRelation drop);

    R visitDropSchema(Statement.DropSchema drop);

    R visitInsert(Statement.Insert insert);

    R visitUpdate(Statement.Update update);

    R visitDelete(Statement.Delete delete);

    R visitTruncate(Statement.Truncate truncate);

    R visitCopy(Statement.Copy copy);

    R visitCopyFrom(Statement.CopyFrom copy);

    R visitAnalyze(Statement.Analyze analyze);

    R visitUse(Statement.Use use);

    R visitAttach(Statement.Attach attach);

    R visitDetach(Statement.Detach detach);

    R visitSetVariable(Statement.SetVariable set);

    R visitResetVariable(Statement.ResetVariable reset);

    R visitTransaction(Statement.Transaction command);
}
