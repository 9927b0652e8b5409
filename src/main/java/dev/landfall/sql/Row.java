package dev.landfall.sql;

import dev.landfall.table.Names;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One row of a small result. Every value is the driver's text, so no time zone of Java's touches it. */
public record Row(Map<String, Optional<String>> cells) {
    public Set<String> names() {
        return cells.keySet();
    }

    /** A column's name as the database spells it. */
    public Optional<String> name(String typed) {
        return Names.match(typed, names());
    }

    public Optional<String> value(String typed) {
        return name(typed).flatMap(cells::get);
    }
}
