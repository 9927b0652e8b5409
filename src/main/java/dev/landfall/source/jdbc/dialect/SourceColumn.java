package dev.landfall.source.jdbc.dialect;

/** A column as the database describes it. The type name is in lower case. */
public record SourceColumn(String name, String typeName, int precision, int scale) {}
