package dev.landfall.source.file.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the members of each JSON record into the cells of a row, or with {@code explode} of one row for each element. Not thread-safe. */
final class JsonMembers {
    private static final Pattern HAS_MORE = Pattern.compile("(?i)has_?(more|next(_?page)?)");

    /** A place within a record. Two spellings that differ only in case or padding are one place. */
    private final class Member {

        final List<String> path;
        final Map<String, Member> bySpelling = new HashMap<>();
        final Map<String, Member> byIdentity = new HashMap<>();
        final boolean leadsToElements;
        final boolean isInElement;
        int column = -1;

        /** Which object it was last met in. */
        long lastObject;

        Member(List<String> path) {
            this.path = path;
            int shared = Math.min(path.size(), nesting.explode().size());
            boolean isOnPath = IntStream.range(0, shared)
                    .allMatch(step ->
                            path.get(step).equalsIgnoreCase(nesting.explode().get(step)));
            this.leadsToElements = isOnPath && shared == path.size();
            this.isInElement = isOnPath && shared == nesting.explode().size();
        }

        /** Whether it is an object within the record that holds the array. */
        boolean isBesideElements() {
            return leadsToElements
                    && !path.isEmpty()
                    && path.size() == nesting.explode().size() - 1;
        }

        boolean holdsElements() {
            return leadsToElements && path.size() == nesting.explode().size();
        }
    }

    private final Nesting nesting;
    private final Member root;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Member> byColumn = new HashMap<>();
    private final Cells record = new Cells();
    private final Cells elements = new Cells();
    private final Cells row = new Cells();

    /** For each element, how many of {@link #elements} there are up to its end. */
    private final List<Integer> elementEnds = new ArrayList<>();

    private int nextElement;
    private int spellings;
    private long objects;
    private boolean arrayIsKnown;
    private @Nullable Member index;

    /** {@code expected} are the names that the table is known to have. One of many pages need not have the array. */
    JsonMembers(Nesting nesting, List<String> expected, boolean isPage) {
        this.nesting = nesting;
        this.root = new Member(List.of());
        this.arrayIsKnown = isPage
                || !nesting.explodes()
                || expected.stream().anyMatch(name -> nesting.isOfElement(name) && !name.equals(Nesting.INDEX));
    }

    List<String> names() {
        return names;
    }

    /** Reads the object that the parser has just entered, and gives its first row. */
    Cells read(JsonParser json) throws IOException {
        record.begin(json.currentTokenLocation().getLineNr());
        elements.begin(record.line);
        elementEnds.clear();
        nextElement = 0;
        readMembers(json, root, record);
        return nesting.explodes() ? nextRow() : record;
    }

    boolean hasMoreRows() {
        return nextElement < elementEnds.size();
    }

    Cells nextRow() {
        row.begin(record.line);
        row.addAll(record, 0, record.count);
        row.hasNoElement = elementEnds.isEmpty();
        index = index == null ? new Member(List.of(Nesting.INDEX)) : index;
        row.add(
                column(index),
                Cells.Form.NUMBER,
                Integer.toString(row.hasNoElement ? Nesting.NO_ELEMENT : nextElement));
        if (!row.hasNoElement) {
            row.addAll(elements, nextElement == 0 ? 0 : elementEnds.get(nextElement - 1), elementEnds.get(nextElement));
            nextElement++;
        }
        return row;
    }

    /** A misspelt path would otherwise land nothing, and be green. */
    void requireExplodedArray() {
        if (objects > 0 && !arrayIsKnown) {
            throw new BadFileException(
                    "No record has the array %s. Mend explode.".formatted(String.join(".", nesting.explode())));
        }
    }

    private void readMembers(JsonParser json, Member parent, Cells into) throws IOException {
        long object = ++objects;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Member member = member(parent, name);
            if (member.lastObject == object) {
                throw new BadFileException(
                                json.currentLocation().getLineNr(), "The record has this name twice. Remove one.")
                        .in("'" + name + "'");
            }
            member.lastObject = object;
            JsonToken value = json.nextToken();
            if (value == JsonToken.VALUE_TRUE
                    && parent.isBesideElements()
                    && HAS_MORE.matcher(name).matches()) {
                throw new BadFileException(
                        record.line,
                        "%s says that the array is cut short. Land its elements from their own endpoint, with parent."
                                .formatted(String.join(".", member.path)));
            } else if (member.holdsElements()) {
                readElements(json, member);
            } else if (value == JsonToken.START_OBJECT && (nesting.flatten() || member.leadsToElements)) {
                readMembers(json, member, into);
            } else if (value != JsonToken.VALUE_NULL) {
                addValue(json, member, into);
            } else if (!nesting.flatten() && !member.leadsToElements) {
                // With flatten, a null may as well stand for an object, which has no column of its own.
                column(member);
            }
        }
    }

    /** JSON that was made from XML has a lone element without its array. */
    private void readElements(JsonParser json, Member array) throws IOException {
        arrayIsKnown = true;
        if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                readElement(json, array);
            }
        } else if (json.currentToken() != JsonToken.VALUE_NULL) {
            readElement(json, array);
        }
    }

    private void readElement(JsonParser json, Member array) throws IOException {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            readMembers(json, array, elements);
        } else if (json.currentToken() != JsonToken.VALUE_NULL) {
            addValue(json, array, elements);
        }
        elementEnds.add(elements.count);
    }

    private void addValue(JsonParser json, Member member, Cells into) throws IOException {
        JsonToken value = json.currentToken();
        if (value.isStructStart()) {
            String text = Json.copy(json, Limits.RECORD_BYTES)
                    .orElseThrow(() -> new BadFileException(
                            record.line,
                            "A nested value is longer than 16 MiB. If it holds the records, name it in recordsPath."));
            into.add(column(member), Cells.Form.TEXT, text);
        } else {
            Cells.Form unquoted = value.isBoolean() ? Cells.Form.BOOLEAN : Cells.Form.NUMBER;
            Cells.Form form = value == JsonToken.VALUE_STRING ? Cells.Form.TEXT : unquoted;
            into.add(column(member), form, json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
        }
    }

    private Member member(Member parent, String name) {
        Member member = parent.bySpelling.get(name);
        if (member == null) {
            member = parent.byIdentity.computeIfAbsent(
                    SourceFile.identity(name),
                    any -> new Member(Stream.concat(parent.path.stream(), Stream.of(SourceFile.tidy(name)))
                            .toList()));
            parent.bySpelling.put(name, member);
            if (++spellings > Limits.COLUMNS) {
                throw Limits.manyColumns(record.line);
            }
        }
        return member;
    }

    private int column(Member member) {
        if (member.column < 0) {
            String name = String.join("_", member.path);
            Member other = byColumn.putIfAbsent(SourceFile.identity(name), member);
            if (other != null) {
                throw new BadFileException(
                        record.line,
                        "Both %s and %s would become the column '%s'. Rename one where the JSON is made, or do without flatten and explode."
                                .formatted(String.join(".", other.path), String.join(".", member.path), name));
            }
            if (nesting.isOfElement(name)
                    && !member.isInElement
                    && !name.equals(Nesting.INDEX)
                    && Names.match(name, nesting.keys()).isPresent()) {
                throw new BadFileException(
                        record.line,
                        "The key '%s' belongs to the record, but has the name of a member of its elements. Choose other keys, or rename it where the JSON is made."
                                .formatted(name));
            }
            member.column = names.size();
            names.add(name.isEmpty() ? "column_0" : name);
        }
        return member.column;
    }
}
