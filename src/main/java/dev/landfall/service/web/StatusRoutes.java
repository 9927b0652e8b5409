package dev.landfall.service.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.landfall.data.Schema;
import dev.landfall.service.Server;
import dev.landfall.service.TableView;
import dev.landfall.source.http.ApiClient;
import dev.landfall.status.DayTotals;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.Resources;
import dev.landfall.util.Secret;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The routes of the status page and its API. */
record StatusRoutes(Supplier<Optional<Server>> running) {

    private static final int LONGEST_FORM = 4096;
    private static final String HTML = "text/html";
    private static final String JSON = "application/json";
    private static final String TEXT = "text/plain";
    private static final String POLICY =
            "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'";

    /** A table with its landed columns, which are null if it has none yet or the target cannot be asked. */
    record Detail(@JsonUnwrapped TableView table, @Nullable Schema schema, List<DayTotals> days) {}

    void mount(Router router) {
        get(router, "/style.css")
                .handler(context -> respond(context, 200, "text/css", Resources.text("pages/style.css")));
        get(router, "/refresh.js")
                .handler(context -> respond(context, 200, "text/javascript", Resources.text("pages/refresh.js")));
        handle(get(router, "/"), call -> call.send(200, HTML, Pages.overview(call.server)));
        handle(get(router, "/api/tables"), call -> call.send(200, JSON, Json.text(call.server.tables())));
        handle(
                get(router, "/api/tables/:id"),
                call -> call.withTable(table -> call.send(200, JSON, Json.text(call.detail(table)))));
        handle(get(router, "/tables/:id"), call -> call.showTable(200, ""));
        handle(get(router, "/tables"), call -> call.redirect(""));
        // Where the browser is after a refused action.
        handle(get(router, "/tables/:id/:action"), Call::backToTable);
        handle(router.post("/api/tables/:id/:action"), call -> {
            String header = requireNonNullElse(call.context.request().getHeader("Authorization"), "");
            call.act(
                    header.replaceFirst("(?i)^Bearer +", ""),
                    () -> call.send(202, JSON, "{}"),
                    (status, reason) -> call.send(status, TEXT, reason));
        });
        BodyHandler form = BodyHandler.create(false).setBodyLimit(LONGEST_FORM);
        handle(
                router.post("/tables/:id/:action").handler(form),
                call -> call.act(
                        requireNonNullElse(call.context.request().getFormAttribute("token"), ""),
                        call::backToTable,
                        call::showTable));
    }

    /** With or without a slash at its end. */
    private static Route get(Router router, String path) {
        return router.routeWithRegex(path.replace(".", "\\.")
                        .replaceAll(":(\\w+)", "(?<$1>[^/]+)")
                        .replaceFirst("/?$", "/?"))
                .method(HttpMethod.GET)
                .method(HttpMethod.HEAD);
    }

    private void handle(Route route, Consumer<Call> handler) {
        Handler<RoutingContext> whenReady = context -> running.get()
                .filter(Server::isReady)
                .ifPresentOrElse(
                        server -> handler.accept(new Call(server, context)),
                        () -> tell(context, 503, "Landfall is starting or stopping."));
        route.blockingHandler(whenReady, false);
    }

    /** A browser gets a page that comes back by itself. */
    private static void tell(RoutingContext context, int status, String text) {
        String path = context.request().path();
        if (path.startsWith("/api/")) {
            respond(context, status, TEXT, text);
        } else {
            respond(context, status, HTML, Pages.notice(text, rootOf(context), path.substring(1)));
        }
    }

    /** Links are relative, so that they work behind a proxy that adds a prefix. */
    private static String rootOf(RoutingContext context) {
        return "./"
                + "../"
                        .repeat((int) context.request()
                                        .path()
                                        .chars()
                                        .filter(each -> each == '/')
                                        .count()
                                - 1);
    }

    private static void respond(RoutingContext context, int status, String type, String body) {
        context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", type + "; charset=utf-8")
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Content-Security-Policy", POLICY)
                .end(body);
    }

    /** One request to a server that is ready. */
    private record Call(Server server, RoutingContext context) {

        void send(int status, String type, String body) {
            respond(context, status, type, body);
        }

        void showTable(int status, String refusal) {
            withTable(table -> send(status, HTML, Pages.table(server, detail(table), rootOf(context), refusal)));
        }

        void backToTable() {
            redirect("tables/" + ApiClient.escape(context.pathParam("id")));
        }

        void redirect(String page) {
            context.response()
                    .setStatusCode(303)
                    .putHeader("Location", rootOf(context) + page)
                    .end();
        }

        void withTable(Consumer<TableView> handler) {
            server.table(context.pathParam("id"))
                    .ifPresentOrElse(handler, () -> tell(context, 404, "This process has no such table."));
        }

        Detail detail(TableView table) {
            List<DayTotals> days = server.days().getOrDefault(table.id(), List.of());
            try {
                return new Detail(table, server.schema(table.id()).orElse(null), days);
            } catch (Failure e) {
                // The table's own error says why, and that is what the reader has come for.
                return new Detail(table, null, days);
            }
        }

        /** {@code refuse} gets a status and the reason. */
        void act(String offered, Runnable done, BiConsumer<Integer, String> refuse) {
            Secret token = server.settings().adminToken();
            String action = context.pathParam("action");
            if (token == null || !List.of("run", "pause", "resume").contains(action)) {
                tell(
                        context,
                        404,
                        "There is no such action. run, pause and resume exist once landfall.admin-token is set.");
            } else if (offered.isBlank()
                    || !MessageDigest.isEqual(
                            offered.getBytes(UTF_8), token.reveal().getBytes(UTF_8))) {
                context.response().putHeader("WWW-Authenticate", "Bearer");
                refuse.accept(401, "This needs the admin token, and that was not it. Nothing was done.");
            } else {
                withTable(table -> {
                    if (action.equals("run")) {
                        server.runNow(table.id());
                    } else {
                        server.setPaused(table.id(), action.equals("pause"));
                    }
                    done.run();
                });
            }
        }
    }
}
