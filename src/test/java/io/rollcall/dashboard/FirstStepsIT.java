package io.rollcall.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.net.httpserver.HttpServer;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class FirstStepsIT extends InBrowser {
    @Test
    void snippetInAPageOfAnAllowedSiteBringsTheFirstEvent() throws IOException {
        var app = TestApp.create(service);
        HttpServer site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        String origin = "http://127.0.0.1:" + site.getAddress().getPort();
        open(app, "");
        browser.expectPart("#origins", "No site may send yet");
        browser.type("[name=origin]", origin + "/shop/index.html", Keys.ENTER);
        browser.expect("#origins strong", origin);
        browser.expect("#arrival", "Waiting for the first event…");

        byte[] page = (browser.run("return document.querySelector('pre').textContent") + "").getBytes(UTF_8);
        site.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        site.start();
        try {
            browser.inAnotherTab(URI.create(origin), () -> browser.eventually(() -> assertEquals(1, app.count("dau"))));
        } finally {
            site.stop(0);
        }

        browser.expectPart("#arrival", "The first event has arrived: page.");
        browser.pressButton("#arrival", "See the figures");
        browser.expect("#dau .figure", "1");
    }
}
