package dev.tenon.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Connects to {@code jdbc:tenon:}, a private database that lives until its connection closes, or to {@code
 * jdbc:tenon:FOLDER}, the one that is kept in a folder.
 *
 * <p>Settings come as properties, or after the URL as {@code ?name=value&name=value}; the URL wins.
 */
public final class TenonDriver implements Driver {
    private static final String PREFIX = "jdbc:tenon:";
    /** Pools and tools send these whether or not a database has users. */
    private static final Set<String> IGNORED_PROPERTIES = Set.of("user", "password");

    static {
        try {
            DriverManager.registerDriver(new TenonDriver());
        } catch (SQLException failure) {
            throw new ExceptionInInitializerError(failure);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Map<String, String> settings = settings(url, properties);
        Database database = open(url.substring(PREFIX.length()).split("\\?", 2)[0]);
        try {
            Session session = database.openSession();
            settings.forEach(session::set);
            return new JdbcConnection(url, database, session);
        } catch (DatabaseException failure) {
            database.close();
            throw Errors.of(failure);
        }
    }

    @Override
    public boolean acceptsURL(@Nullable String url) {
        return url != null && url.startsWith(PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) throws SQLException {
        Map<String, String> given = acceptsURL(url) ? settings(url, properties) : Map.of();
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

    /** Compliance takes all of SQL-92's entry level, which has grants, cursors and CHECK. */
    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw Errors.unsupported("getParentLogger");
    }

    static int versionPart(int part) {
        return Integer.parseInt(Database.version().split("\\D", -1)[part]);
    }

    private static Database open(String folder) throws SQLException {
        try {
            return Errors.translating(() -> folder.isEmpty() ? Database.open() : Database.open(Path.of(folder)));
        } catch (InvalidPathException invalid) {
            throw Errors.invalidArgument("'" + folder + "' in the URL is not a path: " + invalid.getReason());
        }
    }

    private static Map<String, String> settings(String url, @Nullable Properties properties) throws SQLException {
        String[] parts = url.substring(PREFIX.length()).split("\\?", 2);

        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (properties != null) {
            properties.stringPropertyNames().forEach(name -> settings.put(name, properties.getProperty(name)));
            // The names above leave out values that are not strings, as after put("threads", 4).
            properties.forEach((name, value) -> settings.put(name.toString(), value.toString()));
        }
        if (parts.length > 1) {
            addQuery(parts[1], settings);
        }
        IGNORED_PROPERTIES.forEach(settings::remove);
        return settings;
    }

    private static void addQuery(String query, Map<String, String> settings) throws SQLException {
        for (String pair : query.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2) {
                settings.put(sides[0], decode(sides[1]));
            } else if (!pair.isEmpty()) {
                throw Errors.invalidArgument("'" + pair + "' in the URL has no value; write name=value");
            }
        }
    }

    /** A plus stays a plus, as in {@code time_zone=+02:00}. */
    private static String decode(String value) throws SQLException {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw Errors.invalidArgument("'" + value + "' in the URL has a % without two hex digits; write %25 for %");
        }
    }
}
