package dev.landfall.storage.folder;

import static java.util.stream.Collectors.joining;

import com.jcraft.jsch.HostKey;
import com.jcraft.jsch.HostKeyRepository;
import com.jcraft.jsch.UserInfo;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that an SSH server may have. No other is trusted, and none is ever learnt. */
public final class HostKeys implements HostKeyRepository {

    private static final Pattern KEY = Pattern.compile(
            "(?<type>(?:ssh|ecdsa)-[\\w-]+) +(?<key>AAAA[A-Za-z0-9+/]+=*)|(?<fingerprint>SHA256:[A-Za-z0-9+/]{43})");

    private final Set<String> fingerprints = new HashSet<>();
    private final Set<String> types = new LinkedHashSet<>();
    private volatile @Nullable String refused;

    /** Takes lines as ssh-keyscan prints them, public keys, and SHA-256 fingerprints. */
    public HostKeys(String text) {
        for (Matcher found = KEY.matcher(text); found.find(); ) {
            if (found.group("fingerprint") != null) {
                fingerprints.add(found.group("fingerprint"));
            } else {
                fingerprints.add(fingerprint(Base64.getDecoder().decode(found.group("key"))));
                types.add(found.group("type"));
            }
        }
        if (fingerprints.isEmpty()) {
            throw new IllegalArgumentException(
                    "write a line that ssh-keyscan prints, or a fingerprint such as SHA256:...");
        }
    }

    private static String fingerprint(byte[] key) {
        try {
            return "SHA256:"
                    + Base64.getEncoder()
                            .withoutPadding()
                            .encodeToString(MessageDigest.getInstance("SHA-256").digest(key));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /** A server has several keys, and shows the first that the client asks for. So those of a pinned type go first. */
    String preferred(String algorithms) {
        Comparator<String> pinnedFirst =
                Comparator.comparing(name -> !types.contains(name.startsWith("rsa-sha2") ? "ssh-rsa" : name));
        return Stream.of(algorithms.split(",")).sorted(pinnedFirst).collect(joining(","));
    }

    /** The fingerprint of the last key that was not trusted. */
    Optional<String> refused() {
        return Optional.ofNullable(refused);
    }

    @Override
    public int check(String host, byte[] key) {
        refused = fingerprints.contains(fingerprint(key)) ? null : fingerprint(key);
        return refused == null ? OK : NOT_INCLUDED;
    }

    @Override
    public void add(HostKey key, UserInfo user) {}

    @Override
    public void remove(String host, String type) {}

    @Override
    public void remove(String host, String type, byte[] key) {}

    @Override
    public String getKnownHostsRepositoryID() {
        return "host-key";
    }

    @Override
    public HostKey[] getHostKey() {
        return new HostKey[0];
    }

    @Override
    public HostKey[] getHostKey(String host, String type) {
        return getHostKey();
    }
}
