package io.rollcall.feature.analysis.totals;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.BadInput;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a page of a user's events begins. It counts from the start of the day, so newer events do not shift it.
 *
 * @param left how many of that day's events are still to come
 */
record EventCursor(LocalDate day, long left) {
    private static final Pattern TEXT = Pattern.compile("(-?\\d{1,7})_(\\d{1,18})");

    static EventCursor parse(@Nullable String text) {
        if (text == null) {
            return new EventCursor(LocalDate.MAX, 0);
        }
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new BadInput(
                    "cursor %s is not the next of an earlier page; leave it out to start again".formatted(quote(text)));
        }
        return new EventCursor(LocalDate.ofEpochDay(Long.parseLong(parts.group(1))), Long.parseLong(parts.group(2)));
    }

    String text() {
        return day.toEpochDay() + "_" + left;
    }
}
