package dev.tenon.plan.statement;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableSource;
import dev.tenon.catalog.View;
import dev.tenon.expression.Column;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.type.Field;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is ready to run. Binding changes nothing, and leaves it to whoever runs the statement to check
 * whether the thing to create, drop or use exists.
 */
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

    /** {@code rows} is the query of {@code CREATE TABLE AS}, whose columns line up with the fields. */
    record CreateTable(
            QualifiedName name,
            List<Field> fields,
            @Nullable LogicalPlan rows,
            IfExists ifExists) implements BoundStatement {}

    record CreateView(View view, IfExists ifExists) implements BoundStatement {}

    record CreateSchema(String name, boolean ifNotExists) implements BoundStatement {}

    /** Drops a table or view. If it exists, it is of the kind that the statement named. */
    record DropRelation(QualifiedName name, boolean ifExists) implements BoundStatement {}

    record DropSchema(String name, boolean ifExists, boolean cascade) implements BoundStatement {}

    record Use(String schema) implements BoundStatement {}

    /** {@code rows} has all the table's fields, in order and of their types. */
    record Insert(Table table, LogicalPlan rows) implements BoundStatement {}

    /** {@code COPY ... TO}. The query's names are distinct; option names are in lower case. */
    record Copy(Query query, String path, Map<String, String> options) implements BoundStatement {}

    record Describe(List<Field> fields) implements BoundStatement {}

    record ShowTables(String schema) implements BoundStatement {}

    /** {@code pattern} is that of LIKE: {@code %} when none was given. */
    record ShowVariables(String pattern) implements BoundStatement {}

    record ShowStatistics(List<TableSource> tables) implements BoundStatement {}

    record Analyze(List<TableSource> tables) implements BoundStatement {}

    record SetVariable(String name, String value) implements BoundStatement {}

    record ResetVariable(String name) implements BoundStatement {}

    /** What CREATE does when the name is taken. */
    enum IfExists {
        FAIL,
        /** {@code OR REPLACE}. */
        REPLACE,
        /** {@code IF NOT EXISTS}. */
        SKIP
    }
}
