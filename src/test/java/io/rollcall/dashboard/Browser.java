package io.rollcall.dashboard;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Machine;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The headless Chromium on PATH. Elements are named by CSS selectors, and waited for. */
final class Browser implements AutoCloseable {
    private final Path downloads = Machine.temporaryDirectory();
    private final ChromeDriver driver;

    Browser() {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()))
                .addArguments(
                        "--headless",
                        "--window-size=1280,2000",
                        "--lang=en-US",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        // Given a driver, Selenium looks for none and downloads nothing. West of UTC, a date read as an instant slips.
        var service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .withEnvironment(Map.of("TZ", "America/Los_Angeles"))
                .build();
        driver = new ChromeDriver(service, options);
    }

    void open(URI page) {
        driver.get(page.toString());
    }

    String url() {
        return driver.getCurrentUrl();
    }

    void back() {
        driver.navigate().back();
    }

    void click(String selector) {
        eventually(() -> find(selector).click());
    }

    void doubleClick(String selector) {
        eventually(() -> new Actions(driver).doubleClick(find(selector)).perform());
    }

    void type(String selector, CharSequence... keys) {
        eventually(() -> find(selector).sendKeys(keys));
    }

    /** Replaces a field's text, by keys. */
    void retype(String selector, CharSequence... keys) {
        type(selector, Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE);
        type(selector, keys);
    }

    /** Presses keys wherever the focus is. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Presses Enter on the button or link with this text. */
    void pressButton(String within, String text) {
        eventually(() -> driver.findElements(By.cssSelector(within + " :is(button, a)")).stream()
                .filter(button -> button.getText().equals(text))
                .findFirst()
                .orElseThrow()
                .sendKeys(Keys.ENTER));
    }

    /** Picks the option with this text in the picker of this name. */
    void choose(String picker, String text) {
        choose("", picker, text);
    }

    void choose(String within, String picker, String text) {
        eventually(() -> driver.findElements(By.cssSelector(within + " select[name='" + picker + "'] option")).stream()
                .filter(option -> option.getText().equals(text))
                .findFirst()
                .orElseThrow()
                .click());
    }

    /** Turns a tag on or off in the tag picker of this name, by keys. */
    void tick(String picker, String tag) {
        String details = "details[data-name='" + picker + "']";
        type(details + " summary", Keys.ENTER);
        type(details + " [value='" + tag + "']", Keys.SPACE, Keys.ESCAPE);
    }

    /** Waits until the matching elements show exactly these texts, with any white space as one blank. */
    void expect(String selector, String... texts) {
        eventually(() -> assertEquals(List.of(texts), texts(selector), selector));
    }

    /** Waits until the text of the matching elements holds this. */
    void expectPart(String selector, String part) {
        eventually(() -> assertThat(selector, texts(selector).toString(), containsString(part)));
    }

    /** Waits until the matching controls have exactly these values. */
    void expectValues(String selector, String... values) {
        eventually(() -> assertEquals(
                List.of(values),
                run("return [...document.querySelectorAll(arguments[0])].map(e => e.value)", selector),
                selector));
    }

    /** Waits until those of the matching elements that are not hidden show exactly these texts. */
    void expectShown(String selector, String... texts) {
        String script =
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)";
        eventually(() -> assertEquals(List.of(texts), run(script, selector), selector));
    }

    List<?> texts(String selector) {
        return (List<?>) run(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.replace(/\\s+/g, ' ').trim())",
                selector);
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** Does some steps while the network carries only so many bytes a second; -1 is no limit. */
    void throttled(int up, int down, Runnable steps) {
        driver.executeCdpCommand("Network.enable", Map.of());
        throttle(up, down);
        try {
            steps.run();
        } finally {
            throttle(-1, -1);
        }
    }

    void inAnotherTab(URI page, Runnable steps) {
        String first = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        try {
            open(page);
            steps.run();
        } finally {
            driver.close();
            driver.switchTo().window(first);
        }
    }

    void onPhone(Runnable steps) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 375, "height", 700, "deviceScaleFactor", 1, "mobile", false));
        try {
            steps.run();
        } finally {
            driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    /** Waits until there are matching elements, and all are wholly within the window's width. */
    void expectInSight(String selector) {
        eventually(() -> assertEquals(true, run("""
                const boxes = [...document.querySelectorAll(arguments[0])].map(e => e.getBoundingClientRect());
                return boxes.length > 0 && boxes.every(box => box.width > 0 && box.right <= innerWidth);""", selector), selector));
    }

    /** Presses the button with this text, and gives the lines of the file that it downloads. */
    List<String> download(String within, String button) throws IOException {
        List<File> before = saved();
        eventually(() -> assertEquals(List.of(), texts(within + "[aria-busy=true]")));
        pressButton(within, button);
        Machine.await("a download", () -> saved().size() > before.size());
        return Files.readAllLines(saved().stream()
                .filter(file -> !before.contains(file))
                .findFirst()
                .orElseThrow()
                .toPath());
    }

    Path downloaded(String name) {
        Machine.await(name, () -> downloads.resolve(name).toFile().length() > 0);
        return downloads.resolve(name);
    }

    /** The warnings and errors on the console since the last call. Chromium counts a refused request as one. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
                .map(LogEntry::getMessage)
                .toList();
    }

    void eventually(Runnable step) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(Long.getLong("test.browser.patience", 60)))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(step::run);
    }

    @Override
    public void close() {
        driver.quit();
        Machine.delete(downloads);
    }

    private List<File> saved() {
        return Stream.of(downloads.toFile().listFiles())
                .filter(file -> file.getName().matches(".*\\.(csv|json)") && file.length() > 0)
                .toList();
    }

    private void throttle(int up, int down) {
        driver.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", false, "latency", 0, "uploadThroughput", up, "downloadThroughput", down));
    }

    private WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    private static File onPath(String program) {
        return new File(Machine.run("sh", "-c", "command -v " + program).strip());
    }
}
