package io.rollcall.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rollcall.bench.rig.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The log of an ordinary product: UUIDs, 12 event names, three tags and many repeats. Users join evenly over the days;
 * most leave soon, and some stay. One who is active sends about eight events. Logs of different seeds share no user.
 */
public record ShopLog(int users, int days, LocalDate lastDay, long seed) {
    /** The query that imports its CSV with all three tags. */
    public static final String TAGS = "?tag=platform&tag=country&tag=source";

    private static final List<String> EVENTS =
            skewed("view open search scroll like add_to_cart share comment checkout order review refund");
    static final List<String> PLATFORMS = skewed("android ios web");
    static final List<String> COUNTRIES =
            skewed("US IN BR CN DE GB FR JP ID MX TR ES IT KR CA PL NL AU AR VN TH SE EG NG PH CO CH BE AT PT");
    static final List<String> SOURCES = skewed("direct search ads email social partner");
    private static final double DAILY_RETURN = 0.2;
    private static final double USUAL_PLATFORM = 0.9;
    private static final double MEAN_FURTHER_EVENTS = 7.5;
    private static final int BUSY_SECONDS = 86_000;

    /** Users are numbered from 0 in the order in which they join. */
    public record User(int number, String id, double lastDay, String platform, String country) {}

    public record Row(User user, String time, String event, String platform, String source) {
        public String json() {
            return "{\"user\":\"" + user.id() + "\",\"time\":\"" + time + "\",\"event\":\"" + event
                    + "\",\"tags\":{\"platform\":\"" + platform + "\",\"country\":\"" + user.country()
                    + "\",\"source\":\"" + source + "\"}}";
        }

        String csv() {
            return String.join(",", user.id(), time, event, platform, user.country(), source);
        }
    }

    /** One day's events of users who are all new. */
    public static ShopLog today(int users, long seed) {
        return new ShopLog(users, 1, LocalDate.now(ZoneOffset.UTC), seed);
    }

    public List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        forEach(rows::add);
        return rows;
    }

    /** JSON arrays of so many events, as an SDK sends them. */
    public List<byte[]> arrays(int size) {
        return arrays(rows(), size);
    }

    public static List<byte[]> arrays(List<Row> rows, int size) {
        return IntStream.iterate(0, from -> from < rows.size(), from -> from + size)
                .mapToObj(from -> rows.subList(from, Math.min(rows.size(), from + size)).stream()
                        .map(Row::json)
                        .collect(joining(",", "[", "]"))
                        .getBytes(UTF_8))
                .toList();
    }

    public Path csv() throws IOException {
        Path file = Scratch.directory().resolve("shop.csv");
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
            out.println("user,time,event,platform,country,source");
            forEach(row -> out.println(row.csv()));
            if (out.checkError()) {
                throw new IOException("Could not write " + file);
            }
        }
        return file;
    }

    /** A day at a time, with a user's events of a day together. */
    private void forEach(Consumer<Row> consumer) {
        Random random = new Random(seed);
        List<User> living = new ArrayList<>();
        for (int day = 0; day < days; day++) {
            int today = day;
            living.removeIf(user -> user.lastDay() < today);
            List<User> active = new ArrayList<>(living);
            active.removeIf(user -> random.nextDouble() >= DAILY_RETURN);
            for (long number = (long) users * day / days; number < users * (day + 1L) / days; number++) {
                User user = join((int) number, day, random);
                living.add(user);
                active.add(user);
            }
            Collections.shuffle(active, random);
            var midnight = lastDay.minusDays(days - 1L - day).atStartOfDay().toInstant(ZoneOffset.UTC);
            for (int n = 0; n < active.size(); n++) {
                // The last day may be today, whose times must not lie ahead.
                long second = day == days - 1 ? 0 : (long) n * BUSY_SECONDS / active.size();
                visit(active.get(n), midnight.plusSeconds(second).toString(), random, consumer);
            }
        }
    }

    private User join(int number, int day, Random random) {
        UUID id = Scatter.uuid((seed << Integer.SIZE) + number);
        return new User(number, id.toString(), day + stay(random), pick(PLATFORMS, random), pick(COUNTRIES, random));
    }

    /** Days, from a Pareto distribution with a long tail: half stay under a week, and one in eighteen over a year. */
    static double stay(Random random) {
        return 3 * Math.pow(1 - random.nextDouble(), -1 / 0.6) - 3;
    }

    private static void visit(User user, String time, Random random, Consumer<Row> consumer) {
        String platform = random.nextDouble() < USUAL_PLATFORM ? user.platform() : pick(PLATFORMS, random);
        String source = pick(SOURCES, random);
        for (int left = 1 + (int) (random.nextExponential() * MEAN_FURTHER_EVENTS); left > 0; left--) {
            consumer.accept(new Row(user, time, pick(EVENTS, random), platform, source));
        }
    }

    static String pick(List<String> values, Random random) {
        return values.get(random.nextInt(values.size()));
    }

    /** A list in which the n-th word is 1/n as frequent as the first. */
    private static List<String> skewed(String words) {
        List<String> list = new ArrayList<>();
        int rank = 0;
        for (String word : words.split(" ", -1)) {
            list.addAll(Collections.nCopies(Math.round(120f / ++rank), word));
        }
        return List.copyOf(list);
    }
}
