package io.rollcall.platform.time;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads the one spelling of a time that nearly every SDK sends, several times sooner than a pattern could. */
final class UtcTimes {
    private static final String SHAPE = "0000-00-00T00:00:00.000";
    private static final int WHOLE_SECONDS = 19;

    private UtcTimes() {}

    /** Null for anything but a time like {@code 2026-12-25T18:30:00Z} or {@code …:00.123Z} that is plainly in range. */
    static @Nullable Moment parse(String text) {
        int length = text.length() - 1;
        if ((length != WHOLE_SECONDS && length != SHAPE.length()) || text.charAt(length) != 'Z') {
            return null;
        }
        for (int i = 0; i < length; i++) {
            char found = text.charAt(i);
            if (SHAPE.charAt(i) == '0' ? found < '0' || found > '9' : found != SHAPE.charAt(i)) {
                return null;
            }
        }
        int century = pair(text, 0);
        if (century != 20) {
            return null;
        }
        try {
            return new Moment.Exact(LocalDateTime.of(
                            100 * century + pair(text, 2),
                            pair(text, 5),
                            pair(text, 8),
                            pair(text, 11),
                            pair(text, 14),
                            pair(text, 17),
                            length == WHOLE_SECONDS ? 0 : 1_000_000 * (10 * pair(text, 20) + text.charAt(22) - '0'))
                    .toInstant(ZoneOffset.UTC));
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static int pair(String text, int at) {
        return 10 * (text.charAt(at) - '0') + text.charAt(at + 1) - '0';
    }
}
