package dev.tenon.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.session.ColumnInfo;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Result;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A streaming result set over a {@link Result}, which does the type conversions. Not thread-safe. */
final class JdbcResultSet extends LabelledResultSet {
    private final JdbcStatement statement;
    private final Result result;
    private final List<ColumnInfo> columns;
    private final long maxRows;
    private final Map<String, Integer> numbersByLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private long rowsRead;
    private int fetchSize;
    private boolean onRow;
    private boolean wasNull;
    private boolean closed;

    JdbcResultSet(JdbcStatement statement, Result result, long maxRows, int fetchSize) {
        this.statement = statement;
        this.result = result;
        this.columns = result.columns();
        this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
        this.fetchSize = fetchSize;
        for (int index = 0; index < columns.size(); index++) {
            numbersByLabel.putIfAbsent(columns.get(index).name(), index + 1);
        }
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        onRow = false;
        if (rowsRead == maxRows) {
            result.close();
            return false;
        }
        try {
            onRow = result.next();
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
        rowsRead += onRow ? 1 : 0;
        return onRow;
    }

    @Override
    public boolean wasNull() throws SQLException {
        checkOpen();
        return wasNull;
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return Boolean.TRUE.equals(read(column, Boolean.class));
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return (byte) requireInRange(getLong(column), Byte.MIN_VALUE, Byte.MAX_VALUE, "a byte");
    }

    @Override
    public short getShort(int column) throws SQLException {
        return (short) requireInRange(getLong(column), Short.MIN_VALUE, Short.MAX_VALUE, "a short");
    }

    @Override
    public int getInt(int column) throws SQLException {
        return (int) requireInRange(getLong(column), Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
    }

    @Override
    public long getLong(int column) throws SQLException {
        try {
            return result.getLong(access(column));
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return requireNonNullElse(read(column, Float.class), 0f);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        try {
            return result.getDouble(access(column));
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return read(column, BigDecimal.class);
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return read(column, String.class);
    }

    @Override
    public @Nullable String getNString(int column) throws SQLException {
        return getString(column);
    }

    @Override
    public byte @Nullable [] getBytes(int column) throws SQLException {
        return read(column, byte[].class);
    }

    @Override
    public @Nullable Date getDate(int column) throws SQLException {
        return getDate(column, null);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        LocalDate date = read(column, LocalDate.class);
        return date == null ? null : LegacyTimes.toDate(date, calendar);
    }

    @Override
    public @Nullable Time getTime(int column) throws SQLException {
        return getTime(column, null);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        LocalTime time = read(column, LocalTime.class);
        return time == null ? null : LegacyTimes.toTime(time, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return getTimestamp(column, null);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        if (columns.get(access(column)).jdbcType() == JDBCType.TIMESTAMP_WITH_TIMEZONE) {
            Instant instant = read(column, Instant.class);
            return instant == null ? null : Timestamp.from(instant);
        }
        LocalDateTime time = read(column, LocalDateTime.class);
        return time == null ? null : LegacyTimes.toTimestamp(time, calendar);
    }

    @Override
    public @Nullable InputStream getAsciiStream(int column) throws SQLException {
        String text = getString(column);
        return text == null ? null : new ByteArrayInputStream(text.getBytes(US_ASCII));
    }

    @Override
    public @Nullable InputStream getBinaryStream(int column) throws SQLException {
        byte[] bytes = getBytes(column);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    public @Nullable Reader getCharacterStream(int column) throws SQLException {
        String text = getString(column);
        return text == null ? null : new StringReader(text);
    }

    @Override
    public @Nullable Reader getNCharacterStream(int column) throws SQLException {
        return getCharacterStream(column);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        ColumnInfo info = columns.get(access(column));
        return info.members().isEmpty()
                ? getObject(column, JdbcTypes.resultClass(info))
                : JdbcValues.ofResult(info, read(column, Object.class), statement.getConnection());
    }

    @Override
    public @Nullable Array getArray(int column) throws SQLException {
        return getObject(column, Array.class);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        if ((type == Array.class || type == Struct.class)
                && type == JdbcTypes.resultClass(columns.get(access(column)))) {
            return type.cast(getObject(column));
        }
        if (type.isArray() && isListOf(columns.get(access(column)), type.getComponentType())) {
            Array array = getArray(column);
            return array == null ? null : type.cast(array.getArray());
        }
        if (type == Date.class) {
            return type.cast(getDate(column));
        }
        if (type == Time.class) {
            return type.cast(getTime(column));
        }
        if (type == Timestamp.class || type == java.util.Date.class) {
            return type.cast(getTimestamp(column));
        }
        return read(column, type);
    }

    private static boolean isListOf(ColumnInfo column, Class<?> element) {
        return column.jdbcType() == JDBCType.ARRAY
                && JdbcTypes.resultClass(column.members().get(0)) == element;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        checkOpen();
        Integer number = numbersByLabel.get(label);
        if (number == null) {
            String hint = NearNames.suggestion(label, numbersByLabel.keySet());
            throw SqlExceptions.of(ErrorCode.UNKNOWN_COLUMN, "The result has no column \"" + label + "\"" + hint);
        }
        return number;
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        return new JdbcResultSetMetaData(columns);
    }

    @Override
    public int getRow() throws SQLException {
        checkOpen();
        return onRow ? BasicStatement.narrow(rowsRead) : 0;
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return hasNext() && rowsRead == 0;
    }

    @Override
    public boolean isFirst() throws SQLException {
        return getRow() == 1;
    }

    @Override
    public boolean isLast() throws SQLException {
        return !hasNext() && onRow;
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return getRow() == 0 && rowsRead > 0;
    }

    @Override
    public int getFetchSize() throws SQLException {
        checkOpen();
        return fetchSize;
    }

    @Override
    public void setFetchSize(int rows) throws SQLException {
        checkOpen();
        SqlExceptions.requireNotNegative(rows, "A fetch size");
        fetchSize = rows;
    }

    @Override
    public Statement getStatement() throws SQLException {
        checkOpen();
        return statement;
    }

    @Override
    public boolean isClosed() {
        return closed || statement.isClosed();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            result.close();
            statement.resultClosed(this);
        }
    }

    private boolean hasNext() throws SQLException {
        checkOpen();
        return rowsRead < maxRows && SqlExceptions.translating(result::hasNext);
    }

    private <T> @Nullable T read(int column, Class<T> type) throws SQLException {
        try {
            return result.get(access(column), type);
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }

    /** Checks that the column can be read, sets {@link #wasNull}, and returns the column's zero-based index. */
    private int access(int column) throws SQLException {
        checkOpen();
        int index = SqlExceptions.index(column, columns.size(), "column");
        if (!onRow) {
            throw SqlExceptions.invalidCursor(
                    "The result is not on a row; read values only after next() has returned true");
        }
        wasNull = result.isNull(index);
        return index;
    }

    private void checkOpen() throws SQLException {
        statement.checkOpen();
        if (closed) {
            throw SqlExceptions.invalidCursor("The result is closed");
        }
    }

    private static long requireInRange(long value, long min, long max, String type) throws SQLException {
        if (value < min || value > max) {
            throw SqlExceptions.of(ErrorCode.OUT_OF_RANGE, value + " is out of range for " + type);
        }
        return value;
    }
}
