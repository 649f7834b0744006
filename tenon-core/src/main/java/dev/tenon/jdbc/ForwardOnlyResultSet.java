package dev.tenon.jdbc;

import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rejects scrolling, row changes, and getters of unsupported types. */
abstract class ForwardOnlyResultSet extends ReadOnlyResultSet {
    @Override
    public int getType() {
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() {
        return CONCUR_READ_ONLY;
    }

    @Override
    public int getHoldability() {
        return HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public int getFetchDirection() {
        return FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        SqlExceptions.requireSupported(direction == FETCH_FORWARD, "A fetch direction other than FETCH_FORWARD");
    }

    @Override
    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    @Override
    public void clearWarnings() {}

    @Override
    public void beforeFirst() throws SQLException {
        throw SqlExceptions.unsupported("beforeFirst on a forward-only result");
    }

    @Override
    public void afterLast() throws SQLException {
        throw SqlExceptions.unsupported("afterLast on a forward-only result");
    }

    @Override
    public boolean first() throws SQLException {
        throw SqlExceptions.unsupported("first on a forward-only result");
    }

    @Override
    public boolean last() throws SQLException {
        throw SqlExceptions.unsupported("last on a forward-only result");
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        throw SqlExceptions.unsupported("absolute on a forward-only result");
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        throw SqlExceptions.unsupported("relative on a forward-only result");
    }

    @Override
    public boolean previous() throws SQLException {
        throw SqlExceptions.unsupported("previous on a forward-only result");
    }

    @Override
    public void insertRow() throws SQLException {
        throw SqlExceptions.unsupported("insertRow");
    }

    @Override
    public void updateRow() throws SQLException {
        throw SqlExceptions.unsupported("updateRow");
    }

    @Override
    public void deleteRow() throws SQLException {
        throw SqlExceptions.unsupported("deleteRow");
    }

    @Override
    public void refreshRow() throws SQLException {
        throw SqlExceptions.unsupported("refreshRow");
    }

    @Override
    public void cancelRowUpdates() throws SQLException {
        throw SqlExceptions.unsupported("cancelRowUpdates");
    }

    @Override
    public void moveToInsertRow() throws SQLException {
        throw SqlExceptions.unsupported("moveToInsertRow");
    }

    @Override
    public void moveToCurrentRow() throws SQLException {
        throw SqlExceptions.unsupported("moveToCurrentRow");
    }

    @Override
    public boolean rowUpdated() throws SQLException {
        throw SqlExceptions.unsupported("rowUpdated");
    }

    @Override
    public boolean rowInserted() throws SQLException {
        throw SqlExceptions.unsupported("rowInserted");
    }

    @Override
    public boolean rowDeleted() throws SQLException {
        throw SqlExceptions.unsupported("rowDeleted");
    }

    @Override
    public String getCursorName() throws SQLException {
        throw SqlExceptions.unsupported("getCursorName");
    }

    @Override
    public Ref getRef(int column) throws SQLException {
        throw SqlExceptions.unsupported("getRef");
    }

    @Override
    public Ref getRef(String label) throws SQLException {
        throw SqlExceptions.unsupported("getRef");
    }

    @Override
    public Blob getBlob(int column) throws SQLException {
        throw SqlExceptions.unsupported("getBlob");
    }

    @Override
    public Blob getBlob(String label) throws SQLException {
        throw SqlExceptions.unsupported("getBlob");
    }

    @Override
    public Clob getClob(int column) throws SQLException {
        throw SqlExceptions.unsupported("getClob");
    }

    @Override
    public Clob getClob(String label) throws SQLException {
        throw SqlExceptions.unsupported("getClob");
    }

    @Override
    public NClob getNClob(int column) throws SQLException {
        throw SqlExceptions.unsupported("getNClob");
    }

    @Override
    public NClob getNClob(String label) throws SQLException {
        throw SqlExceptions.unsupported("getNClob");
    }

    @Override
    public RowId getRowId(int column) throws SQLException {
        throw SqlExceptions.unsupported("getRowId");
    }

    @Override
    public RowId getRowId(String label) throws SQLException {
        throw SqlExceptions.unsupported("getRowId");
    }

    @Override
    public SQLXML getSQLXML(int column) throws SQLException {
        throw SqlExceptions.unsupported("getSQLXML");
    }

    @Override
    public SQLXML getSQLXML(String label) throws SQLException {
        throw SqlExceptions.unsupported("getSQLXML");
    }

    @Override
    public URL getURL(int column) throws SQLException {
        throw SqlExceptions.unsupported("getURL");
    }

    @Override
    public URL getURL(String label) throws SQLException {
        throw SqlExceptions.unsupported("getURL");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(int column) throws SQLException {
        throw SqlExceptions.unsupported("getUnicodeStream");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(String label) throws SQLException {
        throw SqlExceptions.unsupported("getUnicodeStream");
    }

    @Deprecated
    @Override
    public BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        throw SqlExceptions.unsupported("getBigDecimal with a scale");
    }

    @Deprecated
    @Override
    public BigDecimal getBigDecimal(String label, int scale) throws SQLException {
        throw SqlExceptions.unsupported("getBigDecimal with a scale");
    }

    @Override
    public Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
        throw SqlExceptions.unsupported("getObject with a type map");
    }

    @Override
    public Object getObject(String label, Map<String, Class<?>> types) throws SQLException {
        throw SqlExceptions.unsupported("getObject with a type map");
    }
}
