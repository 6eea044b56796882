package io.rollcall.platform.app;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The ids that programs write when they have no user. Counted, each would be one very active person. */
public final class NoUser {
    static final List<String> USUAL = List.of(
            "null",
            "NULL",
            "undefined",
            "None",
            "NaN",
            "nan",
            "NA",
            "N/A",
            "n/a",
            "<NA>",
            "\\N",
            "-",
            "(not set)",
            "[object Object]",
            "00000000-0000-0000-0000-000000000000",
            "anonymous",
            "guest",
            "none",
            "nil",
            "unknown",
            "$posthog_cookieless");

    /** These stand for every letter case. Others do not: {@code NA} is nobody, but Na may be somebody. */
    private static final Set<String> IN_ANY_CASE =
            Set.of("anonymous", "guest", "none", "nil", "unknown", "undefined", "null", "$posthog_cookieless");

    private static final int MAX_WORD_LENGTH = "$posthog_cookieless".length();

    private final Set<String> ids;
    private final boolean anyNumber;

    NoUser(List<String> ids) {
        this.ids = Set.copyOf(ids);
        anyNumber = ids.stream().anyMatch(id -> id.matches("-?[0-9]+"));
    }

    /** The id must be in its one spelling, as {@code UserId.text()} gives it. */
    public boolean has(String id) {
        if (id.length() <= MAX_WORD_LENGTH) {
            String word = id.toLowerCase(Locale.ROOT);
            if (IN_ANY_CASE.contains(word) && ids.contains(word)) {
                return true;
            }
        }
        return ids.contains(id);
    }

    public boolean has(long id) {
        return anyNumber && ids.contains(Long.toString(id));
    }
}
