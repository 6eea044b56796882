import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code java scripts/Demo.java URL} replaces the app {@code generated-demo} with half a year of made-up users. */
final class Demo {
    private static final String APP = "generated-demo";
    private static final int DAYS = 180;
    private static final int LAUNCH_DAY = 132;
    private static final int SHOWN_USER = 42;
    private static final int SHOWN_STREAK = 15;
    private static final List<String> PLATFORMS = List.of("ios", "ios", "android", "android", "android", "web");
    private static final List<String> COUNTRIES = List.of("US", "US", "US", "DE", "DE", "JP", "BR");
    private static final List<String> PLANS = List.of("free", "free", "free", "free", "free", "plus");
    private static final List<String> REGULARS_PLANS = List.of("free", "plus", "plus", "family");
    private static final List<String> SOURCES = List.of("organic", "organic", "organic", "ads", "ads", "referral");
    /** The share of a source's visitors who sign up. */
    private static final Map<String, Double> SIGN_UPS = Map.of("organic", 0.6, "ads", 0.4, "referral", 0.75);
    /** How much likelier than usual a source's users are to stay. */
    private static final Map<String, Double> LOYALTY = Map.of("organic", 1.0, "ads", 0.5, "referral", 1.8);
    /** Those who arrive on these days see the old checkout or a better one. */
    private static final List<Integer> EXPERIMENT_DAYS = List.of(150, 151, 152, 153, 154, 155, 156);

    /** How busy each hour of a day is. */
    private static final int[] HOURS = {2, 1, 1, 1, 1, 2, 3, 5, 7, 8, 8, 9, 11, 10, 8, 8, 8, 9, 11, 13, 14, 12, 8, 4};

    private final Random random = new Random(1);
    private final LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
    private final StringBuilder log =
            new StringBuilder("user_id,anonymous_id,time,event,platform,country,source,amount,currency\n");
    private final StringBuilder traits = new StringBuilder("user,plan\n");
    private final Map<Integer, List<LocalDate>> signIns = new TreeMap<>();
    private final List<String> enrolments = new ArrayList<>();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String service;

    /** A user's id, or 0 for one who has not signed up; their browser's id; and their platform and country. */
    private record Person(int user, String visitor, String tags) {}

    private Demo(String service) {
        this.service = service;
    }

    public static void main(String... args) throws IOException, InterruptedException {
        Demo demo = new Demo(args[0]);
        demo.generate();
        demo.store();
        System.out.printf("%nThe app %s now holds generated data: %s/?app=%s%n%n", APP, args[0], APP);
    }

    /** Arrivals grow steadily, with a burst at a launch. */
    private void generate() {
        int visitors = 0;
        int users = 0;
        for (int day = 0; day < DAYS; day++) {
            double burst = day < LAUNCH_DAY ? 0 : 1.8 * Math.exp((LAUNCH_DAY - day) / 3.5);
            double arrivals = 150 * Math.exp(day / 150.0) * (1 + burst) * traffic(day) * random.nextDouble(0.9, 1.1);
            for (int i = 0; i < arrivals; i++) {
                var visitor = new Person(0, "v" + ++visitors, pick(PLATFORMS) + "," + pick(COUNTRIES));
                String source = pick(SOURCES);
                LocalDateTime time = timeOn(day);
                // As in most products, only the first visit knows where its visitor came from.
                if (record(visitor, time, "visit", source, "") && random.nextDouble() < SIGN_UPS.get(source)) {
                    live(new Person(++users, visitor.visitor(), visitor.tags()), source, day, after(time, 240));
                }
            }
        }
    }

    /** Most users try the product for days, and a few keep it for months. The launch makes those more. */
    private void live(Person person, String source, int firstDay, LocalDateTime signUp) {
        int user = person.user();
        double staying = (firstDay < LAUNCH_DAY ? 0.2 : 0.27) * LOYALTY.get(source);
        boolean regular = user == SHOWN_USER || random.nextDouble() < staying;
        double lifetime = user == SHOWN_USER ? DAYS : random.nextExponential() * (regular ? 170 : 11);
        double habit = user == SHOWN_USER ? 0.85 : regular ? random.nextDouble(0.15, 1) : random.nextDouble(0.05, 0.3);
        boolean signsIn = regular && user % 7 == 0;
        if (!record(person, signUp, "sign-up", "", "")) {
            return;
        }
        traits.append(user).append(',').append(pick(regular ? REGULARS_PLANS : PLANS)).append('\n');
        String arm = EXPERIMENT_DAYS.contains(firstDay) ? pick(List.of("control", "one-page")) : "";
        if (!arm.isEmpty()) {
            enrolments.add("{\"user\": %s, \"arm\": \"%s\", \"time\": \"%s\"}".formatted(user, arm, signUp));
        }
        double buying = (regular ? 0.5 : 0.3) * (arm.equals("one-page") ? 1.6 : 1);

        for (int day = firstDay; day < DAYS && day <= firstDay + lifetime; day++) {
            double novelty = 0.3 * Math.exp((firstDay - day) / 2.5);
            boolean onStreak = user == SHOWN_USER && day >= DAYS - SHOWN_STREAK;
            if (day > firstDay && !onStreak && random.nextDouble() > (habit + novelty) * traffic(day)) {
                continue;
            }
            LocalDateTime time = day == firstDay ? signUp : timeOn(day);
            boolean came = day == firstDay || record(person, time, "open", "", "");
            shop(person, time, buying);
            if (onStreak || (came && signsIn && random.nextDouble() < 0.95)) {
                signIns.computeIfAbsent(user, id -> new ArrayList<>()).add(date(day));
            }
        }
    }

