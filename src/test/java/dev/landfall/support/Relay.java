package dev.landfall.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Passes TCP connections on to a server on this machine, and can cut or stall them. */
public final class Relay implements AutoCloseable {
    private static final Pattern PORT = Pattern.compile("(?<=127\\.0\\.0\\.1:)\\d+");

    public final AtomicInteger connections = new AtomicInteger();
    public final AtomicInteger mostAtOnce = new AtomicInteger();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicLong budget = new AtomicLong(Long.MAX_VALUE);
    private final ServerSocket listener =
            Unchecked.get(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final String target;
    private final Queue<Socket> clients = new ConcurrentLinkedQueue<>();
    private volatile boolean down;
    private volatile boolean stalls;
    private volatile Consumer<String> onRequest = request -> {};

    public Relay(TestDatabase db) {
        this(db.url());
    }

    public Relay(String url) {
        target = url;
        int port = Integer.parseInt(
                PORT.matcher(target).results().findFirst().orElseThrow().group());
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                if (down) {
                    client.close();
                    continue;
                }
                clients.add(client);
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                connections.incrementAndGet();
                mostAtOnce.accumulateAndGet(open.incrementAndGet(), Math::max);
                threads.submit(() -> copy(client, server, false));
                threads.submit(() -> copy(server, client, true));
            }
        });
    }

    public String url() {
        return PORT.matcher(target).replaceFirst("" + listener.getLocalPort());
    }

    /** Cuts one connection, once the database has sent this much more. */
    public void cutAfter(long bytes) {
        stalls = false;
        budget.set(bytes);
    }

    /** Holds back all answers, once the database has sent this much more. */
    public void stallAfter(long bytes) {
        stalls = true;
        budget.set(bytes);
    }

    /** Acts just before the {@code nth} request that holds this text reaches the database. */
    public void before(int nth, String text, Runnable action) {
        AtomicInteger seen = new AtomicInteger();
        onRequest = request -> {
            if (request.contains(text) && seen.incrementAndGet() == nth) {
                action.run();
            }
        };
    }

    public boolean isStalled() {
        return stalls && budget.get() < 0;
    }

    /** Cuts every connection, and takes no new one. */
    public void goDown() {
        down = true;
        clients.forEach(client -> Unchecked.run(client::close));
    }

    public void heal() {
        down = false;
        cutAfter(Long.MAX_VALUE);
    }

    private Void copy(Socket from, Socket to, boolean isAnswer) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[8192];
            for (int count = from.getInputStream().read(buffer);
                    count >= 0;
                    count = from.getInputStream().read(buffer)) {
                if (isAnswer && budget.addAndGet(-count) < 0) {
                    if (!stalls) {
                        heal();
                        return null;
                    }
                    Unchecked.await(() -> !stalls);
                }
                if (!isAnswer) {
                    onRequest.accept(new String(buffer, 0, count, UTF_8));
                }
                to.getOutputStream().write(buffer, 0, count);
            }
            return null;
        } finally {
            open.addAndGet(isAnswer ? 0 : -1);
        }
    }

    @Override
    public void close() {
        heal();
        Unchecked.run(listener::close);
        threads.shutdownNow();
    }
}
