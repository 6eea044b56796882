package io.rollcall.bench.data;

import io.rollcall.bench.rig.Scratch;
import java.io.BufferedWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * A shop's events as an SDK reports them, in order of time and up to yesterday. Everyone comes as a browser's anonymous id,
 * and those who sign up send both ids from then on. A visit is a walk from page to page, and may cross midnight. Orders
 * and refunds have an amount, and one row in a hundred is sent twice.
 */
public final class JourneyLog {
    private static final long DAY_MILLIS = 86_400_000;
    private static final Map<String, List<String>> LEADS_TO = Map.of(
            "open", List.of("view", "view", "view", "search", "scroll", "add_to_cart", "review", "refund"),
            "view",
                    List.of(
                            "view",
                            "scroll",
                            "scroll",
                            "search",
                            "like",
                            "add_to_cart",
                            "add_to_cart",
                            "share",
                            "comment"),
            "search", List.of("view", "view", "search"),
            "add_to_cart", List.of("view", "checkout", "checkout", "search"),
            "checkout", List.of("order", "order", "view"));
    private static final List<String> ELSEWHERE = List.of("view", "view", "search", "scroll");
    private static final double DAILY_RETURN = 0.2;
    private static final double MEAN_FURTHER_EVENTS = 7.5;
    private static final double MEAN_GAP_MILLIS = 40_000;
    private static final double SIGN_UP = 0.06;
    private static final double LOG_IN = 0.5;
    private static final double NEW_BROWSER = 0.05;
    private static final double BORROWED_BROWSER = 0.005;
    private static final double RETRY = 0.01;

    private static final class Browser {
        final String id;
        final String platform;
        /** The first who logged in on it. */
        @Nullable
        Shopper owner;

        Browser(String id, String platform) {
            this.id = id;
            this.platform = platform;
        }
    }

    private record Shopper(String id, String country, double lastDay, List<Browser> browsers) {
        boolean hasAccount() {
            return !browsers.isEmpty() && browsers.get(0).owner != null;
        }
    }

    private record Line(long millis, String text) {}

    private final Random random = new Random(1);
    private final List<Shopper> living = new ArrayList<>();
    private final Queue<Line> unwritten = new PriorityQueue<>(Comparator.comparingLong(Line::millis));

    private JourneyLog() {}

    public static Path csv(int users, int days, LocalDate lastDay) throws IOException {
        Path file = Scratch.directory().resolve("journeys.csv");
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            out.write("event_id,user,anonymous_id,time,event,platform,country,source,amount\n");
            new JourneyLog().write(users, days, lastDay.toEpochDay() - days + 1, out);
        }
        return file;
    }

    private void write(int users, int days, long firstDay, BufferedWriter out) throws IOException {
        for (int day = 0; day < days; day++) {
            int today = day;
            living.removeIf(shopper -> shopper.lastDay() < today);
            List<Shopper> active = new ArrayList<>(living);
            active.removeIf(shopper -> random.nextDouble() >= DAILY_RETURN);
            for (long number = (long) users * day / days; number < users * (day + 1L) / days; number++) {
                String id = number % 2 == 0 ? Long.toString(number + 1) : uuid();
                Shopper shopper = new Shopper(
                        id, ShopLog.pick(ShopLog.COUNTRIES, random), day + ShopLog.stay(random), new ArrayList<>());
                living.add(shopper);
                active.add(shopper);
            }
            long midnight = (firstDay + day) * DAY_MILLIS;
            active.forEach(shopper -> visit(shopper, midnight + random.nextLong(DAY_MILLIS)));
            while (!unwritten.isEmpty() && unwritten.element().millis() < midnight + DAY_MILLIS) {
                out.write(unwritten.remove().text());
            }
        }
    }

    private void visit(Shopper shopper, long start) {
        Browser browser = browserOf(shopper);
        String tags = String.join(",", browser.platform, shopper.country(), ShopLog.pick(ShopLog.SOURCES, random));
        String user = shopper.equals(browser.owner) ? shopper.id() : "";
        String event = "open";
        long millis = start;
        for (int left = 1 + (int) (random.nextExponential() * MEAN_FURTHER_EVENTS); left > 0; left--) {
            send(user, browser, millis, event, tags);
            millis += 1 + (long) (random.nextExponential() * MEAN_GAP_MILLIS);
            if (user.isEmpty() && random.nextDouble() < (shopper.hasAccount() ? LOG_IN : SIGN_UP)) {
                user = shopper.id();
                send(user, browser, millis, shopper.hasAccount() ? "login" : "signup", tags);
                millis += 1000;
                browser.owner = Objects.requireNonNullElse(browser.owner, shopper);
            }
            event = ShopLog.pick(LEADS_TO.getOrDefault(event, ELSEWHERE), random);
        }
    }

    private Browser browserOf(Shopper shopper) {
        Shopper neighbour = living.get(random.nextInt(living.size()));
        if (shopper.hasAccount() && neighbour.hasAccount() && random.nextDouble() < BORROWED_BROWSER) {
            return neighbour.browsers().get(0);
        }
        if (shopper.browsers().isEmpty() || (shopper.hasAccount() && random.nextDouble() < NEW_BROWSER)) {
            shopper.browsers().add(new Browser(uuid(), ShopLog.pick(ShopLog.PLATFORMS, random)));
        }
        return shopper.browsers().get(random.nextInt(shopper.browsers().size()));
    }

    private void send(String user, Browser browser, long millis, String event, String tags) {
        int sign = event.equals("order") ? 1 : event.equals("refund") ? -1 : 0;
        String amount = sign == 0
                ? ""
                : BigDecimal.valueOf(sign * (100 + (long) Math.exp(random.nextGaussian(8, 0.9))), 2)
                        .toString();
        Line line = new Line(
                millis,
                String.join(
                                ",",
                                uuid(),
                                user,
                                browser.id,
                                Instant.ofEpochMilli(millis).toString(),
                                event,
                                tags,
                                amount) + "\n");
        unwritten.addAll(Collections.nCopies(random.nextDouble() < RETRY ? 2 : 1, line));
    }

    private String uuid() {
        return Scatter.uuid(random.nextLong()).toString();
    }
}
