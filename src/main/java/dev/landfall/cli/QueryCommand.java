package dev.landfall.cli;

import static java.util.stream.Collectors.joining;

import dev.landfall.config.ConfigException;
import dev.landfall.data.QueryResults;
import dev.landfall.target.AsOf;
import dev.landfall.target.Targets;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Query the landed tables, as Fabric would have them.")
final class QueryCommand extends Subcommand {
    enum Format {
        TABLE,
        CSV,
        JSON
    }

    @Parameters(paramLabel = "SQL", description = "One SELECT, or SHOW TABLES, or DESCRIBE table.")
    String sql = "";

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    Format format = Format.TABLE;

    @Option(
            names = "--target",
            paramLabel = "NAME",
            description = "A name under landfall.targets. Default: landfall.target.")
    String target = Targets.MAIN;

    @Option(
            names = "--as-of",
            paramLabel = "VERSION|TIME",
            description = "Read Delta tables as they were then. A time without an offset is UTC.")
    @Nullable
    String asOf;

    @Override
    int run(Landfall cli) {
        PrintWriter out = cli.environment.out();
        QueryResults results = switch (cli.json ? Format.JSON : format) {
            case TABLE -> new TextTable(out);
            case CSV -> new CsvResults(out);
            case JSON -> new JsonResults(out);
        };
        try (Targets targets = cli.context().targets) {
            if (asOf == null) {
                targets.named(target).query(sql, results);
            } else {
                targets.named(target)
                        .query(
                                sql,
                                AsOf.parse(asOf)
                                        .orElseThrow(() -> new ConfigException(
                                                "--as-of cannot be '%s'. Write a version such as 12, or a time such as 2026-01-31T10:00:00Z."
                                                        .formatted(asOf))),
                                results);
            }
        }
        return Landfall.DONE;
    }

    /** CSV as RFC 4180 has it. NULL is an empty field, and empty text is {@code ""}. */
    private record CsvResults(PrintWriter out) implements QueryResults {
        private static final Pattern NEEDS_QUOTES = Pattern.compile("^$|[\",\r\n]");

        @Override
        public void begin(List<Heading> headings) {
            out.println(headings.stream().map(heading -> field(heading.name())).collect(joining(",")));
        }

        @Override
        public void row(List<@Nullable String> values) {
            out.println(values.stream().map(CsvResults::field).collect(joining(",")));
        }

        private static String field(@Nullable String value) {
            if (value == null) {
                return "";
            }
            return NEEDS_QUOTES.matcher(value).find() ? '"' + value.replace("\"", "\"\"") + '"' : value;
        }

        @Override
        public void end() {}
    }
}