    private void shop(Person person, LocalDateTime start, double buying) {
        LocalDateTime search = after(start, 60);
        LocalDateTime cart = after(search, 200);
        if (random.nextDouble() < 0.45
                && record(person, search, "search", "", "")
                && random.nextDouble() < 0.35
                && record(person, cart, "add-to-cart", "", "")
                && random.nextDouble() < buying) {
            record(person, after(cart, 900), "purchase", "", (int) Math.exp(random.nextGaussian(3.2, 0.6)) + ".99");
        }
    }

    /** False if the time has not come yet. Only a sign-up has both ids, and so links the visitor to the user. */
    private boolean record(Person person, LocalDateTime time, String event, String source, String amount) {
        if (time.isAfter(now)) {
            return false;
        }
        String user = person.user() == 0 ? "" : String.valueOf(person.user());
        String visitor = user.isEmpty() || event.equals("sign-up") ? person.visitor() : "";
        String currency = amount.isEmpty() ? "" : "USD";
        log.append(String.join(",", user, visitor, time.toString(), event, person.tags(), source, amount, currency));
        log.append('\n');
        return true;
    }

    private LocalDateTime timeOn(int day) {
        int hour = 0;
        for (int left = random.nextInt(IntStream.of(HOURS).sum()); left >= HOURS[hour]; hour++) {
            left -= HOURS[hour];
        }
        return date(day).atTime(hour, 0).plusSeconds(random.nextInt(3600));
    }

    private LocalDateTime after(LocalDateTime time, int meanSeconds) {
        return time.plusSeconds(1 + (long) (random.nextExponential() * meanSeconds));
    }

    /** Weekends are quiet. */
    private double traffic(int day) {
        return switch (date(day).getDayOfWeek()) {
            case FRIDAY -> 0.93;
            case SATURDAY -> 0.68;
            case SUNDAY -> 0.76;
            default -> 1;
        };
    }

    private LocalDate date(int day) {
        return now.toLocalDate().minusDays(DAYS - 1L - day);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void store() throws IOException, InterruptedException {
        // Each run's days end on its own today, so they would not line up with those of the run before.
        send("PUT", "", "{}");
        send("DELETE", "", "");
        send("PUT", "", "{}");
        send("POST", "/imports?name=generated.csv&tag=platform&tag=country&tag=source", log.toString());
        send("POST", "/traits", traits.toString());
        send(
                "POST",
                "/sign-in-imports",
                signIns.entrySet().stream().map(Demo::json).collect(joining(",", "[", "]")));
        send("PUT", "/flags/premium/users/" + SHOWN_USER, "");
        send("POST", "/blacklist", "{\"ip\": \"203.0.113.0/24\", \"reason\": \"Generated: scraping\"}");
        send("POST", "/blacklist", "{\"user\": 1313, \"reason\": \"Generated: spam\", \"ttlSeconds\": 604800}");
        send("POST", "/whitelist", "{\"ip\": \"203.0.113.7\", \"reason\": \"Generated: the office\"}");
        storeAudiences();
        storeExperiment();
        storeReports();
    }

    private void storeAudiences() throws IOException, InterruptedException {
        send("PUT", "/audiences/power-users", """
                {"active": {"minDays": 15, "lastDays": 30}}""");
        send("PUT", "/audiences/lapsed-buyers", """
                {"and": [{"active": {"event": "purchase"}}, {"not": {"active": {"lastDays": 14}}}]}""");
        send("PUT", "/audiences/new-from-ads", """
                {"firstSeen": {"event": "visit", "tag": "source:ads", "from": "-29d"}}""");
        send("PUT", "/audiences/on-a-streak", """
                {"streak": {"min": 7}}""");
        send("PUT", "/audiences/staff", """
                {"users": ["1", "2", "3", "42"]}""");
    }

    private void storeExperiment() throws IOException, InterruptedException {
        send("PUT", "/experiments/checkout", "{\"arms\": {\"control\": 50, \"one-page\": 50}}");
        send("POST", "/experiments/checkout/users", enrolments.toString());
    }

    private void storeReports() throws IOException, InterruptedException {
        send("PUT", "/reports/Revenue%20by%20country", """
                {"view": "events", "query": "event=purchase&show=revenue&by=country&rows=country"}""");
        send("PUT", "/reports/Checkout%20within%2030%20minutes", """
                {"view": "funnels", "query": "step=add-to-cart&step=purchase&within=30m&days=30"}""");
    }

    private static String json(Map.Entry<Integer, List<LocalDate>> user) {
        String days = user.getValue().stream().map(day -> "\"" + day + "\"").collect(joining(","));
        return "{\"user\": %s, \"days\": [%s]}".formatted(user.getKey(), days);
    }

    private void send(String method, String path, String body) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(service + "/v1/apps/" + APP + path))
                .method(method, BodyPublishers.ofString(body));
        adminKey().ifPresent(key -> request.header("Authorization", "Bearer " + key));
        HttpResponse<String> answer = client.send(request.build(), BodyHandlers.ofString());
        if (answer.statusCode() >= 300) {
            System.err.printf("The demo was not stored. %s answered: %s%n", answer.uri(), answer.body());
            System.exit(1);
        }
    }

    private static Optional<String> adminKey() {
        return Stream.of(System.getenv()
                        .getOrDefault("ROLLCALL_AUTH_ADMIN_KEYS", "")
                        .split(","))
                .map(entry -> entry.strip().replaceFirst("^" + APP + ":", ""))
                .filter(key -> !key.isEmpty() && !key.contains(":"))
                .findFirst();
    }
}
