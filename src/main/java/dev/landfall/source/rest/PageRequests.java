package dev.landfall.source.rest;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import dev.landfall.util.Names;
import dev.landfall.util.Secret;
import dev.landfall.util.TempFolder;
import dev.landfall.util.http.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Asks for single pages, and refuses an answer that is anything else.
 *
 * @param constants the parent's values, by the column that holds each
 */
record PageRequests(RestSource source, RestClient client, PageFiles files, Map<String, String> constants) {

    /** {@code number} counts from 1. */
    Answer get(String url, long number) {
        String name = "Page %d of %s".formatted(number, source.path());
        Path file = files.temp().newFile();
        Response response = client.download(url, file);
        Envelope envelope = envelope(name, file);
        return new Answer(url, response, envelope, files.read(name, file, constants));
    }

    private Envelope envelope(String name, Path file) {
        String recordsPath = String.join(".", files.dialect().recordsPath());
        Set<String> wanted = Stream.concat(
                        source.paging().paging().nextPath().stream(),
                        Stream.of(source.paging().totalPath(), source.paging().morePath())
                                .filter(Objects::nonNull))
                .collect(toSet());
        Envelope envelope;
        try {
            envelope = Envelope.read(file, recordsPath, wanted);
        } catch (JsonProcessingException e) {
            throw new Failure(
                    "%s is not whole JSON. If it is a login page, check the url and auth in landfall.connections.%s."
                            .formatted(name, client.name()),
                    e);
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
        Optional<Envelope.Report> error = isOneRecord()
                ? envelope.errorMember()
                        .filter(member ->
                                Names.match(member.name(), files.expected()).isEmpty())
                : envelope.error();
        if (error.isPresent()) {
            throw new Failure(
                    Message.format(
                            "%s came with status 200, but reports an error: %s %s",
                            name,
                            Message.reason(
                                    Secret.redact(error.get().name() + ": "
                                            + error.get().text()),
                                    files.showsValues()),
                            isOneRecord()
                                    ? "If that member is data, name it in types."
                                    : "Check the route's params, and the API."),
                    null);
        }
        if (envelope.unusablePath().isPresent()) {
            throw new Failure(
                    "%s has no single value at %s. In paging, name a number or a text outside any array, or a member of the records."
                            .formatted(name, envelope.unusablePath().get()));
        }
        if (envelope.isObject() && !source.placesRecords()) {
            throw new Failure("%s is an object, and no list of records. Say where they are with recordsPath: %s."
                    .formatted(
                            name,
                            envelope.arrays().isEmpty()
                                    ? "\"$\", if it is one record itself"
                                    : String.join(" or ", envelope.arrays())));
        }
        return envelope;
    }

    /** Then its members are data. */
    boolean isOneRecord() {
        return source.placesRecords() && files.dialect().recordsPath().isEmpty();
    }
}
