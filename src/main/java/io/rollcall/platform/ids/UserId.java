package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Text;
import java.util.Locale;

/** A user's id in its one spelling: two are equal just when they are the same user. */
public sealed interface UserId {
    int MAX_BYTES = 256;

    String text();

    /** Its text, after a blank if it is anonymous, which tells the two kinds apart: no id begins with one. */
    default String markedText() {
        return this instanceof Anonymous ? " " + text() : text();
    }

    /** Whether this is one of the app's {@code noUser}, whose events are skipped. */
    default boolean meansNoUser(App app) {
        return this instanceof Numeric number
                ? app.noUser().has(number.value())
                : app.noUser().has(text());
    }

    /** A whole number that fits a {@code long}, written with no sign and no leading zero. See {@link UserId#of}. */
    record Numeric(long value) implements UserId {
        @Override
        public String text() {
            return Long.toString(value);
        }
    }

    /** Any other id. Get one from {@link UserId#parse}. */
    record Textual(String text) implements UserId {}

    /** A visitor who has not logged in. Anonymous 17 is not user 17. Get one from {@link UserId#anonymous}. */
    record Anonymous(UserId id) implements UserId {
        @Override
        public String text() {
            return id.text();
        }
    }

    static UserId ofMarkedText(String marked) {
        return marked.startsWith(" ") ? anonymous(marked) : parse(marked);
    }

    static Anonymous anonymous(String given) {
        return new Anonymous(parse("anonymousId", given));
    }

    static UserId of(long number) {
        return number < 0 ? new Textual(Long.toString(number)) : new Numeric(number);
    }

    static UserId parse(String given) {
        return parse("user", given);
    }

    private static UserId parse(String name, String given) {
        String text = Text.bounded(name, given.strip(), MAX_BYTES);
        long number = plainNumber(text);
        if (number >= 0) {
            return new Numeric(number);
        }
        return new Textual(PackedIds.isUuid(text) ? text.toLowerCase(Locale.ROOT) : text);
    }

    /** Negative for text that is no plain number. */
    private static long plainNumber(String text) {
        if (text.length() > 19 || (text.charAt(0) == '0' && text.length() > 1)) {
            return -1;
        }
        long number = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = number * 10 + digit; // Nineteen digits that overflow wrap to a negative number.
        }
        return number;
    }
}
