package dev.landfall.source.jdbc.dialect;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sockets that take a long result in large reads. PostgreSQL sends 8 KiB at a time, and a reader that keeps up would be
 * woken for each piece, which costs both sides more than the bytes do. The driver finds this class by name.
 */
public final class GatheringSockets extends SocketFactory {
    @Override
    public Socket createSocket() {
        return new Socket() {
            private @Nullable InputStream gathered;

            @Override
            public synchronized InputStream getInputStream() throws IOException {
                if (gathered == null) {
                    gathered = new Gathered(super.getInputStream());
                }
                return gathered;
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw onlyUnconnected();
    }

    private static UnsupportedOperationException onlyUnconnected() {
        return new UnsupportedOperationException("The driver connects its sockets itself");
    }

    private static final class Gathered extends InputStream {
        /** The most that the JDK asks of the system at once. */
        private static final int LARGE_READ = 128 * 1024;

        /** The JDK keeps a buffer of a read's size for each thread, so short answers get short reads. */
        private static final int SHORT_READ = 4 * 1024;

        private static final long PAUSE_NANOS = 1_000_000;

        private final InputStream socket;
        private final byte[] buffer = new byte[LARGE_READ];
        private int at;
        private int end;

        Gathered(InputStream socket) {
            this.socket = socket;
        }

        @Override
        public int read() throws IOException {
            return fill() ? Byte.toUnsignedInt(buffer[at++]) : -1;
        }

        @Override
        public int read(byte[] to, int offset, int length) throws IOException {
            if (length > 0 && !fill()) {
                return -1;
            }
            int count = Math.min(length, end - at);
            System.arraycopy(buffer, at, to, offset, count);
            at += count;
            return count;
        }

        /** False at the end of the stream. */
        private boolean fill() throws IOException {
            if (at == end) {
                boolean flowing = end >= SHORT_READ;
                if (flowing && end < LARGE_READ / 2 && socket.available() < LARGE_READ / 2) {
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
                end = Math.max(socket.read(buffer, 0, flowing ? LARGE_READ : SHORT_READ), 0);
                at = 0;
            }
            return at < end;
        }

        @Override
        public int available() throws IOException {
            return at < end ? end - at : socket.available();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
