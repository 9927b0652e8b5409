package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds the values that Spark and Hive keep only in folder names, such as {@code region=north/}. Their columns come first. */
final class FolderColumns extends ForwardingRecords {
    private static final Pattern PARTITION = Pattern.compile("(?<=^|/)([^/=]+)=([^/]*)/");
    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

    private final List<String> names = new ArrayList<>();
    private final List<String> values = new ArrayList<>();
    /** For each of the file's own columns, its index in {@link #names}. */
    private final List<Integer> columns = new ArrayList<>();

    private FolderColumns(Records inner, String path) {
        super(inner);
        PARTITION.matcher(path).results().forEach(folder -> {
            String name = SourceFile.tidy(decode(folder.group(1)));
            if (!name.isEmpty() && indexIn(inner.names(), name) < 0 && indexIn(names, name) < 0) {
                names.add(name);
                values.add(folder.group(2).equals(NO_VALUE) ? "" : decode(folder.group(2)));
            }
        });
        takeNewNames();
    }

    static Records around(Records inner, String path) {
        return PARTITION.matcher(path).find() ? new FolderColumns(inner, path) : inner;
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    private static int indexIn(List<String> known, String name) {
        return known.stream().map(SourceFile::identity).toList().indexOf(SourceFile.identity(name));
    }

    /** A column of the file's own wins over a folder of its name. */
    private void takeNewNames() {
        for (String name : inner.names().subList(columns.size(), inner.names().size())) {
            int folder = indexIn(names.subList(0, values.size()), name);
            columns.add(folder < 0 ? names.size() : folder);
            if (folder < 0) {
                names.add(name);
            } else {
                values.set(folder, "");
            }
        }
    }

    @Override
    public @Nullable Cells next() throws IOException {
        Cells cells = inner.next();
        takeNewNames();
        if (cells != null) {
            for (int cell = 0; cell < cells.count; cell++) {
                cells.moveTo(cell, columns.get(cells.column(cell)));
            }
            for (int folder = 0; folder < values.size(); folder++) {
                if (!values.get(folder).isEmpty()) {
                    cells.add(folder, Cells.Form.LOOSE, values.get(folder));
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
    public int folderColumns() {
        return values.size();
    }

    @Override
    public Optional<StatedType> typeOf(int column) {
        return column < values.size() ? Optional.empty() : inner.typeOf(columns.indexOf(column));
    }
}
