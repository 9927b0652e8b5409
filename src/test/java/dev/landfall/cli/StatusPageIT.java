package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Served;
import dev.landfall.support.Unchecked;
import java.io.File;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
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
            assertThat(browser.findElements(By.cssSelector("img, script"))).isEmpty();
            assertThat(browser.findElements(By.cssSelector("svg rect"))).hasSize(3);
            assertThat(browser.findElement(By.cssSelector("td .down")).getCssValue("border-top-style"))
                    .as("the style sheet loaded")
                    .isEqualTo("solid");

            browser.findElement(By.linkText("good.a/b #1")).click();
            assertThat(browser.findElements(By.cssSelector("table:last-of-type tbody tr")))
                    .map(WebElement::getText)
                    .containsExactly("id int yes", "at date");
            browser.findElement(By.name("token")).sendKeys("open-sesame");
            browser.findElement(By.xpath("//button[.='Pause']")).click();
            Unchecked.await(() -> text().contains("Resume"));
            browser.findElement(By.name("token")).sendKeys("wrong");
            browser.findElement(By.xpath("//button[.='Resume']")).click();
            Unchecked.await(() -> text().contains("needs the admin token"));
            service.awaitState("good.a%2Fb%20%231", "paused");
        }
    }
}
