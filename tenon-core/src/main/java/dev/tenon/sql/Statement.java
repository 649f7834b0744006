package dev.tenon.sql;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as typed. A {@code name} that is a list is a table's name with its schema, if given, before it. */
public sealed interface Statement {
    record Select(Query query) implements Statement {}

    record Explain(Query query, boolean analyze, boolean json) implements Statement {}

    record CreateTable(Creation creation, List<ColumnDefinition> columns) implements Statement {}

    record CreateTableAs(Creation creation, Query query) implements Statement {}

    /** {@code sql} is the text of {@code query}. */
    record CreateView(Creation creation, Query query, String sql) implements Statement {}

    record CreateSchema(Name name, boolean ifNotExists) implements Statement {}

    record DropRelation(List<Name> name, boolean view, boolean ifExists) implements Statement {}

    record DropSchema(Name name, boolean ifExists, boolean cascade) implements Statement {}

    record Use(Name schema) implements Statement {}

    /** No {@code columns} means all of them. */
    record Insert(List<Name> name, List<Name> columns, Query query) implements Statement {}

    record Copy(Query query, String path, List<Argument> options) implements Statement {}

    record Describe(FromItem subject) implements Statement {}

    record ShowTables(@Nullable Name schema) implements Statement {}

    record ShowVariables(String pattern) implements Statement {}

    record ShowStatistics(FromItem table) implements Statement {}

    record Analyze(FromItem table) implements Statement {}

    record SetVariable(Name name, String value) implements Statement {}

    record ResetVariable(Name name) implements Statement {}

    /** What all forms of CREATE TABLE and CREATE VIEW say. {@code columns} rename those of a query. */
    record Creation(List<Name> name, List<Name> columns, boolean orReplace, boolean ifNotExists) {}

    record ColumnDefinition(Name name, Type type, boolean nullable) {}
}
