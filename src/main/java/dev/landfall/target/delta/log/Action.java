package dev.landfall.target.delta.log;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** One line of a commit, or one row of a checkpoint. One member is set, or none for a kind that we have no use for. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Action(
        @Nullable JsonNode commitInfo,
        @Nullable Protocol protocol,
        @Nullable Metadata metaData,
        @Nullable Txn txn,
        @Nullable AddFile add,
        @Nullable RemoveFile remove) {

    /** The latest {@code version} of each application outlives checkpoints. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Txn(String appId, long version, @Nullable Long lastUpdated) {}

    public static Action ofInfo(JsonNode commitInfo) {
        return new Action(commitInfo, null, null, null, null, null);
    }

    public static Action of(Protocol protocol) {
        return new Action(null, protocol, null, null, null, null);
    }

    public static Action of(Metadata metaData) {
        return new Action(null, null, metaData, null, null, null);
    }

    public static Action of(Txn txn) {
        return new Action(null, null, null, txn, null, null);
    }

    public static Action of(AddFile add) {
        return new Action(null, null, null, null, add, null);
    }

    public static Action of(RemoveFile remove) {
        return new Action(null, null, null, null, null, remove);
    }

    public boolean changesData() {
        return (add != null && add.dataChange()) || (remove != null && remove.dataChange());
    }
}
