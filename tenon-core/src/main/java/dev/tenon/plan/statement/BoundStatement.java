package dev.tenon.plan.statement;

import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.View;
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

/** A statement that is ready to run on the catalog against which it was bound. Binding changes nothing. */
public sealed interface BoundStatement {
    /** The plan's columns are exactly the result's, and {@code names} are their headings. */
    record Query(LogicalPlan plan, List<String> names) implements BoundStatement {
        public List<Field> fields() {
            List<Column> columns = plan.columns();
            return IntStream.range(0, names.size())
                    .mapToObj(i -> new Field(names.get(i), columns.get(i).type()))
                    .toList();
        }
    }

    record Explain(Query query, boolean analyze, boolean json) implements BoundStatement {}

    /** The text has its parameters' values in it. */
    record Tune(Statement.Tuning mode, String query) implements BoundStatement {}

    record ShowProfile(boolean json) implements BoundStatement {}

    /** {@code COPY ... TO}. The query's names are distinct, and the rows of a partition follow one another. Option names are in lower case. */
    record Copy(Query query, String path, Map<String, String> options) implements BoundStatement {}

    record Use(String schema) implements BoundStatement {}

    /** The URL and the options may hold a password. */
    record Attach(String name, boolean ifNotExists, String url, Map<String, String> options) implements BoundStatement {
        @Override
        public String toString() {
            return "ATTACH " + name;
        }
    }

    record Detach(String name, boolean ifExists) implements BoundStatement {}

    record SetVariable(String name, String value) implements BoundStatement {}

    record ResetVariable(String name) implements BoundStatement {}

    /** A statement with IF EXISTS or IF NOT EXISTS that has nothing to do. */
    record Skip() implements BoundStatement {}

    /** Tells about the database. */
    sealed interface Report extends BoundStatement {}

    record Describe(List<Field> fields, Detection detection) implements Report {}

    record ShowSchemas() implements Report {}

    record ShowTables(String schema) implements Report {}

    record ShowCreate(Relation relation) implements Report {}

    record ShowLayout(Statement.Aspect aspect, List<Table> tables) implements Report {}

    /** {@code pattern} is that of LIKE: {@code %} when none was given. */
    record ShowVariables(String pattern) implements Report {}

    record ShowFunctions(String pattern) implements Report {}

    record ShowStatistics(List<TableSource> tables) implements Report {}

    /** Makes another catalog. */
    sealed interface Change extends BoundStatement {
        /** Whether it leaves the database's folder as it is. */
        boolean temporary();
    }

    /** {@code rows} is the query of {@code CREATE TABLE AS}, whose columns line up with the fields. It replaces any table of its name in the layer. */
    record CreateTable(
            Layer layer,
            TableDefinition definition,
            @Nullable LogicalPlan rows) implements Change {
        @Override
        public boolean temporary() {
            return definition.temporary();
        }
    }

    record CreateView(Layer layer, View view) implements Change {
        @Override
        public boolean temporary() {
            return view.temporary();
        }
    }

    record DropRelation(Relation relation) implements Change {
        @Override
        public boolean temporary() {
            return relation.temporary();
        }
    }

    record CreateSchema(String name) implements Change {
        @Override
        public boolean temporary() {
            return false;
        }
    }

    record DropSchema(String name, boolean cascade) implements Change {
        @Override
        public boolean temporary() {
            return false;
        }
    }

    /** What is counted in {@code files} is kept only for as long as the database is open. */
    record Analyze(List<Table> tables, List<TableSource> files) implements Change {
        @Override
        public boolean temporary() {
            return tables.stream().allMatch(Table::temporary);
        }
    }

    /** Makes another version of one table. */
    sealed interface TableChange extends Change {
        Table table();

        @Override
        default boolean temporary() {
            return table().temporary();
        }
    }

    /** {@code rows} has all the table's fields, in order and of their types, and may go only to the partitions with these ids. */
    record Insert(Table table, LogicalPlan rows, Set<Integer> partitions, Statement.Overwrite overwrite)
            implements TableChange {}

    /** {@code changes} has the {@linkplain Table#ADDRESS address} of each row to change, and then the new value of each of the fields. */
    record Update(Table table, LogicalPlan changes, List<Integer> fields) implements TableChange {}

    /** An address may occur many times. */
    record Delete(Table table, LogicalPlan addresses) implements TableChange {}

    /** {@code counts} is set for a DELETE of all rows, which reports their number. */
    record Truncate(Table table, Set<Integer> partitions, boolean counts) implements TableChange {}

    /** The definition keeps the table's columns, buckets and sort key, and may have more columns. */
    record Redefine(Table table, TableDefinition definition) implements TableChange {}
}
