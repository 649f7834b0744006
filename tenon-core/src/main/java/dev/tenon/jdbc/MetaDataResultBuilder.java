package dev.tenon.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.context.ParameterValue;
import dev.tenon.catalog.source.GivenRows;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.VectorBuilder;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Builds a result set of {@link DatabaseMetaData}. The rows are passed to a query as a table parameter, so the result
 * behaves like any other.
 */
final class MetaDataResultBuilder {
    private static final Map<String, Type> TYPES =
            Map.of("BOOLEAN", Type.BOOLEAN, "SMALLINT", Type.SMALLINT, "INTEGER", Type.INTEGER, "BIGINT", Type.BIGINT);

    private final List<Field> fields = new ArrayList<>();
    private final List<VectorBuilder> builders = new ArrayList<>();
    private int rowCount;

    /** Takes the columns as in {@code "NAME SIZE:INTEGER"}; one without a type is a VARCHAR. */
    MetaDataResultBuilder(String columns) {
        for (String column : columns.strip().split("\\s+", -1)) {
            String[] parts = column.split(":", 2);
            Type type = parts.length > 1 ? requireNonNull(TYPES.get(parts[1])) : Type.VARCHAR;
            fields.add(new Field(parts[0], type));
            builders.add(VectorBuilder.of(type, 0));
        }
    }

    /** Adds a row, given as values by column name. Missing columns are NULL. */
    MetaDataResultBuilder add(Map<String, ?> row) {
        for (int column = 0; column < fields.size(); column++) {
            Object value = row.get(fields.get(column).name());
            builders.get(column).add(value instanceof Number number ? (Object) number.longValue() : value);
        }
        rowCount++;
        return this;
    }

    ResultSet open(Connection connection) throws SQLException {
        Batch rows =
                Batch.of(rowCount, builders.stream().map(VectorBuilder::build).toList());
        PreparedStatement statement = connection.prepareStatement("SELECT * FROM ?");
        statement.setObject(1, new ParameterValue.Rows(new GivenRows(fields, List.of(GivenRows.Part.of(rows)))));
        statement.closeOnCompletion();
        return statement.executeQuery();
    }
}
