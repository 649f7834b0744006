package dev.tenon.jdbc;

import dev.tenon.session.DatabaseException;
import dev.tenon.session.ParameterBatch;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.type.JdbcTimestamp;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A prepared statement. The SQL is parsed once, and planned at each execution with the parameters as constants. */
final class JdbcPreparedStatement extends ParameterSetters {
    private final SqlScript parsed;
    private final @Nullable Object[] values;
    private final boolean[] isSet;

    JdbcPreparedStatement(JdbcConnection connection, SqlScript parsed) {
        super(connection);
        this.parsed = parsed;
        this.values = new Object[parsed.parameterCount()];
        this.isSet = new boolean[values.length];
    }

    @Override
    public boolean execute() throws SQLException {
        return run(withParameters());
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return runQuery(withParameters());
    }

    @Override
    public int executeUpdate() throws SQLException {
        return narrow(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return runUpdate(withParameters());
    }

    @Override
    public void addBatch() throws SQLException {
        addToBatch(withParameters().parameters());
    }

    @Override
    public void setObject(int index, @Nullable Object value) throws SQLException {
        checkOpen();
        int slot = SqlExceptions.index(index, values.length, "parameter");
        values[slot] = JdbcValues.ofParameter(value);
        isSet[slot] = true;
    }

    @Override
    public void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
        setObject(index, convert(value, sqlType));
    }

    @Override
    public void setObject(int index, @Nullable Object value, int sqlType, int scale) throws SQLException {
        Object converted = convert(value, sqlType);
        setObject(
                index,
                converted instanceof BigDecimal decimal ? decimal.setScale(scale, RoundingMode.HALF_UP) : converted);
    }

    @Override
    public void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
        setObject(index, value, type.getVendorTypeNumber());
    }

    @Override
    public void setObject(int index, @Nullable Object value, SQLType type, int scale) throws SQLException {
        setObject(index, value, type.getVendorTypeNumber(), scale);
    }

    @Override
    public void clearParameters() throws SQLException {
        checkOpen();
        Arrays.fill(values, null);
        Arrays.fill(isSet, false);
    }

    /**
     * The result columns for the current parameter values, with NULL for an unset one; null unless the SQL is a single
     * query.
     */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        Session session = session();
        if (parsed.statements().size() != 1 || parsed.queryCount() != 1) {
            return null;
        }
        return new JdbcResultSetMetaData(SqlExceptions.translating(
                () -> session.describe(parsed.statements().get(0), Arrays.asList(values))));
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        return new JdbcParameterMetaData(values.length);
    }

    @Override
    SqlScript parse(String sql) throws SQLException {
        throw SqlExceptions.sequenceError("A prepared statement runs only the SQL that it was prepared with");
    }

    /** A single statement goes to the session with all its rows at once, so that an INSERT can load them in bulk. */
    @Override
    void runBatch(ParameterBatch entries, LongConsumer counts) throws SQLException {
        if (parsed.statements().size() != 1 || parsed.queryCount() > 0 || values.length == 0) {
            for (int index = 0; index < entries.size(); index++) {
                counts.accept(countChanges(new SqlScript(parsed.statements(), entry(entries, index))));
            }
            return;
        }
        try {
            session().executeBatch(parsed.statements().get(0), entries, control(), counts);
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }

    private SqlScript withParameters() throws SQLException {
        checkOpen();
        for (int slot = 0; slot < isSet.length; slot++) {
            if (!isSet[slot]) {
                throw SqlExceptions.of("07001", "Parameter " + (slot + 1) + " has no value");
            }
        }
        return new SqlScript(parsed.statements(), Arrays.asList(values.clone()));
    }

    /** Converts a value to a JDBC type by a query, so that the rules are those of reading a result. */
    private @Nullable Object convert(@Nullable Object value, int sqlType) throws SQLException {
        if (value == null
                || sqlType == Types.OTHER
                || sqlType == Types.JAVA_OBJECT
                || sqlType == Types.ARRAY
                || sqlType == Types.STRUCT) {
            return value;
        }
        Class<?> target = JdbcTypes.parameterClass(sqlType);
        Object javaTime = JdbcValues.ofParameter(value);
        if (target.isInstance(javaTime) || (javaTime instanceof JdbcTimestamp && target == LocalDateTime.class)) {
            return javaTime;
        }
        if (javaTime instanceof JdbcTimestamp timestamp && target == OffsetDateTime.class) {
            return timestamp.instant();
        }
        try (Result result = session().execute("SELECT ?", javaTime)) {
            result.next();
            return result.get(0, target);
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }
}
