package dev.landfall.landing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.table.Failure;
import dev.landfall.table.Json;
import java.io.IOException;

/** Reads our own files in the landing zone, each of which states the format it was written in. */
public final class StateFormat {
    public static final int VERSION = 1;

    private StateFormat() {}

    public static <T> T read(byte[] content, Class<T> type, String place) {
        try {
            JsonNode json = Json.MAPPER.readTree(content);
            int format = json.path("format").asInt();
            if (format > VERSION) {
                throw new Failure(
                        "%s has format %d, but this Landfall reads up to %d. Upgrade Landfall; nothing was changed."
                                .formatted(place, format, VERSION));
            }
            if (format < 1) {
                throw new Damaged(place + " has no format version", null);
            }
            return Json.MAPPER.treeToValue(json, type);
        } catch (IOException e) {
            throw new Damaged(place + " is not readable as a state record", e);
        }
    }
}
