package dev.landfall.data;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a source that declares none, as they were found in its rows. They are part of the state format.
 *
 * @param watermark kept since only its values showed whether it has a time zone
 */
public record InferredColumns(
        List<Column> columns,
        @JsonInclude(JsonInclude.Include.NON_NULL) Origin.@Nullable Tracking watermark) {}
