package dev.tenon.plan.statement;

import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement with all names resolved, ready to run against the catalog that it was bound to. Binding has no side
 * effects.
 */
public sealed interface BoundStatement {
    /** Whether it writes to the catalog or to files, which a read-only session refuses. */
    boolean writes();

    <R> R accept(BoundStatementVisitor<R> visitor);

    /** A query. The plan's columns are exactly those of the result, and {@code names} are their labels. */
    record Query(LogicalPlan plan, List<String> names) implements BoundStatement {
        public List<Field> fields() {
            List<Column> columns = plan.columns();
            return IntStream.range(0, names.size())
                    .mapToObj(i -> new Field(names.get(i), columns.get(i).type()))
                    .toList();
        }

        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitQuery(this);
        }
    }

    record Explain(Query query, boolean analyze, boolean json) implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitExplain(this);
        }
    }

    /** ADVISE or COMPARE JOINS. {@code query} is SQL text with the parameter values substituted. */
    record Tune(Statement.Tuning mode, String query) implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitTune(this);
        }
    }

    record ShowProfile(boolean json) implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitShowProfile(this);
        }
    }

    /**
     * {@code COPY ... TO}. The query has distinct column names, and returns the rows of each partition consecutively.
     * Option names are in lower case.
     */
    record Copy(Query query, String path, Map<String, String> options) implements BoundStatement {
        @Override
        public boolean writes() {
            return true;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitCopy(this);
        }
    }

    record Use(String schema) implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitUse(this);
        }
    }

    /** ATTACH. The URL and the options may hold a password, so {@code toString} omits them. */
    record Attach(String name, boolean ifNotExists, String url, Map<String, String> options) implements BoundStatement {
        @Override
        public String toString() {
            return "ATTACH " + name;
        }

        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitAttach(this);
        }
    }

    record Detach(String name, boolean ifExists) implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitDetach(this);
        }
    }

    record SetVariable(String name, String value) implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitSetVariable(this);
        }
    }

    record ResetVariable(String name) implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitResetVariable(this);
        }
    }

    /** A no-op, such as a DROP ... IF EXISTS of something that does not exist. */
    record Skip() implements BoundStatement {
        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitSkip(this);
        }
    }

    /** SHOW or DESCRIBE. */
    sealed interface Report extends BoundStatement {
        <R> R accept(ReportVisitor<R> visitor);

        @Override
        default boolean writes() {
            return false;
        }

        @Override
        default <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitReport(this);
        }
    }

    record Describe(List<Field> fields, Detection detection) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitDescribe(this);
        }
    }

    record ShowSchemas() implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowSchemas(this);
        }
    }

    record ShowTables(String schema) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowTables(this);
        }
    }

    record ShowCreate(Relation relation) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowCreate(this);
        }
    }

    record ShowLayout(Statement.LayoutSubject subject, List<Table> tables) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowLayout(this);
        }
    }

    /** {@code pattern} is a LIKE pattern, and {@code %} if none was given. */
    record ShowVariables(String pattern) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowVariables(this);
        }
    }

    record ShowFunctions(String pattern) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowFunctions(this);
        }
    }

    record ShowRules(String pattern) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowRules(this);
        }
    }

    record ShowStatistics(List<TableSource> tables) implements Report {
        @Override
        public <R> R accept(ReportVisitor<R> visitor) {
            return visitor.visitShowStatistics(this);
        }
    }

    /** A statement that changes the catalog: DDL, DML or ANALYZE. */
    sealed interface Change extends BoundStatement {
        /** Whether it changes only temporary tables and views, and so nothing on disk. */
        boolean temporary();

        <R> R accept(ChangeVisitor<R> visitor);

        @Override
        default boolean writes() {
            return true;
        }

        @Override
        default <R> R accept(BoundStatementVisitor<R> visitor) {
            return visitor.visitChange(this);
        }
    }

    /**
     * Creates a table, replacing any of that name in the layer. {@code rows} is the query of {@code CREATE TABLE AS},
     * with one column per field.
     */
    record CreateTable(
            Layer layer,
            TableDefinition definition,
            @Nullable LogicalPlan rows) implements Change {
        @Override
        public boolean temporary() {
            return definition.temporary();
        }

        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visitCreateTable(this);
        }
    }

    /** Creates or replaces a view, macro or sequence. */
    record Define(Layer layer, Relation relation) implements Change {
        @Override
        public boolean temporary() {
            return relation.temporary();
        }

        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visitDefine(this);
        }
    }

    record DropRelation(Relation relation) implements Change {
        @Override
        public boolean temporary() {
            return relation.temporary();
        }

        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visitDropRelation(this);
        }
    }

    record CreateSchema(String name) implements Change {
        @Override
        public boolean temporary() {
            return false;
        }

        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visitCreateSchema(this);
        }
    }

    record DropSchema(String name, boolean cascade) implements Change {
        @Override
        public boolean temporary() {
            return false;
        }

        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visitDropSchema(this);
        }
    }

    /** ANALYZE. The statistics of {@code files} are kept only while the database is open. */
    record Analyze(List<Table> tables, List<TableSource> files) implements Change {
        @Override
        public boolean temporary() {
            return tables.stream().allMatch(Table::temporary);
        }

        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visitAnalyze(this);
        }
    }

    /** A statement that makes a new version of one table. */
    sealed interface TableChange extends Change {
        Table table();

        @Override
        default boolean temporary() {
            return table().temporary();
        }

        <R> R accept(TableChangeVisitor<R> visitor);

        @Override
        default <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visitTableChange(this);
        }
    }

    /**
     * INSERT. {@code rows} has one column per field of the table, in order and of its type. {@code partitions} are the
     * ids of the partitions that may receive rows.
     */
    record Insert(Table table, LogicalPlan rows, Set<Integer> partitions, Statement.Overwrite overwrite)
            implements TableChange {
        @Override
        public <R> R accept(TableChangeVisitor<R> visitor) {
            return visitor.visitInsert(this);
        }
    }

    /**
     * UPDATE. {@code changes} has the {@linkplain Table#ADDRESS address} of each row to update, followed by the new
     * value of each of {@code fields}.
     */
    record Update(Table table, LogicalPlan changes, List<Integer> fields) implements TableChange {
        @Override
        public <R> R accept(TableChangeVisitor<R> visitor) {
            return visitor.visitUpdate(this);
        }
    }

    /** DELETE. {@code addresses} may list a row more than once. */
    record Delete(Table table, LogicalPlan addresses) implements TableChange {
        @Override
        public <R> R accept(TableChangeVisitor<R> visitor) {
            return visitor.visitDelete(this);
        }
    }

    /** Empties partitions. {@code counts} is set for a DELETE without WHERE, which reports the number of rows. */
    record Truncate(Table table, Set<Integer> partitions, boolean counts) implements TableChange {
        @Override
        public <R> R accept(TableChangeVisitor<R> visitor) {
            return visitor.visitTruncate(this);
        }
    }

    /** ALTER TABLE. The new definition keeps the table's columns, buckets and sort key, and may add columns. */
    record Redefine(Table table, TableDefinition definition) implements TableChange {
        @Override
        public <R> R accept(TableChangeVisitor<R> visitor) {
            return visitor.visitRedefine(this);
        }
    }
}
