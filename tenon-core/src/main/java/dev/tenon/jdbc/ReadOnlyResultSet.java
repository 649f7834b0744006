package dev.tenon.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;

/** Rejects every {@code update} method of a result set. */
abstract class ReadOnlyResultSet extends SelfWrapper implements ResultSet {
    @Override
    public void updateNull(int column) throws SQLException {
        throw SqlExceptions.unsupported("updateNull");
    }

    @Override
    public void updateNull(String label) throws SQLException {
        throw SqlExceptions.unsupported("updateNull");
    }

    @Override
    public void updateBoolean(int column, boolean value) throws SQLException {
        throw SqlExceptions.unsupported("updateBoolean");
    }

    @Override
    public void updateBoolean(String label, boolean value) throws SQLException {
        throw SqlExceptions.unsupported("updateBoolean");
    }

    @Override
    public void updateByte(int column, byte value) throws SQLException {
        throw SqlExceptions.unsupported("updateByte");
    }

    @Override
    public void updateByte(String label, byte value) throws SQLException {
        throw SqlExceptions.unsupported("updateByte");
    }

    @Override
    public void updateShort(int column, short value) throws SQLException {
        throw SqlExceptions.unsupported("updateShort");
    }

    @Override
    public void updateShort(String label, short value) throws SQLException {
        throw SqlExceptions.unsupported("updateShort");
    }

    @Override
    public void updateInt(int column, int value) throws SQLException {
        throw SqlExceptions.unsupported("updateInt");
    }

    @Override
    public void updateInt(String label, int value) throws SQLException {
        throw SqlExceptions.unsupported("updateInt");
    }

    @Override
    public void updateLong(int column, long value) throws SQLException {
        throw SqlExceptions.unsupported("updateLong");
    }

    @Override
    public void updateLong(String label, long value) throws SQLException {
        throw SqlExceptions.unsupported("updateLong");
    }

    @Override
    public void updateFloat(int column, float value) throws SQLException {
        throw SqlExceptions.unsupported("updateFloat");
    }

    @Override
    public void updateFloat(String label, float value) throws SQLException {
        throw SqlExceptions.unsupported("updateFloat");
    }

    @Override
    public void updateDouble(int column, double value) throws SQLException {
        throw SqlExceptions.unsupported("updateDouble");
    }

    @Override
    public void updateDouble(String label, double value) throws SQLException {
        throw SqlExceptions.unsupported("updateDouble");
    }

    @Override
    public void updateBigDecimal(int column, BigDecimal value) throws SQLException {
        throw SqlExceptions.unsupported("updateBigDecimal");
    }

    @Override
    public void updateBigDecimal(String label, BigDecimal value) throws SQLException {
        throw SqlExceptions.unsupported("updateBigDecimal");
    }

    @Override
    public void updateString(int column, String value) throws SQLException {
        throw SqlExceptions.unsupported("updateString");
    }

    @Override
    public void updateString(String label, String value) throws SQLException {
        throw SqlExceptions.unsupported("updateString");
    }

    @Override
    public void updateNString(int column, String value) throws SQLException {
        throw SqlExceptions.unsupported("updateNString");
    }

    @Override
    public void updateNString(String label, String value) throws SQLException {
        throw SqlExceptions.unsupported("updateNString");
    }

    @Override
    public void updateBytes(int column, byte[] value) throws SQLException {
        throw SqlExceptions.unsupported("updateBytes");
    }

    @Override
    public void updateBytes(String label, byte[] value) throws SQLException {
        throw SqlExceptions.unsupported("updateBytes");
    }

    @Override
    public void updateDate(int column, Date value) throws SQLException {
        throw SqlExceptions.unsupported("updateDate");
    }

    @Override
    public void updateDate(String label, Date value) throws SQLException {
        throw SqlExceptions.unsupported("updateDate");
    }

    @Override
    public void updateTime(int column, Time value) throws SQLException {
        throw SqlExceptions.unsupported("updateTime");
    }

    @Override
    public void updateTime(String label, Time value) throws SQLException {
        throw SqlExceptions.unsupported("updateTime");
    }

    @Override
    public void updateTimestamp(int column, Timestamp value) throws SQLException {
        throw SqlExceptions.unsupported("updateTimestamp");
    }

    @Override
    public void updateTimestamp(String label, Timestamp value) throws SQLException {
        throw SqlExceptions.unsupported("updateTimestamp");
    }

    @Override
    public void updateObject(int column, Object value) throws SQLException {
        throw SqlExceptions.unsupported("updateObject");
    }

    @Override
    public void updateObject(String label, Object value) throws SQLException {
        throw SqlExceptions.unsupported("updateObject");
    }

    @Override
    public void updateRef(int column, Ref value) throws SQLException {
        throw SqlExceptions.unsupported("updateRef");
    }

    @Override
    public void updateRef(String label, Ref value) throws SQLException {
        throw SqlExceptions.unsupported("updateRef");
    }

    @Override
    public void updateBlob(int column, Blob value) throws SQLException {
        throw SqlExceptions.unsupported("updateBlob");
    }

    @Override
    public void updateBlob(String label, Blob value) throws SQLException {
        throw SqlExceptions.unsupported("updateBlob");
    }

