package dev.tenon.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDBC URL, split into its credentials and the rest. Drivers print their URL in errors and logs, so they get only the rest. */
final class JdbcUrl {
    private static final String PASSWORD_KEY = "[\\w.-]*(?:password|passwd|pwd|secret|secretkey)\\d?";
    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w:+]*//");

    /** What follows the login: hosts with their ports, perhaps a database, and options. Only an option may have an at sign. */
    private static final Pattern ADDRESS = Pattern.compile(
            "(?s)(?:[\\w.,%=\\s-]|:\\d+(?=[/?;,\\]]|$)|\\[[^@]*?]|\\([^)]*\\))*+(?:/[^@?;]*)?(?:[?;][^@=]*(?:=.*)?)?");

    /** As in {@code address=(host=db)(password=x)} and {@code (host=db,password=x)}. */
    private static final Pattern PASSWORD_OF_HOST = Pattern.compile(
            "(?is)([(,])\\s*(" + PASSWORD_KEY
                    + ")\\s*=(.*?)(?:,(?=\\s*\\w+\\s*=)|(\\))(?=\\(\\s*\\w+\\s*=|,\\s*(?:address\\s*=|\\()|]?(?:/[\\w$-]*)?(?:\\?|$)))");

    private static final Pattern USER_ALONE = Pattern.compile("([\\w.%-]+)@");
    private static final Pattern USER_OPTION = Pattern.compile("(?i)[?&;(,]\\s*user\\s*=[^&;)]*");

    private final RemoteDialect dialect;
    private final Map<String, String> credentials = new HashMap<>();
    private final List<String> suspects = new ArrayList<>();
    private final String text;

    JdbcUrl(String given, RemoteDialect dialect) {
        this.dialect = dialect;
        this.text = withoutPasswordOptions(withoutHostPasswords(withoutLogin(given.strip())));
        if (dialect != RemoteDialect.H2 && text.matches("(?s)[^?;(]*@.*")) {
            throw invalid("The URL has an @ that follows no //user:password; write %40 for it in a database's name");
        }
    }

    /** The URL without any password. */
    String text() {
        return text;
    }

    /** The credentials that were removed, as driver properties. */
    Map<String, String> credentials() {
        return credentials;
    }

    /**
     * Options that directly follow a password. They are masked too, since they would be part of a password that contains the
     * separator.
     */
    List<String> suspects() {
        return suspects;
    }

    /** Whether the URL could also be read as {@code //user:password@host}, with a password that looks like a port and options. */
    boolean mayHoldLogin() {
        return USER_OPTION.matcher(text).replaceAll("").contains("@");
    }

    /** Whether the URL sets an option whose name matches the regular expression. */
    boolean sets(String names) {
        return Pattern.compile("(?i)[?&;(,]\\s*(?:" + names + ")\\s*(?:[=&]|$)")
                .matcher(text)
                .find();
    }

    /** The login ends at the first at sign that an address follows, so a password may have any character. */
    private String withoutLogin(String url) {
        Matcher scheme = SCHEME.matcher(url);
        if (!scheme.lookingAt() || isAddress(url.substring(scheme.end()))) {
            return url;
        }
        int colon = url.indexOf(':', scheme.end());
        int last = url.lastIndexOf('@');
        if (colon < 0 || last < colon) {
            Matcher user = USER_ALONE.matcher(url).region(scheme.end(), url.length());
            if (!user.lookingAt()) {
                return url;
            }
            credentials.put("user", decode(user.group(1)));
            return scheme.group() + url.substring(user.end());
        }
        int end = url.indexOf('@', colon);
        while (end < last && !isAddress(url.substring(end + 1))) {
            end = url.indexOf('@', end + 1);
        }
        // A plus stands for a space only in an option.
        credentials.put("user", decode(url.substring(scheme.end(), colon).replace("+", "%2B")));
        credentials.put("password", decode(url.substring(colon + 1, end).replace("+", "%2B")));
        return scheme.group() + url.substring(end + 1);
    }

    /**
     * Whether the text is an address without a login. An at sign in an option other than user or password is accepted only
     * after a plain {@code host/database?}.
     */
    private static boolean isAddress(String text) {
        String rest = PASSWORD_OF_HOST.matcher(text).replaceAll("$1$4");
        String others =
                USER_OPTION.matcher(rest).replaceAll("?").replaceAll("(?is)[?&;]\\s*" + PASSWORD_KEY + "\\s*=.*", "");
        return ADDRESS.matcher(rest).matches()
                && (!others.contains("@") || others.matches("(?s)[^/?;]*/[^/?;]*[?;].*"));
    }

    private String withoutHostPasswords(String url) {
        if (dialect != RemoteDialect.MYSQL) {
            return url;
        }
        return PASSWORD_OF_HOST.matcher(url).replaceAll(found -> {
            keep(found.group(2), decode(found.group(3).strip()));
            boolean first = found.group(1).equals("(");
            boolean last = found.group(4) != null;
            return last ? (first ? "" : ")") : found.group(1);
        });
    }

    /** A password runs up to the next separator that a name and an equals sign follow. */
    private String withoutPasswordOptions(String url) {
        String separator = dialect.separator();
        Matcher option = Pattern.compile("(?is)(?<=[?&;])\\s*(" + PASSWORD_KEY + ")\\s*=(.*?)(?:(?<!\\\\)" + separator
                        + "(?=\\s*([\\w.-]+)\\s*=([^" + separator + "]*)|$)|$)")
                .matcher(url);
        return option.replaceAll(found -> {
                    String value = found.group(2);
                    keep(
                            found.group(1),
                            dialect == RemoteDialect.H2
                                    ? value.replace("\\;", ";")
                                    : url.startsWith("jdbc:mariadb:") ? value : decode(value));
                    if (found.group(3) != null) {
                        suspects.addAll(List.of(found.group(3) + "=" + found.group(4), found.group(3)));
                    }
                    return "";
                })
                .replaceFirst("[?&;]$", "");
    }

    private void keep(String name, String password) {
        String earlier = credentials.put(name.matches("(?i)password|passwd|pwd") ? "password" : name, password);
        if (earlier != null && !earlier.equals(password)) {
            throw invalid("The URL has two different passwords; give the one as the option PASSWORD");
        }
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw invalid(
                    "The login in the URL has a % without two hex digits; give it as the options USER and PASSWORD");
        }
    }

    private static TenonException invalid(String message) {
        return new TenonException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
