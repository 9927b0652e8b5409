package dev.landfall.target;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;

/** A process that claims tables. The start time tells it from a later process with the same id. */
public record ClaimHolder(String host, long pid, long startedAtMillis) {
    public static ClaimHolder thisProcess() {
        return new ClaimHolder(hostName(), ProcessHandle.current().pid(), startOf(ProcessHandle.current()));
    }

    /** Whether {@code other} is certainly not writing: it is this process, or ran on this host and has ended. */
    boolean mayReplace(ClaimHolder other) {
        return equals(other)
                || (host.equals(other.host)
                        && ProcessHandle.of(other.pid)
                                .filter(process -> startOf(process) == other.startedAtMillis)
                                .isEmpty());
    }

    private static long startOf(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    /** The kernel's answer comes first, because Java's asks a name server. */
    private static String hostName() {
        Path kernel = Path.of("/proc/sys/kernel/hostname");
        try {
            return Files.exists(kernel)
                    ? Files.readString(kernel).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return UUID.randomUUID().toString();
        }
    }

    @Override
    public String toString() {
        return "process " + pid + " on " + host;
    }
}
