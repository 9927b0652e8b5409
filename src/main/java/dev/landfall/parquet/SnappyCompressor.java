package dev.landfall.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Stands in for parquet-java's own Snappy codec, which needs Hadoop. */
final class SnappyCompressor implements BytesInputCompressor {
    private final PageBuffer raw = new PageBuffer();
    private byte[] compressed = new byte[0];

    /** The result is valid until the next call. The page store copies it at once. */
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        raw.reset();
        page.writeAllTo(raw);
        int most = Snappy.maxCompressedLength(raw.size());
        if (compressed.length < most) {
            compressed = new byte[most];
        }
        return BytesInput.from(compressed, 0, Snappy.compress(raw.array(), 0, raw.size(), compressed, 0));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}

    private static final class PageBuffer extends ByteArrayOutputStream {

        byte[] array() {
            return buf;
        }
    }
}
