package io.rollcall.platform.http;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.stream.Collectors.joining;

import io.rollcall.platform.errors.BadInput;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses query parameters. Each method takes the parameter's name, for its message, and then its text. */
public final class Params {
    private static final Pattern WORD_START = Pattern.compile("_(.)");

    private Params() {}

    public static String required(String name, @Nullable String text) {
        if (text == null || text.isBlank()) {
            throw new BadInput("The parameter %s is missing; add it to the URL as %s=...".formatted(name, name));
        }
        return text;
    }

    /** A field that a JSON body must have. */
    public static <T> T field(String name, @Nullable T value) {
        if (value == null) {
            throw new BadInput("The field %s is missing; add it to the body".formatted(name));
        }
        return value;
    }

    /** A value that may be given in the URL or in the body. */
    public static <T> @Nullable T either(String name, @Nullable T inUrl, @Nullable T inBody) {
        if (inUrl != null && inBody != null) {
            throw new BadInput("%s is given both in the URL and in the body; give it once".formatted(name));
        }
        return inUrl == null ? inBody : inUrl;
    }

    public static int whole(String name, @Nullable String text, int min, int max, int absent) {
        return (int) wholeLong(name, text, min, max, absent);
    }

    public static long wholeLong(String name, @Nullable String text, long min, long max, long absent) {
        if (text == null) {
            return absent;
        }
        try {
            long value = Long.parseLong(text.strip());
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException e) {
            // Refused below, in the same words as a number out of range.
        }
        throw new BadInput("%s is %s; it must be a whole number from %d to %d".formatted(name, quote(text), min, max));
    }

    /** False when absent. */
    public static boolean bool(String name, @Nullable String text) {
        if (text == null) {
            return false;
        }
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new BadInput("%s is %s; it must be true or false".formatted(name, quote(text)));
        };
    }

    /** The constant {@code ON_OR_AFTER} is written {@code onOrAfter}, in any letter case. */
    public static <E extends Enum<E>> E choice(String name, @Nullable String text, E absent) {
        return text == null ? absent : choice(name, text, absent.getDeclaringClass());
    }

    /** A choice that must be made. */
    public static <E extends Enum<E>> E choice(String name, @Nullable String text, Class<E> type) {
        E[] choices = type.getEnumConstants();
        for (E choice : choices) {
            if (text != null && choice.name().replace("_", "").equalsIgnoreCase(text.strip())) {
                return choice;
            }
        }
        throw new BadInput("%s is %s; it must be one of %s"
                .formatted(
                        name,
                        text == null ? "missing" : quote(text),
                        Arrays.stream(choices).map(Params::spelling).collect(joining(", "))));
    }

    private static String spelling(Enum<?> choice) {
        return WORD_START
                .matcher(choice.name().toLowerCase(Locale.ROOT))
                .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    }
}
