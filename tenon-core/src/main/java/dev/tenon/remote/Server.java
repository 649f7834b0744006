package dev.tenon.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.Serializable;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, and how to log in. A password is kept apart from the URL, which drivers quote in their errors and
 * logs. No method gives it out.
 */
public final class Server implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final List<String> OPTIONS = List.of("user", "password", "password_env", "schema");
    /** As in {@code //name:password@host}, and not as in {@code //host:5432/shop?user=name@domain}. */
    private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("(?s)//([^/:@?\\[]*):(?!\\d+[/?,])(.*)@");

    private final Dialect dialect;
    private final Properties properties = new Properties();
    private final String url;
    private final @Nullable String schema;

    private Server(String given, Map<String, String> options) {
        this.dialect = Dialect.of(given);
        this.schema = options.get("schema");
        properties.putAll(dialect.driverProperties());
        this.url = withoutLogin(withoutPasswords(given.strip()));
        Optional.ofNullable(options.get("user")).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(options.get("password"))
                .or(() -> Optional.ofNullable(options.get("password_env")).map(Server::variable))
                .ifPresent(password -> properties.setProperty("password", password));
    }

    /** Takes what ATTACH was given, with the names of the options in lower case. */
    public static Server of(String url, Map<String, String> options) {
        if (!OPTIONS.containsAll(options.keySet())
                || options.keySet().containsAll(List.of("password", "password_env"))) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "ATTACH takes the options USER, SCHEMA, and one of PASSWORD and PASSWORD_ENV");
        }
        return new Server(url, options);
    }

    Dialect dialect() {
        return dialect;
    }

    /** The one whose tables are wanted, if not that of the connection. */
    Optional<String> schema() {
        return Optional.ofNullable(schema);
    }

    Connection connect() throws SQLException {
        // MariaDB's driver, which Tenon ships, speaks to MySQL too.
        for (String candidate : List.of(url, url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"))) {
            Optional<Driver> driver = driverOf(candidate);
            if (driver.isPresent()) {
                return requireNonNull(driver.get().connect(candidate, (Properties) properties.clone()));
            }
        }
        throw new SQLException("no JDBC driver on the class path takes its URL; check the URL, and add the driver of "
                + dialect.title());
    }

    /** The cause is left out, since its message has not been cleaned. */
    TenonException failure(String action, Exception cause) {
        String reason = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        for (String name : properties.stringPropertyNames()) {
            if (name.matches("(?i).*(password|pwd)\\d?")
                    && !properties.getProperty(name).isEmpty()) {
                reason = reason.replace(properties.getProperty(name), "***");
            }
        }
        return new TenonException(ErrorCode.REMOTE, "Cannot " + action + ": " + reason.strip());
    }

    private String withoutPasswords(String given) {
        String separator = dialect.separator();
        Matcher password = Pattern.compile(
                        "(?i)(?<=[?&;])(\\w*(?:password|pwd)\\d?)=([^" + separator + "]*)" + separator + "?")
                .matcher(given);
        return password.replaceAll(found -> {
                    String name = found.group(1).matches("(?i)password|pwd") ? "password" : found.group(1);
                    properties.setProperty(
                            name,
                            given.matches("jdbc:(postgresql|mysql):.*") ? decode(found.group(2)) : found.group(2));
                    return "";
                })
                .replaceFirst("[?&;]$", "");
    }

    private String withoutLogin(String given) {
        return LOGIN_BEFORE_HOST.matcher(given).replaceFirst(found -> {
            properties.setProperty("user", decode(found.group(1)));
            properties.setProperty("password", decode(found.group(2)));
            return "//";
        });
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The login in the URL has a % without two hex digits; give it as the options USER and PASSWORD");
        }
    }

    /** The error leaves out the name, which may be a password in the wrong option. */
    private static String variable(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, "The environment has no variable of the name that PASSWORD_ENV gives");
        }
        return value;
    }

    private static Optional<Driver> driverOf(String url) {
        try {
            return Optional.of(DriverManager.getDriver(url));
        } catch (SQLException none) {
            return Optional.empty();
        }
    }
}
