package io.rollcall.platform.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.time.AppCalendar;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * One product whose users are counted. Its keys are {@code rc1:{tag}:incarnation:kind:…}; an app that is deleted and
 * made again gets another incarnation, so it sees nothing of the old one.
 */
public final class App {
    public static final String DEFAULT = "default";

    private final String name;
    private final AppEntry entry;
    private final AppSettings settings;
    private final AppCalendar calendar;
    private final NoUser noUser;
    private final List<String> prefixes;

    App(String name, AppEntry entry, AppSettings settings) {
        this.name = name;
        this.entry = entry;
        this.settings = settings;
        calendar = settings.calendar();
        noUser = new NoUser(settings.noUser());
        prefixes = Partitions.all()
                .mapToObj(partition -> Partitions.prefix(partition) + entry.incarnation() + ":")
                .toList();
    }

    /** Users' text as a part of a key: it holds no colon, comma, equals sign or brace. */
    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    public static String unescape(String part) {
        return URLDecoder.decode(part, UTF_8);
    }

    /** The partition for something that goes by a name and not by a user, such as a counter. */
    public static int partitionOf(String name) {
        return Math.floorMod(MurmurHash3.hash32x86(name.getBytes(UTF_8)), Partitions.COUNT);
    }

    public String name() {
        return name;
    }

    public String incarnation() {
        return entry.incarnation();
    }

    /** When this incarnation began, in epoch milliseconds. */
    public long createdAt() {
        return entry.createdAt();
    }

    /** The partition in which its first users lie. It follows from a new app's name, so that small apps spread out. */
    public int home() {
        return entry.home();
    }

    AppEntry entry() {
        return entry;
    }

    public AppSettings settings() {
        return settings;
    }

    public AppCalendar calendar() {
        return calendar;
    }

    public NoUser noUser() {
        return noUser;
    }

    public LocalDate today(Clock clock) {
        return calendar.dayOf(clock.instant());
    }

    /** The first day that {@code keepDays} keeps, if it is set. */
    public Optional<LocalDate> firstKept(Clock clock) {
        return Optional.ofNullable(settings.keepDays()).map(days -> today(clock).minusDays(days - 1L));
    }

    /** The start of each of this app's keys in a partition. */
    public String prefix(int partition) {
        return prefixes.get(partition);
    }

    /** A key of some kind, such as {@code counter}, under which its bytes are reported. The parts are escaped. */
    public String key(int partition, String kind, String... parts) {
        StringBuilder key = new StringBuilder(prefix(partition)).append(kind);
        for (String part : parts) {
            key.append(':').append(escape(part));
        }
        return key.toString();
    }

    /** A {@code SCAN} pattern for all of this app's keys. */
    public String keyPattern() {
        return Partitions.anyPrefix() + incarnation() + ":*";
    }

    /** Whether an event goes to the same bit in this version of the app and in another. */
    public boolean storesLike(App other) {
        return incarnation().equals(other.incarnation()) && settings.storesLike(other.settings);
    }
}
