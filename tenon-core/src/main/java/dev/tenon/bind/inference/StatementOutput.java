package dev.tenon.bind.inference;

import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.BoundStatementVisitor;
import dev.tenon.plan.statement.ChangeVisitor;
import dev.tenon.plan.statement.TableChangeVisitor;
import java.util.Optional;

/**
 * The plan that a statement runs, and where its rows go.
 *
 * @param sortsByPartition whether this is a partitioned COPY, which sorts only to bring the rows of a partition together
 */
record StatementOutput(LogicalPlan plan, Destination destination, boolean sortsByPartition) {
    enum Destination {
        /** The rows are returned to the client. */
        RESULT,
        /** A new table or file, whose columns take the types of the plan. */
        NEW_COLUMNS,
        /** A table whose column types the user has declared. */
        EXISTING_COLUMNS
    }

    /** Empty for a statement that neither returns nor stores the rows of a query. */
    static Optional<StatementOutput> of(BoundStatement statement) {
        return statement.accept(new Finder());
    }

    private static final class Finder
            implements BoundStatementVisitor<Optional<StatementOutput>>,
                    ChangeVisitor<Optional<StatementOutput>>,
                    TableChangeVisitor<Optional<StatementOutput>> {
        private static Optional<StatementOutput> output(LogicalPlan plan, Destination destination) {
            return Optional.of(new StatementOutput(plan, destination, false));
        }

        @Override
        public Optional<StatementOutput> visitQuery(BoundStatement.Query query) {
            return output(query.plan(), Destination.RESULT);
        }

        @Override
        public Optional<StatementOutput> visitCopy(BoundStatement.Copy copy) {
            return Optional.of(new StatementOutput(
                    copy.query().plan(), Destination.NEW_COLUMNS, copy.options().containsKey("partition_by")));
        }

        @Override
        public Optional<StatementOutput> visitCreateTable(BoundStatement.CreateTable create) {
            return Optional.ofNullable(create.rows()).flatMap(rows -> output(rows, Destination.NEW_COLUMNS));
        }

        @Override
        public Optional<StatementOutput> visitInsert(BoundStatement.Insert insert) {
            return output(insert.rows(), Destination.EXISTING_COLUMNS);
        }

        @Override
        public Optional<StatementOutput> visitUpdate(BoundStatement.Update update) {
            return output(update.changes(), Destination.EXISTING_COLUMNS);
        }

        @Override
        public Optional<StatementOutput> visitDelete(BoundStatement.Delete delete) {
            return output(delete.addresses(), Destination.EXISTING_COLUMNS);
        }

        @Override
        public Optional<StatementOutput> visitChange(BoundStatement.Change change) {
            return change.accept((ChangeVisitor<Optional<StatementOutput>>) this);
        }

        @Override
        public Optional<StatementOutput> visitTableChange(BoundStatement.TableChange change) {
            return change.accept((TableChangeVisitor<Optional<StatementOutput>>) this);
        }

        @Override
        public Optional<StatementOutput> visitExplain(BoundStatement.Explain explain) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitTune(BoundStatement.Tune tune) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitShowProfile(BoundStatement.ShowProfile show) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitReport(BoundStatement.Report report) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitUse(BoundStatement.Use use) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitAttach(BoundStatement.Attach attach) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitDetach(BoundStatement.Detach detach) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitSetVariable(BoundStatement.SetVariable set) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitResetVariable(BoundStatement.ResetVariable reset) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitSkip(BoundStatement.Skip skip) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitDefine(BoundStatement.Define create) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitCreateSchema(BoundStatement.CreateSchema create) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitDropRelation(BoundStatement.DropRelation drop) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitDropSchema(BoundStatement.DropSchema drop) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitAnalyze(BoundStatement.Analyze analyze) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitTruncate(BoundStatement.Truncate truncate) {
            return Optional.empty();
        }

        @Override
        public Optional<StatementOutput> visitRedefine(BoundStatement.Redefine redefine) {
            return Optional.empty();
        }
    }
}
