package dev.landfall.alert;

/** What a card says of a failed table. */
public record Alert(String pipeline, String table, String error, String window, String runId) {}