    @Override
    public void updateClob(int column, Clob value) throws SQLException {
        throw SqlExceptions.unsupported("updateClob");
    }

    @Override
    public void updateClob(String label, Clob value) throws SQLException {
        throw SqlExceptions.unsupported("updateClob");
    }

    @Override
    public void updateNClob(int column, NClob value) throws SQLException {
        throw SqlExceptions.unsupported("updateNClob");
    }

    @Override
    public void updateNClob(String label, NClob value) throws SQLException {
        throw SqlExceptions.unsupported("updateNClob");
    }

    @Override
    public void updateArray(int column, Array value) throws SQLException {
        throw SqlExceptions.unsupported("updateArray");
    }

    @Override
    public void updateArray(String label, Array value) throws SQLException {
        throw SqlExceptions.unsupported("updateArray");
    }

    @Override
    public void updateRowId(int column, RowId value) throws SQLException {
        throw SqlExceptions.unsupported("updateRowId");
    }

    @Override
    public void updateRowId(String label, RowId value) throws SQLException {
        throw SqlExceptions.unsupported("updateRowId");
    }

    @Override
    public void updateSQLXML(int column, SQLXML value) throws SQLException {
        throw SqlExceptions.unsupported("updateSQLXML");
    }

    @Override
    public void updateSQLXML(String label, SQLXML value) throws SQLException {
        throw SqlExceptions.unsupported("updateSQLXML");
    }

    @Override
    public void updateObject(int column, Object value, int scale) throws SQLException {
        throw SqlExceptions.unsupported("updateObject");
    }

    @Override
    public void updateObject(String label, Object value, int scale) throws SQLException {
        throw SqlExceptions.unsupported("updateObject");
    }

    @Override
    public void updateAsciiStream(int column, InputStream value) throws SQLException {
        throw SqlExceptions.unsupported("updateAsciiStream");
    }

    @Override
    public void updateAsciiStream(String label, InputStream value) throws SQLException {
        throw SqlExceptions.unsupported("updateAsciiStream");
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, int length) throws SQLException {
        throw SqlExceptions.unsupported("updateAsciiStream");
    }

    @Override
    public void updateAsciiStream(String label, InputStream value, int length) throws SQLException {
        throw SqlExceptions.unsupported("updateAsciiStream");
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateAsciiStream");
    }

    @Override
    public void updateAsciiStream(String label, InputStream value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateAsciiStream");
    }

    @Override
    public void updateBinaryStream(int column, InputStream value) throws SQLException {
        throw SqlExceptions.unsupported("updateBinaryStream");
    }

    @Override
    public void updateBinaryStream(String label, InputStream value) throws SQLException {
        throw SqlExceptions.unsupported("updateBinaryStream");
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, int length) throws SQLException {
        throw SqlExceptions.unsupported("updateBinaryStream");
    }

    @Override
    public void updateBinaryStream(String label, InputStream value, int length) throws SQLException {
        throw SqlExceptions.unsupported("updateBinaryStream");
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateBinaryStream");
    }

    @Override
    public void updateBinaryStream(String label, InputStream value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateBinaryStream");
    }

    @Override
    public void updateCharacterStream(int column, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateCharacterStream");
    }

    @Override
    public void updateCharacterStream(String label, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateCharacterStream");
    }

    @Override
    public void updateCharacterStream(int column, Reader value, int length) throws SQLException {
        throw SqlExceptions.unsupported("updateCharacterStream");
    }

    @Override
    public void updateCharacterStream(String label, Reader value, int length) throws SQLException {
        throw SqlExceptions.unsupported("updateCharacterStream");
    }

    @Override
    public void updateCharacterStream(int column, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateCharacterStream");
    }

    @Override
    public void updateCharacterStream(String label, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateCharacterStream");
    }

    @Override
    public void updateNCharacterStream(int column, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateNCharacterStream");
    }

    @Override
    public void updateNCharacterStream(String label, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateNCharacterStream");
    }

    @Override
    public void updateNCharacterStream(int column, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateNCharacterStream");
    }

    @Override
    public void updateNCharacterStream(String label, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateNCharacterStream");
    }

    @Override
    public void updateBlob(int column, InputStream value) throws SQLException {
        throw SqlExceptions.unsupported("updateBlob");
    }

    @Override
    public void updateBlob(String label, InputStream value) throws SQLException {
        throw SqlExceptions.unsupported("updateBlob");
    }

    @Override
    public void updateBlob(int column, InputStream value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateBlob");
    }

    @Override
    public void updateBlob(String label, InputStream value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateBlob");
    }

    @Override
    public void updateClob(int column, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateClob");
    }

    @Override
    public void updateClob(String label, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateClob");
    }

    @Override
    public void updateClob(int column, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateClob");
    }

    @Override
    public void updateClob(String label, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateClob");
    }

    @Override
    public void updateNClob(int column, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateNClob");
    }

    @Override
    public void updateNClob(String label, Reader value) throws SQLException {
        throw SqlExceptions.unsupported("updateNClob");
    }

    @Override
    public void updateNClob(int column, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateNClob");
    }

    @Override
    public void updateNClob(String label, Reader value, long length) throws SQLException {
        throw SqlExceptions.unsupported("updateNClob");
    }
}
