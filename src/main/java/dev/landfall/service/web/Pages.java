package dev.landfall.service.web;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.Schema;
import dev.landfall.load.Counts;
import dev.landfall.service.Server;
import dev.landfall.service.TableView;
import dev.landfall.source.http.ApiClient;
import dev.landfall.status.DayTotals;
import dev.landfall.status.RunEntry;
import dev.landfall.util.Formats;
import dev.landfall.util.Resources;
import io.quarkus.qute.Engine;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.Template;
import io.quarkus.qute.TemplateInstance;
import io.quarkus.qute.ValueResolvers;
import io.quarkus.qute.Variant;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Renders the status pages. The templates escape every value. {@code root} leads from a page's address to the overview's. */
public final class Pages {

    private static final Duration LAG_WORTH_SHOWING = Duration.ofSeconds(1);

    private static final Engine QUTE = Engine.builder()
            .addDefaults()
            .addValueResolver(ValueResolvers.rawResolver())
            .addValueResolver(new ReflectionValueResolver())
            .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
            .build();
    private static final Template LAYOUT = template("layout.html");
    private static final Template OVERVIEW = template("overview.html");
    private static final Template TABLE = template("table.html");
    private static final Template CHART = template("chart.html");
    private static final Template NOTICE = template("notice.html");

    public record Link(String id, String link) {
        static Link to(String id) {
            return new Link(id, ApiClient.escape(id));
        }
    }

    /** {@code chart} is markup. */
    public record Line(
            TableView view,
            String link,
            String state,
            String style,
            String lag,
            String fresh,
            String watermark,
            String rows,
            String rowsNote,
            String rejects,
            String checks,
            boolean checksFail,
            String next,
            List<Link> inputs,
            String chart) {}

    public record RunLine(
            String id,
            String at,
            String summary,
            String status,
            String seconds,
            String read,
            String sent,
            String deleted,
            String rejected,
            String message) {}

    public record ColumnLine(String name, String type, boolean key) {}

    private Pages() {}

    private static Template template(String name) {
        return QUTE.parse(Resources.text("pages/" + name), Variant.forContentType(Variant.TEXT_HTML));
    }

    /** {@code address} is where the page is fetched again. */
    private static String page(String title, String root, String address, TemplateInstance body) {
        return LAYOUT.data("title", title)
                .data("root", root)
                .data("address", address)
                .data("body", body.data("root", root).render())
                .render();
    }

    static String notice(String text, String root, String address) {
        return page(text, root, address, NOTICE.data("text", text));
    }

    static String overview(Server server) {
        List<TableView> tables = server.tables();
        Map<String, List<DayTotals>> days = server.days();
        List<Line> lines = tables.stream()
                .sorted(Comparator.comparing(table -> !table.state().isDown()))
                .map(table -> line(table, days.getOrDefault(table.id(), List.of())))
                .toList();
        return page(
                server.settings().pipeline(),
                "./",
                "",
                OVERVIEW.data("pipeline", server.settings().pipeline())
                        .data("lines", lines)
                        .data(
                                "down",
                                tables.stream()
                                        .filter(table -> table.state().isDown())
                                        .count())
                        .data(
                                "paused",
                                tables.stream().filter(TableView::paused).count())
                        .data("refused", server.configProblem().orElse("")));
    }

    /** {@code refusal} says why the last action was not taken, or is empty. */
    static String table(Server server, StatusRoutes.Detail detail, String root, String refusal) {
        TableView table = detail.table();
        Schema schema = requireNonNullElse(detail.schema(), new Schema(List.of(), List.of()));
        LocalDate first = DayChart.firstDay(LocalDate.now(ZoneOffset.UTC));
        DayTotals month = detail.days().stream()
                .filter(day -> !day.day().isBefore(first))
                .reduce(new DayTotals(first, 0, 0, 0), DayTotals::plus);
        Line line = line(table, detail.days());
        return page(
                table.id(),
                root,
                "tables/" + line.link,
                TABLE.data("pipeline", server.settings().pipeline())
                        .data("line", line)
                        .data("admin", server.settings().adminToken() != null)
                        .data("refusal", refusal)
                        .data(
                                "followers",
                                server.tables().stream()
                                        .filter(other -> other.inputs().contains(table.id()))
                                        .map(TableView::id)
                                        .map(Link::to)
                                        .toList())
                        .data("firstDay", first.toString())
                        .data("month", DayChart.describe(month))
                        .data(
                                "columns",
                                schema.columns().stream()
                                        .map(column -> new ColumnLine(
                                                column.name(),
                                                column.type().toString(),
                                                schema.keys().contains(column.name())))
                                        .toList())
                        .data("runs", table.runs().stream().map(Pages::runLine).toList()));
    }

    private static Line line(TableView table, List<DayTotals> days) {
        Instant now = Instant.now();
        Duration lag = Duration.ofSeconds(requireNonNullElse(table.lagSeconds(), 0L));
        long failed = table.checks().stream().filter(check -> !check.passed()).count();
        String next = table.nextRun() == null ? "-" : "in " + Formats.span(Duration.between(now, table.nextRun()));
        DayChart chart = DayChart.of(days, LocalDate.now(ZoneOffset.UTC));
        return new Line(
                table,
                ApiClient.escape(table.id()),
                table.state() + (table.paused() && table.state() != TableView.State.PAUSED ? ", paused" : ""),
                table.state().isDown() ? "down" : table.state() == TableView.State.OK ? "up" : "idle",
                lag.compareTo(LAG_WORTH_SHOWING) < 0 ? "" : "Fabric is " + Formats.span(lag) + " behind",
                table.lastSuccess() == null
                        ? "never"
                        : Formats.span(Duration.between(table.lastSuccess(), now)) + " ago",
                requireNonNullElse(table.watermark(), "-"),
                table.rows() == null ? "-" : Formats.number(table.rows()),
                table.rowsCountedAt() == null
                        ? ""
                        : "counted " + Formats.span(Duration.between(table.rowsCountedAt(), now)) + " ago",
                table.rejects() == 0 ? "" : Formats.number(table.rejects()) + " rejected",
                table.checks().isEmpty()
                        ? "-"
                        : failed > 0
                                ? failed + " of " + table.checks().size() + " failed"
                                : table.checks().size() + " passed",
                failed > 0,
                table.running() ? "running" : next,
                table.inputs().stream().map(Link::to).toList(),
                CHART.data("width", chart.width())
                        .data("height", chart.height())
                        .data("days", chart.days())
                        .render());
    }

    private static RunLine runLine(RunEntry run) {
        Function<ToLongFunction<Counts>, String> count =
                field -> run.counts() == null ? "-" : Formats.number(field.applyAsLong(run.counts()));
        return new RunLine(
                run.runId(),
                Formats.time(run.at()),
                run.summary(),
                run.status().toString(),
                String.format(Locale.ROOT, "%.1f", run.millis() / 1000.0),
                count.apply(Counts::read),
                count.apply(Counts::sent),
                count.apply(Counts::deleted),
                count.apply(Counts::rejected),
                requireNonNullElse(run.message(), ""));
    }
}
