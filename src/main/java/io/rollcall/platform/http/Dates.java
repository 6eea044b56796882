package io.rollcall.platform.http;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Times;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the dates of a request, in which a missing {@code date} or {@code to} means today. A date may also be relative
 * to today, or a time, which stands for the app's day that holds it.
 */
@Singleton
public record Dates(Limits limits, Clock clock) {
    private static final Pattern DAYS_AGO = Pattern.compile("-(\\d{1,5})d");
    private static final Pattern DATE = Pattern.compile("[-+]?\\d{4,}-\\d\\d-\\d\\d");
    private static final Pattern TIME = Pattern.compile("\\d{9,14}|\\d{4}-\\d\\d-\\d\\d[t ].+");

    public LocalDate day(App app, String name, @Nullable String text) {
        return day(app.calendar(), name, text);
    }

    /** The same by another calendar than the app's, such as a user's. */
    public LocalDate day(AppCalendar calendar, String name, @Nullable String text) {
        LocalDate today = calendar.dayOf(clock.instant());
        if (text == null) {
            return today;
        }
        String word = text.strip().toLowerCase(Locale.ROOT);
        Matcher ago = DAYS_AGO.matcher(word);
        LocalDate day;
        if (word.equals("today")) {
            day = today;
        } else if (word.equals("yesterday")) {
            day = today.minusDays(1);
        } else if (ago.matches()) {
            day = today.minusDays(Integer.parseInt(ago.group(1)));
        } else if (TIME.matcher(word).matches()) {
            day = calendar.dayOf(Times.moment(name, text));
        } else if (DATE.matcher(word).matches()) {
            return Times.date(name, text);
        } else {
            throw new BadInput(
                    "%s %s is not a date; write it like 2026-12-25, today or -7d, or as an ISO time or epoch milliseconds"
                            .formatted(name, quote(text)));
        }
        return Times.inRange(name, text, day);
    }

    public Days range(App app, @Nullable String from, @Nullable String to) {
        return range(app, "from", from, "to", to);
    }

    public Days range(App app, String fromName, @Nullable String from, String toName, @Nullable String to) {
        return new Days(day(app, fromName, Params.required(fromName, from)), day(app, toName, to)).within(limits);
    }
}
