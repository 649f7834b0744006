package dev.tenon.jdbc;

import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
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

/** Refuses to move other than forward, to change rows, and to give values of types that Tenon does not have. */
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
        Errors.requireSupported(direction == FETCH_FORWARD, "A fetch direction other than FETCH_FORWARD");
    }

    @Override
    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    @Override
    public void clearWarnings() {}

    @Override
    public void beforeFirst() throws SQLException {
        throw Errors.unsupported("beforeFirst on a forward-only result");
    }

    @Override
    public void afterLast() throws SQLException {
        throw Errors.unsupported("afterLast on a forward-only result");
    }

    @Override
    public boolean first() throws SQLException {
        throw Errors.unsupported("first on a forward-only result");
    }

    @Override
    public boolean last() throws SQLException {
        throw Errors.unsupported("last on a forward-only result");
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        throw Errors.unsupported("absolute on a forward-only result");
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        throw Errors.unsupported("relative on a forward-only result");
    }

    @Override
    public boolean previous() throws SQLException {
        throw Errors.unsupported("previous on a forward-only result");
    }

    @Override
    public void insertRow() throws SQLException {
        throw Errors.unsupported("insertRow");
    }

    @Override
    public void updateRow() throws SQLException {
        throw Errors.unsupported("updateRow");
    }

    @Override
    public void deleteRow() throws SQLException {
        throw Errors.unsupported("deleteRow");
    }

    @Override
    public void refreshRow() throws SQLException {
        throw Errors.unsupported("refreshRow");
    }

    @Override
    public void cancelRowUpdates() throws SQLException {
        throw Errors.unsupported("cancelRowUpdates");
    }

    @Override
    public void moveToInsertRow() throws SQLException {
        throw Errors.unsupported("moveToInsertRow");
    }

    @Override
    public void moveToCurrentRow() throws SQLException {
        throw Errors.unsupported("moveToCurrentRow");
    }

    @Override
    public boolean rowUpdated() throws SQLException {
        throw Errors.unsupported("rowUpdated");
    }

    @Override
    public boolean rowInserted() throws SQLException {
        throw Errors.unsupported("rowInserted");
    }

    @Override
    public boolean rowDeleted() throws SQLException {
        throw Errors.unsupported("rowDeleted");
    }

    @Override
    public String getCursorName() throws SQLException {
        throw Errors.unsupported("getCursorName");
    }

    @Override
    public Ref getRef(int column) throws SQLException {
        throw Errors.unsupported("getRef");
    }

    @Override
    public Ref getRef(String label) throws SQLException {
        throw Errors.unsupported("getRef");
    }

    @Override
    public Blob getBlob(int column) throws SQLException {
        throw Errors.unsupported("getBlob");
    }

    @Override
    public Blob getBlob(String label) throws SQLException {
        throw Errors.unsupported("getBlob");
    }

    @Override
    public Clob getClob(int column) throws SQLException {
        throw Errors.unsupported("getClob");
    }

    @Override
    public Clob getClob(String label) throws SQLException {
        throw Errors.unsupported("getClob");
    }

    @Override
    public NClob getNClob(int column) throws SQLException {
        throw Errors.unsupported("getNClob");
    }

    @Override
    public NClob getNClob(String label) throws SQLException {
        throw Errors.unsupported("getNClob");
    }

    @Override
    public Array getArray(int column) throws SQLException {
        throw Errors.unsupported("getArray");
    }

    @Override
    public Array getArray(String label) throws SQLException {
        throw Errors.unsupported("getArray");
    }

    @Override
    public RowId getRowId(int column) throws SQLException {
        throw Errors.unsupported("getRowId");
    }

    @Override
    public RowId getRowId(String label) throws SQLException {
        throw Errors.unsupported("getRowId");
    }

    @Override
    public SQLXML getSQLXML(int column) throws SQLException {
        throw Errors.unsupported("getSQLXML");
    }

    @Override
    public SQLXML getSQLXML(String label) throws SQLException {
        throw Errors.unsupported("getSQLXML");
    }

    @Override
    public URL getURL(int column) throws SQLException {
        throw Errors.unsupported("getURL");
    }

    @Override
    public URL getURL(String label) throws SQLException {
        throw Errors.unsupported("getURL");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(int column) throws SQLException {
        throw Errors.unsupported("getUnicodeStream");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(String label) throws SQLException {
        throw Errors.unsupported("getUnicodeStream");
    }

    @Deprecated
    @Override
    public BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        throw Errors.unsupported("getBigDecimal with a scale");
    }

    @Deprecated
    @Override
    public BigDecimal getBigDecimal(String label, int scale) throws SQLException {
        throw Errors.unsupported("getBigDecimal with a scale");
    }

    @Override
    public Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
        throw Errors.unsupported("getObject with a type map");
    }

    @Override
    public Object getObject(String label, Map<String, Class<?>> types) throws SQLException {
        throw Errors.unsupported("getObject with a type map");
    }
}
