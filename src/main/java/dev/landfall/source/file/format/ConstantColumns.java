package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds values that all records of a file share, and that are not in it. Their columns come first. */
final class ConstantColumns extends ForwardingRecords {
    private static final Pattern PARTITION = Pattern.compile("(?<=^|/)([^/=]+)=([^/]*)/");
    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

    private final List<String> names = new ArrayList<>();
    private final List<String> values = new ArrayList<>();
    private final BitSet own = new BitSet();
    /** For each of the file's own columns, its index in {@link #names}. */
    private final List<Integer> columns = new ArrayList<>();

    private ConstantColumns(Records inner, Map<String, String> constants) {
        super(inner);
        constants.forEach((name, value) -> {
            if (indexIn(inner.names(), name) < 0 && indexIn(names, name) < 0) {
                names.add(name);
                values.add(value);
            }
        });
        takeNewNames();
    }

    /** An empty value is NULL. */
    static Records around(Records inner, Map<String, String> constants) {
        return constants.isEmpty() ? inner : new ConstantColumns(inner, constants);
    }

    /** The values that Spark and Hive keep only in folder names, such as {@code region=north/}. */
    static Map<String, String> inFolders(String path) {
        Map<String, String> constants = new LinkedHashMap<>();
        PARTITION
                .matcher(path)
                .results()
                .forEach(folder -> constants.putIfAbsent(
                        SourceFile.tidy(decode(folder.group(1))),
                        folder.group(2).equals(NO_VALUE) ? "" : decode(folder.group(2))));
        constants.remove("");
        return constants;
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    private static int indexIn(List<String> known, String name) {
        return known.stream().map(SourceFile::identity).toList().indexOf(SourceFile.identity(name));
    }

    private void takeNewNames() {
        for (String name : inner.names().subList(columns.size(), inner.names().size())) {
            int constant = indexIn(names.subList(0, values.size()), name);
            columns.add(constant < 0 ? names.size() : constant);
            if (constant < 0) {
                names.add(name);
            }
        }
    }

    @Override
    public @Nullable Cells next() throws IOException {
        Cells cells = inner.next();
        takeNewNames();
        if (cells != null) {
            own.clear();
            for (int cell = 0; cell < cells.count; cell++) {
                cells.moveTo(cell, columns.get(cells.column(cell)));
                own.set(cells.column(cell));
            }
            // A record's own value wins over a constant of its name.
            for (int constant = 0; constant < values.size(); constant++) {
                if (!values.get(constant).isEmpty() && !own.get(constant)) {
                    cells.add(constant, Cells.Form.LOOSE, values.get(constant));
                }
            }
        }
        return cells;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public int constantColumns() {
        return values.size();
    }

    @Override
    public Optional<StatedType> typeOf(int column) {
        return column < values.size() ? Optional.empty() : inner.typeOf(columns.indexOf(column));
    }
}
