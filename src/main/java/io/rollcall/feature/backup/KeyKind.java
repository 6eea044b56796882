package io.rollcall.feature.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.traits.TraitPages;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What becomes of each of an app's keys in a backup. One that is not listed here stops the backup, so that no new
 * feature is left out unnoticed. A restore writes listed keys alone, and each as its own type: scripts serve many apps at
 * once, and one key of the wrong type would fail them all.
 */
enum KeyKind {
    SPARSE_SEGMENT(Type.SET, Names.SEGMENT + "~"),
    STRING(Type.STRING, Names.SEGMENT, "field:_:#:#", "sign-ins:#:#:#", "experiment:_:times:#:#"),
    NUMBER(Type.STRING, "experiment:_:arms"),
    TIMELINE_MONTH(Type.STRING, "timeline:_:_:#"),
    AUDIENCE(Type.STRING, "audience:_"),
    FIRST_ANSWER(Type.STRING, "once:_"),
    FEED_CHUNK(Type.STRING, "lists:chunk:_:#"),
    NUMBERS(Type.SET, "segments", "sign-ins:years"),
    VOCABULARY(Type.SET, "vocabulary", "names"),
    NAMES(Type.SET, "flags", "audiences", "definitions:retired", "counter:_:users"),
    LIST_ENTRIES(Type.HASH, "lists:entries"),
    HASH(Type.HASH, "definitions:_", "traits", "trait:_:values", "reports", "counter:_:state", "sign-ins:made-up:#:#"),
    TRAIT_PAGE(Type.STRING, "trait:_:#:[0-7]"),
    LINKS(Type.HASH, "links:to:[0-9a-f]{3}"),
    /** A restore has all links merged again, which makes these anew. */
    MERGING(Type.NONE, "links:(of:_|queue|stamp|partitions)", "merged:#", "strays"),

    /** In files of version 1 alone, as are {@code names} and {@code seen}. */
    EXPIRED(Type.HASH, "expired"),
    /** In the file in another form, from which a restore makes these anew. */
    REBUILT(Type.NONE, "(day|events|kept|index|ids|home|archived?):.+", "vocabulary:sizes", "timeline:_:_"),
    /** Caches, and notes for requests and journals that a restored app never meets. */
    PASSING(
            Type.NONE,
            "(windows?|dropped|scratch|imports):.+",
            "scratch",
            "imports",
            "tombstones",
            "audiences:revision",
            "trait:_:#:changed",
            "lists:(stamps|changes|repairs)");

    enum Type {
        STRING,
        SET,
        HASH,
        NONE
    }

    private static final class Names {
        static final String SEGMENT =
                "(flag:_(:cleared)?|lists:(black|white)list|online:#:#|seen:_|filter:_|experiment:_:arm:_):#";
    }

    private static final Pattern DIGITS = Pattern.compile("0|[1-9]\\d{0,17}");
    private static final List<KeyKind> ALL = List.of(values());

    private final Type type;
    private final Pattern names;

    /** In a name, {@code _} stands for escaped text and {@code #} for a number. */
    KeyKind(Type type, String... names) {
        this.type = type;
        this.names = Pattern.compile(
                String.join("|", names).replace("_", "[\\w.*%+=,-]{1,2048}").replace("#", "\\d{1,18}"));
    }

    static Optional<KeyKind> of(String name) {
        return ALL.stream().filter(kind -> kind.names.matcher(name).matches()).findFirst();
    }

    Type type() {
        return type;
    }

    boolean copied() {
        return type != Type.NONE;
    }

    /** Whether a key of this kind may have these values in one {@link Part.Key}. */
    boolean holds(List<byte[]> values) {
        return switch (this) {
            case SPARSE_SEGMENT ->
                values.stream()
                        .map(KeyKind::text)
                        .allMatch(text -> isNumber(text) && Long.parseLong(text) < Position.SEGMENT_BITS);
            case NUMBERS ->
                values.stream()
                        .map(KeyKind::text)
                        .allMatch(text -> isNumber(text) && Long.parseLong(text) <= Integer.MAX_VALUE);
            case NUMBER ->
                values.size() == 1 && values.stream().map(KeyKind::text).allMatch(KeyKind::isNumber);
            case NAMES -> true;
            case AUDIENCE -> values.size() == 1;
            case VOCABULARY ->
                values.stream()
                        .map(KeyKind::text)
                        .allMatch(name -> Combination.parse(name).names().size() == 1);
            case LIST_ENTRIES, HASH -> values.size() % 2 == 0;
            case EXPIRED ->
                values.size() % 2 == 0
                        && IntStream.range(0, values.size() / 2)
                                .allMatch(i -> isExpiryMark(text(values.get(2 * i + 1))));
            case TRAIT_PAGE -> values.size() <= 1 && values.stream().allMatch(TraitPages::isPage);
            case LINKS -> Links.areStoredLinks(values);
            default -> values.isEmpty() || (values.size() == 1 && values.get(0).length <= Position.SEGMENT_BYTES);
        };
    }

    private static boolean isNumber(String text) {
        return DIGITS.matcher(text).matches();
    }

    private static boolean isExpiryMark(String text) {
        return text.matches("\\d{8} \\w+") && Days.ALL.contains(DayNumbers.day(Integer.parseInt(text, 0, 8, 10)));
    }

    private static String text(byte[] value) {
        return new String(value, ISO_8859_1);
    }
}
