package dev.tenon.spark;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Fails fast if a standalone master is unreachable, which Spark takes a minute to report. */
final class MasterCheck {
    private static final String STANDALONE = "spark://";
    private static final int CONNECT_MILLIS = 5000;

    private MasterCheck() {}

    /** The URL may list several masters, of which one must be reachable. */
    static void checkReachable(String url) {
        if (!url.startsWith(STANDALONE)) {
            return;
        }
        List<String> problems = new ArrayList<>();
        for (String master : url.substring(STANDALONE.length()).split(",", -1)) {
            InetSocketAddress address = addressOf(master, url);
            try (Socket socket = new Socket()) {
                socket.connect(address, CONNECT_MILLIS);
                return;
            } catch (IOException failure) {
                problems.add(
                        address.isUnresolved()
                                ? "there is no host " + address.getHostString()
                                : String.valueOf(failure.getMessage()));
            }
        }
        throw new TenonException(
                ErrorCode.CLUSTER, "Cannot reach the Spark master at " + url + ": " + String.join("; ", problems));
    }

    private static InetSocketAddress addressOf(String master, String url) {
        try {
            URI parsed = URI.create(STANDALONE + master);
            return new InetSocketAddress(parsed.getHost(), parsed.getPort());
        } catch (IllegalArgumentException malformed) {
            throw new TenonException(
                    ErrorCode.CLUSTER, "\"" + url + "\" needs a host and a port, as in spark://host:7077", malformed);
        }
    }
}
