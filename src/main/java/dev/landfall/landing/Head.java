package dev.landfall.landing;

import java.util.UUID;

/** The empty file whose name points to a table's current record. Renaming it is the only way to change state. */
record Head(String id, JournalRecord record) {
    static final String PREFIX = "_landfall_head_";

    static Head of(JournalRecord record) {
        return new Head(record.sequence() + "_" + UUID.randomUUID(), record);
    }

    static String recordFile(String id) {
        return TableFolder.OURS + "record_" + id + ".json";
    }

    String file() {
        return PREFIX + id;
    }

    String recordFile() {
        return recordFile(id);
    }
}
