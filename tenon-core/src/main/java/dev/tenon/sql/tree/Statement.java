package dev.tenon.sql.tree;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as typed. A {@code name} that is a list is a table's name with its schema, if given, before it. */
public sealed interface Statement {
    record Select(Query query) implements Statement {}

    record Explain(Query query, boolean analyze, boolean json) implements Statement {}

    /** {@code sql} is the text of {@code query}. */
    record Tune(Tuning mode, Query query, String sql) implements Statement {}

    record ShowProfile(boolean json) implements Statement {}

    /** It has columns, a query, or both. */
    record CreateTable(
            Creation creation,
            List<ColumnDefinition> columns,
            TableClauses clauses,
            @Nullable Query query) implements Statement {}

    record CreateTableLike(Creation creation, List<Name> model) implements Statement {}

    /** ALTER TABLE, CREATE INDEX or DROP INDEX, of which the last may leave out its table. */
    record Alter(List<Name> name, Alteration alteration) implements Statement {}

    /** {@code sql} is the text of {@code query}. */
    record CreateView(Creation creation, Query query, String sql) implements Statement {}

    record CreateSchema(Name name, boolean ifNotExists) implements Statement {}

    record DropRelation(List<Name> name, boolean view, boolean ifExists) implements Statement {}

    record DropSchema(Name name, boolean ifExists, boolean cascade) implements Statement {}

    record Use(Name schema) implements Statement {}

    record Attach(SqlExpression url, Name name, boolean ifNotExists, List<Argument> options) implements Statement {}

    record Detach(Name name, boolean ifExists) implements Statement {}

    /** No {@code columns} means all of them, and so for {@code partitions}. */
    record Insert(List<Name> name, List<Name> partitions, Overwrite overwrite, List<Name> columns, Query query)
            implements Statement {}

    /** Changes the first table of {@code tables}, unless the assignments name another. */
    record Update(
            FromItem tables,
            @Nullable FromItem more,
            List<Assignment> assignments,
            @Nullable SqlExpression where) implements Statement {}

    /** Deletes from the first table of {@code tables}, unless {@code target} names another. */
    record Delete(
            List<Name> target,
            FromItem tables,
            @Nullable FromItem more,
            @Nullable SqlExpression where) implements Statement {}

    record Truncate(List<Name> name, List<Name> partitions) implements Statement {}

    enum Transaction implements Statement {
        BEGIN,
        COMMIT,
        ROLLBACK
    }

    record ShowSchemas() implements Statement {}

    record ShowCreate(List<Name> name) implements Statement {}

    /** No {@code name} means every table of the current schema. */
    record ShowLayout(Aspect aspect, List<Name> name) implements Statement {}

    record Copy(Query query, SqlExpression path, List<Argument> options) implements Statement {}

    record Describe(FromItem subject) implements Statement {}

    record ShowTables(@Nullable Name schema) implements Statement {}

    record ShowVariables(String pattern) implements Statement {}

    record ShowFunctions(String pattern) implements Statement {}

    record ShowStatistics(FromItem table) implements Statement {}

    record Analyze(FromItem table) implements Statement {}

    record SetVariable(Name name, String value) implements Statement {}

    record ResetVariable(Name name) implements Statement {}

    /** What all forms of CREATE TABLE and CREATE VIEW say. {@code columns} rename those of a query. */
    record Creation(List<Name> name, List<Name> columns, boolean orReplace, boolean ifNotExists, boolean temporary) {}

    record ColumnDefinition(
            Name name,
            Type type,
            boolean nullable,
            @Nullable SqlExpression defaultValue,
            String comment) {}

    record Assignment(SqlExpression.ColumnName column, SqlExpression value) {}

    /** Which of the rows that a table has an INSERT removes. */
    enum Overwrite {
        NOTHING,
        /** Those of the partitions that it names, or else all. */
        NAMED,
        /** Those of the partitions to which it adds any. */
        FILLED
    }

    enum Tuning {
        ADVISE,
        ADVISE_VERIFY,
        COMPARE_JOINS
    }

    enum Aspect {
        FILES,
        PARTITIONS,
        INDEXES
    }
}
