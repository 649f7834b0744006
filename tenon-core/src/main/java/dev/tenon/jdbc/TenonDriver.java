package dev.tenon.jdbc;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver. {@code jdbc:tenon:} opens a private database that lasts until its connection closes, and {@code
 * jdbc:tenon:FOLDER} opens the database stored in that folder.
 *
 * <p>Settings are given as properties, or in the URL as {@code ?name=value&name=value}, which takes precedence. The
 * option {@code allowed_folders}, a comma-separated list, {@linkplain Session#confineTo confines} the connection's file
 * access.
 */
public final class TenonDriver implements Driver {

    static {
        try {
            DriverManager.registerDriver(new TenonDriver());
        } catch (SQLException failure) {
            throw new ExceptionInInitializerError(failure);
        }
    }

    /** For {@link java.util.ServiceLoader}, and for tools that load a driver by its name. */
    public TenonDriver() {}

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        return acceptsURL(url) ? ConnectionUrl.parse(url, properties).connect() : null;
    }

    @Override
    public boolean acceptsURL(@Nullable String url) {
        return url != null && url.startsWith(ConnectionUrl.PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) throws SQLException {
        Map<String, String> given =
                acceptsURL(url) ? ConnectionUrl.parse(url, properties).options() : Map.of();
        List<DriverPropertyInfo> all = new ArrayList<>();
        for (Setting<?> setting : Setting.all()) {
            String value = given.getOrDefault(setting.name(), Settings.DEFAULTS.show(setting));
            DriverPropertyInfo property = new DriverPropertyInfo(setting.name(), value);
            property.description = setting.description();
            all.add(property);
        }
        return all.toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return versionPart(0);
    }

    @Override
    public int getMinorVersion() {
        return versionPart(1);
    }

    /** False: compliance requires all of SQL-92 Entry Level, including grants, cursors and CHECK. */
    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw SqlExceptions.unsupported("getParentLogger");
    }

    static int versionPart(int part) {
        return Integer.parseInt(Database.version().split("\\D", -1)[part]);
    }
}
