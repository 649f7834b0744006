package dev.tenon.plan.statement;

/** Handles every kind of change to one table. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface TableChangeVisitor<R> {
    R visitInsert(BoundStatement.Insert insert);

    R visitUpdate(BoundStatement.Update update);

    R visitDelete(BoundStatement.Delete delete);

    R visitTruncate(BoundStatement.Truncate truncate);

    R visitRedefine(BoundStatement.Redefine redefine);
}
