package dev.tenon.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A parsed JDBC URL, merged with its connection properties. Every option except {@link #ALLOWED_FOLDERS} is a setting.
 */
record ConnectionUrl(String text, String folder, Map<String, String> options) {
    static final String PREFIX = "jdbc:tenon:";
    static final String ALLOWED_FOLDERS = "allowed_folders";

    /** Pools and tools send these whether or not a database has users. */
    private static final Set<String> IGNORED_PROPERTIES = Set.of("user", "password");

    static ConnectionUrl parse(String url, @Nullable Properties properties) throws SQLException {
        if (!url.startsWith(PREFIX)) {
            throw SqlExceptions.invalidArgument("A URL of Tenon starts with " + PREFIX);
        }
        String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (properties != null) {
            properties.stringPropertyNames().forEach(name -> options.put(name, properties.getProperty(name)));
            // stringPropertyNames() leaves out values that are not strings, as after put("threads", 4).
            properties.forEach((name, value) -> options.put(name.toString(), value.toString()));
        }
        if (parts.length > 1) {
            addQuery(parts[1], options);
        }
        IGNORED_PROPERTIES.forEach(options::remove);
        return new ConnectionUrl(url, parts[0], options);
    }

    boolean hasFolder() {
        return !folder.isEmpty();
    }

    /** Opens the database and a connection that owns it: closing the connection closes the database. */
    Connection connect() throws SQLException {
        Path path = hasFolder() ? path(folder) : null;
        return connect(SqlExceptions.translating(() -> path == null ? Database.open() : Database.open(path)), true);
    }

    Connection connect(Database database, boolean ownsDatabase) throws SQLException {
        Session session = SqlExceptions.translating(database::openSession);
        JdbcConnection connection = new JdbcConnection(text, database, session, ownsDatabase);
        try {
            configure(session);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    private void configure(Session session) throws SQLException {
        String allowed = options.get(ALLOWED_FOLDERS);
        List<Path> folders = new ArrayList<>();
        for (String name : requireNonNullElse(allowed, "").split(",", -1)) {
            if (!name.isBlank()) {
                folders.add(path(name.strip()));
            }
        }
        try {
            options.forEach((name, value) -> {
                if (!name.equalsIgnoreCase(ALLOWED_FOLDERS)) {
                    session.set(name, value);
                }
            });
            if (allowed != null) {
                session.confineTo(folders);
            }
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }

    private static Path path(String name) throws SQLException {
        try {
            return Path.of(name);
        } catch (InvalidPathException invalid) {
            throw SqlExceptions.invalidArgument("'" + name + "' in the URL is not a path: " + invalid.getReason());
        }
    }

    private static void addQuery(String query, Map<String, String> options) throws SQLException {
        for (String pair : query.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2) {
                options.put(sides[0], decode(sides[1]));
            } else if (!pair.isEmpty()) {
                throw SqlExceptions.invalidArgument("'" + pair + "' in the URL has no value; write name=value");
            }
        }
    }

    /** Percent-decodes a value, but keeps a plus sign, as in {@code time_zone=+02:00}. */
    private static String decode(String value) throws SQLException {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw SqlExceptions.invalidArgument(
                    "'" + value + "' in the URL has a % without two hex digits; write %25 for %");
        }
    }
}
