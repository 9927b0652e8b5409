package dev.landfall.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.source.jdbc.dialect.GatheringSockets;
import dev.landfall.support.Unchecked;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class GatheringSocketsTest {
    @Test
    void bytesArriveAsSentWhateverThePieces() throws IOException {
        Random random = new Random(1);
        byte[] sent = new byte[3_000_000];
        random.nextBytes(sent);
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new GatheringSockets().createSocket()) {
            client.connect(listener.getLocalSocketAddress());
            CompletableFuture<Void> server =
                    CompletableFuture.runAsync(() -> Unchecked.run(() -> sendInPieces(listener, sent)));
            ByteArrayOutputStream received = new ByteArrayOutputStream();
            InputStream in = client.getInputStream();
            for (int next = in.read(); next >= 0; next = in.read()) {
                received.write(next);
                received.write(in.readNBytes(random.nextInt(1 << random.nextInt(19))));
            }
            server.join();
            assertThat(received.toByteArray()).isEqualTo(sent);
        }
    }

    private static void sendInPieces(ServerSocket listener, byte[] bytes) throws IOException {
        Random random = new Random(2);
        try (Socket server = listener.accept()) {
            for (int at = 0; at < bytes.length; ) {
                int length = Math.min(bytes.length - at, random.nextInt(1 << random.nextInt(18)));
                server.getOutputStream().write(bytes, at, length);
                at += length;
            }
        }
    }

    /** The driver looks for notices by reading with a short timeout. */
    @Test
    void timeoutLosesAndRepeatsNothing() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new GatheringSockets().createSocket()) {
            client.connect(listener.getLocalSocketAddress());
            try (Socket server = listener.accept()) {
                InputStream in = client.getInputStream();
                server.getOutputStream().write(1);
                assertThat(in.read()).isEqualTo(1);
                client.setSoTimeout(1);
                assertThatThrownBy(in::read)
                        .isInstanceOf(SocketTimeoutException.class)
                        .hasMessageContaining("timed out");
                client.setSoTimeout(0);
                server.getOutputStream().write(2);
                assertThat(in.read()).isEqualTo(2);
            }
        }
    }
}
