package dev.landfall.parquet;

import dev.landfall.util.TempFolder;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** A file that is read a piece at a time, wherever it is. */
public interface FileRanges {
    long size();

    /** Exactly {@code length} bytes. */
    byte[] read(long offset, int length);

    static FileRanges of(Path file) {
        return new FileRanges() {
            @Override
            public long size() {
                return file.toFile().length();
            }

            @Override
            public byte[] read(long offset, int length) {
                try (FileChannel channel = FileChannel.open(file)) {
                    return IOUtils.toByteArray(Channels.newInputStream(channel.position(offset)), length);
                } catch (IOException e) {
                    throw TempFolder.failure(e);
                }
            }
        };
    }
}
