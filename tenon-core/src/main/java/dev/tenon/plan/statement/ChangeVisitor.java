package dev.tenon.plan.statement;

/** Handles every kind of change to the catalog. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface ChangeVisitor<R> {
    R visitCreateTable(BoundStatement.CreateTable create);

    R visitDefine(BoundStatement.Define create);

    R visitCreateSchema(BoundStatement.CreateSchema create);

    R visitDropRelation(BoundStatement.DropRelation drop);

    R visitDropSchema(BoundStatement.DropSchema drop);

    R visitAnalyze(BoundStatement.Analyze analyze);

    R visitTableChange(BoundStatement.TableChange change);
}
