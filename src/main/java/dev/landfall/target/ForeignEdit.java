package dev.landfall.target;

/**
 * Another engine has changed a table's rows since the last commit.
 *
 * @param evidence a clause
 * @param version the one that Landfall left
 * @param touchesHistory whether closed versions have changed, or cannot be shown to be the same
 */
public record ForeignEdit(String evidence, long version, boolean touchesHistory) {}
