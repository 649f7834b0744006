package dev.tenon.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** The {@link Wrapper} methods of a JDBC object that unwraps only to itself. */
abstract class SelfWrapper implements Wrapper {
    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!type.isInstance(this)) {
            throw SqlExceptions.invalidArgument("This object does not wrap a " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
