package dev.tenon.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A remote database's address and login. No method exposes a password. */
public final class Server {
    private static final List<String> OPTIONS = List.of("user", "password", "password_env", "schema");

    /** The URL options that choose whether to use TLS with a MySQL server. */
    private static final String TLS_OPTIONS = "sslMode|useSSL";

    /** A mode of MySQL's driver that MariaDB's lacks. It is the default here, so it is removed from the URL. */
    private static final Pattern TLS_PREFERRED = Pattern.compile("(?i)(?<=[?&])sslMode=PREFERRED(&|$)");

    private final RemoteDialect dialect;
    private final JdbcUrl url;
    private final Map<String, String> credentials = new HashMap<>();
    private final @Nullable String schema;

    private Server(String given, Map<String, String> options) {
        this.dialect = RemoteDialect.of(given);
        this.schema = options.get("schema");
        this.url = new JdbcUrl(
                dialect == RemoteDialect.MYSQL ? TLS_PREFERRED.matcher(given).replaceAll("") : given, dialect);
        credentials.putAll(url.credentials());
        Optional.ofNullable(options.get("user")).ifPresent(user -> credentials.put("user", user));
        Optional.ofNullable(options.get("password"))
                .or(() -> Optional.ofNullable(options.get("password_env")).map(Server::variable))
                .ifPresent(password -> credentials.put("password", password));
    }

    /** Takes the URL and options of ATTACH, with option names in lower case. */
    public static Server of(String url, Map<String, String> options) {
        if (!OPTIONS.containsAll(options.keySet())
                || options.keySet().containsAll(List.of("password", "password_env"))) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "ATTACH takes the options USER, SCHEMA, and one of PASSWORD and PASSWORD_ENV");
        }
        return new Server(url, options);
    }

    RemoteDialect dialect() {
        return dialect;
    }

    /** The schema to attach, if it is not the connection's default. */
    Optional<String> schema() {
        return Optional.ofNullable(schema);
    }

    /** A key that is equal for servers that can share a connection. A MySQL connection reaches all databases of its server. */
    Object identity() {
        return List.of(
                dialect == RemoteDialect.MYSQL ? url.text().replaceFirst("(//[^/?]*)/[^?]*", "$1") : url.text(),
                credentials);
    }

    Connection connect() throws SQLException {
        // MariaDB's driver, which Tenon ships, speaks to MySQL too.
        for (String candidate : List.of(url.text(), url.text().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"))) {
            Optional<Driver> driver = driverOf(candidate);
            if (driver.isPresent()) {
                try {
                    return connect(driver.get(), candidate);
                } catch (SQLException | RuntimeException failure) {
                    if (url.mayHoldLogin()) {
                        throw new SQLException(
                                "the connection failed. The driver's reason is left out, since the URL has an @ that may end a password; give a login as the options USER and PASSWORD, and write %40 for any other @");
                    }
                    throw failure;
                }
            }
        }
        throw new SQLException("no JDBC driver on the class path takes its URL; check the URL, and add the driver of "
                + dialect.title());
    }

    /** Wraps a driver's error, with passwords masked. The cause is not attached, since its message may contain them. */
    TenonException failure(String action, Exception cause) {
        String reason = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        List<String> secrets = new ArrayList<>(url.suspects());
        credentials.forEach((name, value) -> secrets.add(0, name.equals("user") ? "" : value));
        for (String secret : secrets) {
            if (!secret.isEmpty()) {
                // Masking inside ordinary words would reveal a short password.
                reason = reason.replaceAll("(?i)(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})", "***");
            }
        }
        return new TenonException(ErrorCode.REMOTE, "Cannot " + action + ": " + reason.strip());
    }

    /** Uses TLS if the server offers it, as all the drivers but MariaDB's do by themselves. */
    private Connection connect(Driver driver, String address) throws SQLException {
        if (dialect == RemoteDialect.MYSQL && !RemoteDialect.isOfConnectorJ(driver) && !url.sets(TLS_OPTIONS)) {
            try {
                return connect(driver, address, Map.of("sslMode", "trust"));
            } catch (SQLException failure) {
                if (url.sets("requireSSL(?==true)")
                        || !String.valueOf(failure.getMessage()).contains("ssl not enabled in the server")) {
                    throw failure;
                }
            }
        }
        return connect(driver, address, Map.of());
    }

    private Connection connect(Driver driver, String address, Map<String, String> more) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(dialect.driverProperties());
        // Without TLS, MySQL 8 takes a password only under its RSA key.
        if (dialect == RemoteDialect.MYSQL && !url.sets("allowPublicKeyRetrieval|serverRsaPublicKeyFile")) {
            properties.setProperty("allowPublicKeyRetrieval", "true");
        }
        properties.putAll(more);
        properties.putAll(credentials);
        return requireNonNull(driver.connect(address, properties));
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
