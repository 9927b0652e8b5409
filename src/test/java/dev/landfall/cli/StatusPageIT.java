package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Served;
import dev.landfall.support.Unchecked;
import dev.landfall.support.fabric.SimulatedFabric;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** In headless Chromium, from Debian's chromium and chromium-driver. */
@Tag("interop")
class StatusPageIT extends OnPostgres {
    private static final String HOSTILE = "<img src=x onerror=alert(1)> & {x}";

    @AutoClose("quit")
    private final ChromeDriver browser = new ChromeDriver(
            new ChromeDriverService.Builder()
                    .usingDriverExecutable(new File("/usr/bin/chromedriver"))
                    .build(),
            new ChromeOptions()
                    .setBinary("/usr/bin/chromium")
                    .addArguments(
                            "--headless",
                            "--no-sandbox",
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-first-run",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));

    private String text() {
        return (String) browser.executeScript("return document.body.innerText");
    }

    private long count(String selector) {
        return (Long) browser.executeScript("return document.querySelectorAll(arguments[0]).length", selector);
    }

    /** Just after a refresh, so that the next does not take the form away. */
    private void press(String button, String typed) {
        awaitRefresh();
        browser.findElement(By.name("token")).sendKeys(typed + Keys.END);
        browser.findElement(By.xpath("//button[.='" + button + "']")).click();
    }

    private void awaitRefresh() {
        browser.executeScript("document.querySelector('header').classList.add('old')");
        Unchecked.await(() -> count("header.old") == 0);
    }

    @Test
    void pagesFollowTheTablesThroughARestartAndFitAPhone() {
        db.table("id int PRIMARY KEY, v text", "1, '1'", "2, 'x'");
        project.set("admin-token", "open-sesame")
                .table("schedule: 2s, onBadRow: quarantine, types: {v: int}, checks: [{notNull: v}]")
                .write("a.sql", "SELECT 1")
                .task("sql-step", "after-it", "file: a.sql, after: t");
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 360, "height", 700, "deviceScaleFactor", 1, "mobile", true));
        try (Served service = new Served(project)) {
            project.environment.put("QUARKUS_HTTP_PORT", service.origin.replaceFirst(".*:", ""));
            service.awaitState("t", "ok");
            browser.get(service.origin + "/tables/t/");
            assertThat(text())
                    .containsSubsequence("Rows", "1", "1 rejected", "Feeds", "after-it", "notNull v", "passed");

            db.insert("3, NULL");
            Unchecked.await(() -> text().contains("1 row with a NULL"));
            assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
                    .isEqualTo(360L);
            service.post("/api/tables/t/pause", "open-sesame");
            browser.get(service.origin);
            assertThat(text()).contains("1 of 2 down, 1 paused", "failing, paused", "1 of 1 failed", "after t");
            assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
                    .isEqualTo(360L);
            assertThat(service.get("/"
                                    + browser.findElement(By.linkText("Health")).getDomAttribute("href"))
                            .body())
                    .contains("DOWN");
        }
        Unchecked.await(() -> text().contains("does not answer"));
        try (Served service = new Served(project)) {
            Unchecked.await(() -> !text().contains("does not answer"));
            assertThat(text()).contains("failing, paused");
            assertThat(browser.getCurrentUrl()).startsWith(service.origin);
        }
    }

    @Test
    void showsThatFabricIsBehindOrInError() throws Exception {
        db.table("id int PRIMARY KEY", "1");
        try (SimulatedFabric fabric = new SimulatedFabric()) {
            fabric.mirroring.consumes = false;
            try (Served service = new Served(project.target(fabric).table("schedule: 1d"))) {
                browser.get(service.origin);
                Unchecked.await(() -> text().matches("(?s).*Fabric is \\d+ s behind.*"));

                fabric.mirroring.errors.put("t", "The <b>file</b> is bad");
                fabric.mirroring.consumes = true;
                Unchecked.await(() -> text().contains("fabric error"));
                assertThat(text()).contains("1 of 1 down", "The <b>file</b> is bad");
            }
        }
    }

    @Test
    void showsTablesAndErrorsAsTextAndTakesTheToken() {
        db.table("id text PRIMARY KEY, v numeric", "'private-key', 'NaN'")
                .execute(
                        "CREATE TABLE \"a/b #1\" (id int PRIMARY KEY, at date)",
                        "INSERT INTO \"a/b #1\" VALUES (1, '2026-01-02')");
        project.set("admin-token", "open-sesame")
                .table("")
                .route("gone", "table: '" + HOSTILE + "', targetTable: gone")
                .route("good", "tables: [{table: 'a/b #1', targetTable: good}], watermarkColumn: at");
        try (Served service = new Served(project)) {
            Stream.of("t", "gone").forEach(id -> service.awaitState(id, "failing"));
            service.awaitState("good.a%2Fb%20%231", "ok");
            browser.get(service.origin);
            assertThat(text())
                    .contains("2 of 3 down", HOSTILE, "at key (hidden)", "2026-01-02", "every 15m")
                    .doesNotContain("private-key");
            assertThat(browser.findElements(By.cssSelector("img, body script"))).isEmpty();
            assertThat(List.of(count("rect.rows"), count("rect.failed"))).containsExactly(1L, 2L);
            assertThat(browser.findElement(By.cssSelector("td .down")).getCssValue("border-top-style"))
                    .as("the style sheet loaded")
                    .isEqualTo("solid");

            browser.findElement(By.linkText("good.a/b #1")).click();
            assertThat(browser.findElements(By.cssSelector("table:last-of-type tbody tr")))
                    .map(WebElement::getText)
                    .containsExactly("id int yes", "at date");
            press("Pause", "open-sesame");
            Unchecked.await(() -> text().contains("Resume"));
            press("Resume", "wrong");
            Unchecked.await(() -> text().contains("needs the admin token"));
            service.awaitState("good.a%2Fb%20%231", "paused");

            String path = "/api/tables/good.a%2Fb%20%231";
            String before = service.get(path).body();
            browser.findElement(By.name("token")).sendKeys("open-sesame" + Keys.ENTER);
            awaitRefresh();
            assertThat(service.get(path).body()).as("Enter runs nothing").isEqualTo(before);
            press("Resume", "");
            service.awaitState("good.a%2Fb%20%231", "ok");
        }
    }
}
