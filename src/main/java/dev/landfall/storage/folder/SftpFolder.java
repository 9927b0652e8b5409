package dev.landfall.storage.folder;

import com.dynatrace.hash4j.hashing.Hashing;
import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * A folder on an SFTP server.
 *
 * @param root ends in a slash, and is relative to the user's home unless it starts with one
 */
public record SftpFolder(SftpServer server, String root) implements SourceFolder {

    private static final int DEEPEST = 32;

    @Override
    public String location() {
        return server.address() + (root.startsWith("/") ? root : "/~/" + root.substring("./".length()));
    }

    @Override
    public void list(Glob include, Consumer<ListedFile> files) {
        server.with(root + include.folder(), channel -> {
            // The folder that include names may have yet to be made, but the connection's own must be there.
            channel.stat(literal(root));
            if (stat(channel, include.folder()).isPresent()) {
                list(channel, include, include.folder(), include.recurses() ? DEEPEST : -1, files);
            }
            return true;
        });
    }

    private void list(ChannelSftp channel, Glob include, String folder, int depthLeft, Consumer<ListedFile> files)
            throws SftpException {
        if (depthLeft == 0) {
            throw new Failure("Folders are nested over 32 deep at %s. Remove the link that leads in a circle."
                    .formatted(location() + folder));
        }
        // The channel can do nothing else while it lists.
        List<ChannelSftp.LsEntry> others = new ArrayList<>();
        List<RuntimeException> thrown = new ArrayList<>();
        AtomicBoolean isEmpty = new AtomicBoolean(true);
        channel.ls(literal(root + folder), entry -> {
            isEmpty.set(false);
            try {
                if (entry.getAttrs().isReg()) {
                    files.accept(describe(folder + entry.getFilename(), entry.getAttrs()));
                } else if (!Glob.isIgnored(entry.getFilename(), 0)) {
                    others.add(entry);
                }
                return ChannelSftp.LsEntrySelector.CONTINUE;
            } catch (RuntimeException e) {
                thrown.add(e);
                return ChannelSftp.LsEntrySelector.BREAK;
            }
        });
        if (!thrown.isEmpty()) {
            throw thrown.get(0);
        } else if (isEmpty.get()) {
            // OpenSSH lists a folder that the user may read, but not enter, as empty. This fails there.
            stat(channel, folder + ".");
        }
        for (ChannelSftp.LsEntry entry : others) {
            String name = folder + entry.getFilename();
            SftpATTRS facts = entry.getAttrs().isDir()
                    ? entry.getAttrs()
                    : stat(channel, name).orElse(null);
            if (facts == null || (entry.getAttrs().isLink() && isSecondName(channel, name, facts, include))) {
                continue;
            }
            if (!facts.isDir()) {
                files.accept(describe(name, facts));
            } else if (depthLeft > 0) {
                try {
                    list(channel, include, name + "/", depthLeft - 1, files);
                } catch (SftpException e) {
                    throw server.explain(root + name, e);
                }
            }
        }
    }

    private boolean isSecondName(ChannelSftp channel, String link, SftpATTRS facts, Glob include) throws SftpException {
        String inside = channel.realpath(root).replaceFirst("/?$", "/");
        // Not every server's realpath follows a link.
        String text = channel.readlink(literal(root + link));
        String target = channel.realpath(
                text.startsWith("/") ? text : root + link.substring(0, link.lastIndexOf('/') + 1) + text);
        return target.startsWith(inside)
                && !target.equals(inside + link)
                && include.reaches(target.substring(inside.length()), facts.isDir());
    }

    /** The protocol has no more than a size and a time in seconds to tell versions by. */
    private static ListedFile describe(String name, SftpATTRS facts) {
        long seconds = Integer.toUnsignedLong(facts.getMTime());
        long tag = Hashing.xxh3_64()
                .hashStream()
                .putLong(seconds)
                .putLong(facts.getSize())
                .getAsLong();
        return new ListedFile(name, tag, facts.getSize(), Instant.ofEpochSecond(seconds), null);
    }

    @Override
    public Optional<Path> fetch(ListedFile file, TempFolder temp) {
        if (file.name().contains("\uFFFD")) {
            throw new Failure("The name of %s is not UTF-8, so the file cannot be asked for. Rename it."
                    .formatted(location() + file.name()));
        }
        return server.with(root + file.name(), channel -> {
            Path copy = temp.newFile();
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(copy))) {
                channel.get(literal(root + file.name()), out);
            } catch (IOException e) {
                throw TempFolder.failure(e);
            } catch (SftpException e) {
                if (e.id != ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                    throw e;
                }
                return Optional.empty();
            }
            if (stat(channel, file.name())
                    .filter(facts -> describe(file.name(), facts).tag() == file.tag())
                    .isEmpty()) {
                return Optional.empty();
            }
            file.requireWhole(copy);
            return Optional.of(copy);
        });
    }

    /** Follows a link. Empty if there is nothing of that name. */
    private Optional<SftpATTRS> stat(ChannelSftp channel, String name) throws SftpException {
        try {
            return Optional.of(channel.stat(literal(root + name)));
        } catch (SftpException e) {
            if (e.id != ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** JSch takes a path for a glob. */
    private static String literal(String path) {
        return path.replaceAll("[\\\\*?]", "\\\\$0");
    }

    @Override
    public boolean hasStayed(ListedFile file) {
        return true;
    }

    @Override
    public void close() {
        server.close();
    }
}
