package dev.tenon.remote;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Stands between a driver and a test's own server on loopback, counts what the server sends, and can lose it. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicLong received = new AtomicLong();
    private final AtomicInteger open = new AtomicInteger();
    private volatile long cutAt = Long.MAX_VALUE;

    Relay(int serverPort) throws IOException {
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                sockets.addAll(List.of(client, server));
                open.incrementAndGet();
                inBackground(() -> pass(client, server, false));
                inBackground(() -> pass(server, client, true));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    int openConnections() {
        return open.get();
    }

    long bytesReceivedDuring(Runnable work) {
        long before = received.get();
        work.run();
        return received.get() - before;
    }

    /** The connection that takes the count past this ends, as if the server had died. */
    void cutAfter(long bytes) {
        cutAt = received.get() + bytes;
    }

    void cutAll() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cutAll();
    }

    private void pass(Socket from, Socket to, boolean fromServer) throws IOException {
        byte[] buffer = new byte[8192];
        try (from;
                to) {
            for (int count = from.getInputStream().read(buffer);
                    count > 0;
                    count = from.getInputStream().read(buffer)) {
                if (fromServer && received.addAndGet(count) > cutAt) {
                    cutAt = Long.MAX_VALUE;
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } finally {
            open.addAndGet(fromServer ? 0 : -1);
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // A closed socket is how each of these ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
