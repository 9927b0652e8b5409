package dev.landfall.util.http;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.Header;

/** A response of any status. The caller closes it, or its body; what is unread by then is not downloaded. */
public record Response(String url, int status, List<Header> headers, InputStream body) implements Closeable {
    public Optional<String> header(String name) {
        return headers(name).reduce((first, last) -> last);
    }

    public Stream<String> headers(String name) {
        return headers.stream()
                .filter(header -> header.getName().equalsIgnoreCase(name))
                .map(Header::getValue);
    }

    /** The service's clock, or ours if it gave none. */
    public Instant clock() {
        return header("Date").map(DateUtils::parseStandardDate).orElseGet(Instant::now);
    }

    public boolean isGzip() {
        return header("Content-Encoding").filter("gzip"::equalsIgnoreCase).isPresent();
    }

    public Response withBody(InputStream other) {
        return new Response(url, status, headers, other);
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
