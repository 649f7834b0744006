package dev.tenon.session;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code INSERT ... VALUES (?, ...)} for many parameter rows as one {@code INSERT ... SELECT} from a table of those rows.
 */
final class InsertBatch {
    private final Session session;
    private final SqlStatement written;
    private final SqlStatement bulk;

    /** One for each parameter, with the type of the column that it goes to. */
    private final List<Field> fields;

    private InsertBatch(Session session, SqlStatement written, SqlStatement bulk, List<Field> fields) {
        this.session = session;
        this.written = written;
        this.bulk = bulk;
        this.fields = fields;
    }

    /** Empty unless the statement inserts one row, in which each value is a parameter, a constant, or a call such as now(). */
    static Optional<InsertBatch> of(Session session, SqlStatement statement) {
        if (!(statement.syntax() instanceof Statement.Insert insert)
                || insert.overwrite() != Statement.Overwrite.NONE
                || insert.byName()
                || !insert.query().isBare()
                || !(insert.query().body() instanceof QueryBody.Values values)
                || values.rows().size() > 1
                || statement.parameterCount() == 0) {
            return Optional.empty();
        }
        List<SqlExpression> row = values.rows().get(0).fields();
        List<Field> targets = targets(session, insert);
        if (row.size() != targets.size() || !row.stream().allMatch(InsertBatch::isSimple)) {
            return Optional.empty();
        }
        List<Field> fields = new ArrayList<>();
        List<SelectItem> items = new ArrayList<>();
        for (SqlExpression value : row) {
            if (value instanceof SqlExpression.Parameter) {
                Name name = new Name("?" + (fields.size() + 1), true, value.position());
                fields.add(new Field(name.text(), targets.get(items.size()).type()));
                items.add(new SelectItem.Single(new SqlExpression.ColumnReference(List.of(name)), null));
            } else {
                items.add(new SelectItem.Single(value, null));
            }
        }
        Query rows = new Query(new QueryBody.Select(
                items, new FromItem.Parameter(new SqlExpression.Parameter(0, values.position())), values.position()));
        Statement bulk = new Statement.Insert(
                insert.name(), insert.partitions(), insert.overwrite(), insert.columns(), false, rows);
        return Optional.of(new InsertBatch(session, statement, statement.rewritten(bulk, 1), fields));
    }

    /**
     * Reports each inserted row to {@code counts}. On bad data it bisects, so that the bad row fails after all rows before it
     * are inserted, as if they ran one by one.
     */
    void run(List<? extends List<? extends @Nullable Object>> rows, StatementControl control, LongConsumer counts) {
        int maxRows = rows.size();
        for (int done = 0; done < rows.size(); ) {
            int count = Math.min(maxRows, rows.size() - done);
            try {
                count = count == 1 && !needsTargetTypes()
                        ? insertOne(rows.get(done), control)
                        : insertMany(rows.subList(done, done + count), control);
            } catch (DatabaseException failure) {
                if (count == 1 || !failure.sqlState().matches("2[23].*|0A.*|42.*")) {
                    throw failure;
                }
                maxRows = count / 2;
                continue;
            }
            IntStream.range(0, count).forEach(row -> counts.accept(1));
            done += count;
        }
    }

    /** Inserts as many of the rows as fit one buffer, and returns their number. */
    private int insertMany(List<? extends List<? extends @Nullable Object>> rows, StatementControl control) {
        try (RowBuffer buffer = new RowBuffer(fields, session)) {
            return Failures.translating(null, () -> {
                int count = 0;
                while (count < rows.size() && !buffer.isFull()) {
                    buffer.add(rows.get(count++));
                }
                session.load(bulk, buffer, control, Layer.SESSION);
                return count;
            });
        }
    }

    /** Whether a row may have a Map for a struct, which a plain statement would take for a map. */
    private boolean needsTargetTypes() {
        return fields.stream().anyMatch(field -> field.type().contains(Type::isStruct));
    }

    private int insertOne(List<? extends @Nullable Object> row, StatementControl control) {
        session.execute(written, row, control).close();
        return 1;
    }

    private static boolean isSimple(SqlExpression value) {
        return value instanceof SqlExpression.Constant
                || (value instanceof SqlExpression.FunctionCall call
                        && call.arguments().isEmpty()
                        && call.isPlain());
    }

    /** The target columns that exist. Running the statement reports any that does not. */
    private static List<Field> targets(Session session, Statement.Insert insert) {
        List<Name> parts = insert.name();
        QualifiedName name = new QualifiedName(
                parts.size() > 1 ? parts.get(0).text() : session.schema(),
                parts.get(parts.size() - 1).text());
        List<Field> all = Failures.translating(
                null,
                () -> session.catalog()
                        .find(name)
                        .filter(Table.class::isInstance)
                        .map(Relation::fields)
                        .orElse(List.of()));
        return insert.columns().isEmpty()
                ? all
                : insert.columns().stream()
                        .flatMap(column -> all.stream().filter(field -> column.matches(field.name())))
                        .toList();
    }
}
