package dev.landfall.source.camel;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.data.RouteAddress;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.file.format.DialectOptions;
import dev.landfall.source.file.format.Format;
import dev.landfall.source.paged.PagedOptions;
import java.util.List;
import java.util.stream.Stream;

/** Pages that a route of the user's fetches. */
public final class CamelKind implements SourceKind {

    @Override
    public String name() {
        return CamelSource.KIND;
    }

    @Override
    public List<RouteOption> options() {
        List<RouteOption> own = List.of(
                RouteOption.text("fetch", "direct:NAME, a route that leaves one page in the body."),
                RouteOption.text("format", "json, jsonl, csv or tsv. Default: json, which a list of maps also is."));
        return Stream.of(own, PagedOptions.OPTIONS, DialectOptions.OF_DELIMITED_TEXT)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public SourceTable table(Options options, boolean hidesColumns) {
        options.require("fetch", "camel-source needs fetch: direct:NAME, a route that leaves one page in the body.");
        PagedOptions paged = PagedOptions.read(options, hidesColumns);
        if (paged.dialect().format() == Format.PARQUET || paged.dialect().format() == Format.XLSX) {
            options.problem("format", "A page is text: json, jsonl, csv or tsv. Land other files with file-drop.");
        }
        RouteAddress fetch = options.value("fetch", RouteAddress::parse).orElse(new RouteAddress("", "", 0));
        // As with a log of changes, reconcileEvery needs no watermark.
        return new SourceTable(new CamelSource(fetch, paged), null, Changes.CHANGE_LOG);
    }

    @Override
    public boolean needsConnection() {
        return false;
    }

    /** A connection only bounds how many of its tables run at once, and says how often one is tried. */
    @Override
    public boolean canRead(ConnectionSettings connection) {
        return true;
    }

    @Override
    public ConnectionSettings connection(ConnectionBlock block) {
        throw new IllegalStateException("No connection is of this kind");
    }
}
