package dev.landfall.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Stands in for parquet-java's own Snappy codec, which needs Hadoop. */
final class SnappyCompressor implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        PageBuffer raw = new PageBuffer(Math.toIntExact(page.size()));
        page.writeAllTo(raw);
        byte[] compressed = new byte[Snappy.maxCompressedLength(raw.size())];
        return BytesInput.from(compressed, 0, Snappy.compress(raw.array(), 0, raw.size(), compressed, 0));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}

    private static final class PageBuffer extends ByteArrayOutputStream {
        PageBuffer(int size) {
            super(size);
        }

        byte[] array() {
            return buf;
        }
    }
}
