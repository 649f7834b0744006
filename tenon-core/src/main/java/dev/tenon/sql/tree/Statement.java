package dev.tenon.sql.tree;

import dev.tenon.type.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed statement. A {@code name} of type list is a table name, preceded by its schema if one was written. */
public sealed interface Statement {
    boolean returnsRows();

    <R> R accept(StatementVisitor<R> visitor);

    /** A statement that returns rows. */
    sealed interface Retrieval extends Statement {
        @Override
        default boolean returnsRows() {
            return true;
        }
    }

    /** A statement that returns only a count of rows. */
    sealed interface Command extends Statement {
        @Override
        default boolean returnsRows() {
            return false;
        }
    }

    record Select(Query query) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitSelect(this);
        }
    }

    record Explain(Query query, boolean analyze, boolean json) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitExplain(this);
        }
    }

    /** ADVISE or COMPARE JOINS. {@code sql} is the text of {@code query}. */
    record Tune(Tuning mode, Query query, String sql) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitTune(this);
        }
    }

    record ShowProfile(boolean json) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowProfile(this);
        }
    }

    /** CREATE TABLE with column definitions, a query, or both. */
    record CreateTable(
            Creation creation,
            List<ColumnDefinition> columns,
            TableClauses clauses,
            @Nullable Query query) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCreateTable(this);
        }
    }

    record CreateTableLike(Creation creation, List<Name> source) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCreateTableLike(this);
        }
    }

    /** ALTER TABLE, CREATE INDEX or DROP INDEX. {@code name} is empty for a DROP INDEX without ON. */
    record Alter(List<Name> name, Alteration alteration) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitAlter(this);
        }
    }

    /** CREATE VIEW. {@code sql} is the text of {@code query}. */
    record CreateView(Creation creation, Query query, String sql) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCreateView(this);
        }
    }

    /** CREATE MACRO. {@code sql} is the text of the definition, from its parameters on. */
    record CreateMacro(Creation creation, MacroDefinition definition, String sql) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCreateMacro(this);
        }
    }

    /** CREATE SEQUENCE. {@code options} are its numbers, by their names in lower case. */
    record CreateSequence(Creation creation, Map<String, Long> options, boolean cycles) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCreateSequence(this);
        }
    }

    record CreateSchema(Name name, boolean ifNotExists) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCreateSchema(this);
        }
    }

    enum ObjectKind {
        TABLE,
        VIEW,
        MACRO,
        SEQUENCE
    }

    record DropRelation(List<Name> name, ObjectKind kind, boolean ifExists) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitDropRelation(this);
        }
    }

    record DropSchema(Name name, boolean ifExists, boolean cascade) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitDropSchema(this);
        }
    }

    record Use(Name schema) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitUse(this);
        }
    }

    record Attach(SqlExpression url, Name name, boolean ifNotExists, List<Argument> options) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitAttach(this);
        }
    }

    record Detach(Name name, boolean ifExists) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitDetach(this);
        }
    }

    /** INSERT. Empty {@code columns} or {@code partitions} mean all of them. */
    record Insert(
            List<Name> name,
            List<Name> partitions,
            Overwrite overwrite,
            List<Name> columns,
            boolean byName,
            Query query)
            implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitInsert(this);
        }
    }

    /** UPDATE. The target is the first table of {@code tables}, unless the assignments name another. */
    record Update(
            FromItem tables,
            @Nullable FromItem from,
            List<Assignment> assignments,
            @Nullable SqlExpression where) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitUpdate(this);
        }
    }

    /** DELETE. The target is the first table of {@code tables}, unless {@code target} names another. */
    record Delete(
            List<Name> target,
            FromItem tables,
            @Nullable FromItem using,
            @Nullable SqlExpression where) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitDelete(this);
        }
    }

    record Truncate(List<Name> name, List<Name> partitions) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitTruncate(this);
        }
    }

    enum Transaction implements Command {
        BEGIN,
        COMMIT,
        ROLLBACK;

        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitTransaction(this);
        }
    }

    record ShowSchemas() implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowSchemas(this);
        }
    }

    record ShowCreate(List<Name> name) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowCreate(this);
        }
    }

    /** SHOW FILES, PARTITIONS or INDEXES. An empty {@code name} means every table of the current schema. */
    record ShowLayout(LayoutSubject subject, List<Name> name) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowLayout(this);
        }
    }

    record Copy(Query query, SqlExpression path, List<Argument> options) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCopy(this);
        }
    }

    /** COPY of files into a table. */
    record CopyFrom(List<Name> name, List<Name> columns, SqlExpression path, List<Argument> options)
            implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitCopyFrom(this);
        }
    }

    record Describe(FromItem subject) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitDescribe(this);
        }
    }

    record ShowTables(@Nullable Name schema) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowTables(this);
        }
    }

    record ShowVariables(String pattern) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowVariables(this);
        }
    }

    record ShowFunctions(String pattern) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowFunctions(this);
        }
    }

    record ShowRules(String pattern) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowRules(this);
        }
    }

    record ShowStatistics(FromItem table) implements Retrieval {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitShowStatistics(this);
        }
    }

    record Analyze(FromItem table) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitAnalyze(this);
        }
    }

    record SetVariable(Name name, String value) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitSetVariable(this);
        }
    }

    record ResetVariable(Name name) implements Command {
        @Override
        public <R> R accept(StatementVisitor<R> visitor) {
            return visitor.visitResetVariable(this);
        }
    }

    /**
     * The part common to all forms of CREATE TABLE and CREATE VIEW. {@code columns} rename the columns of the query.
     */
    record Creation(List<Name> name, List<Name> columns, boolean orReplace, boolean ifNotExists, boolean temporary) {}

    record ColumnDefinition(
            Name name,
            Type type,
            boolean nullable,
            @Nullable SqlExpression defaultValue,
            String comment) {}

    record Assignment(SqlExpression.ColumnReference column, SqlExpression value) {}

    /** Which existing rows an INSERT replaces. */
    enum Overwrite {
        NONE,
        /** Static overwrite: the partitions that the statement names, or else the whole table. */
        STATIC,
        /** Dynamic overwrite: the partitions that receive new rows. */
        DYNAMIC
    }

    enum Tuning {
        ADVISE,
        ADVISE_VERIFY,
        COMPARE_JOINS
    }

    enum LayoutSubject {
        FILES,
        PARTITIONS,
        INDEXES
    }
}
