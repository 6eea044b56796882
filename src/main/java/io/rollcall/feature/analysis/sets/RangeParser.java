package io.rollcall.feature.analysis.sets;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.feature.analysis.EventFilters;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Times;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the sets of an expression that depend on the app's calendar. */
record RangeParser(App app, Dates dates, Limits limits) {
    /** A segment keeps so many days in memory. */
    private static final int MAX_ANY_DAYS = 92;

    /** With no first day, that of {@link Days#ALL}. */
    private Days days(@Nullable String from, @Nullable String to, @Nullable Integer lastDays, String path) {
        LocalDate last = dates.day(app, path + ".to", to);
        if (lastDays == null) {
            return from == null
                    ? new Days(Days.ALL.first(), last)
                    : new Days(dates.day(app, path + ".from", from), last).within(limits);
        }
        if (from != null) {
            throw new BadInput("%s has both from and lastDays; give one of them".formatted(path));
        }
        Days days = Days.endingOn(last, whole(path + ".lastDays", lastDays, limits.rangeDays()));
        return days.first().isBefore(Days.ALL.first()) ? new Days(Days.ALL.first(), last) : days;
    }

    Expression active(ExpressionBody.Active body, EventFilter filter, String path) {
        Days days = days(body.from(), body.to(), body.lastDays(), path);
        Expression byDays = activeDays(body, filter, days, path);
        int times = body.minTimes() == null ? 1 : whole(path + ".minTimes", body.minTimes(), Integer.MAX_VALUE);
        BigDecimal amount = body.minAmount();
        if (times == 1 && amount == null) {
            return byDays;
        } else if (body.inAnyDays() != null) {
            throw new BadInput("%s has inAnyDays, which counts only days; leave it out, or minTimes and minAmount"
                    .formatted(path));
        }
        var total = new Expression.Total(
                filter, days, times, amount == null ? Amounts.NONE : Amounts.of(path + ".minAmount", amount));
        return body.minDays() == null
                ? total
                : new Expression.Combined(Expression.Operator.AND, List.of(byDays, total));
    }

    private Expression activeDays(ExpressionBody.Active body, EventFilter filter, Days days, String path) {
        String minDays = body.minDays();
        Integer inAnyDays = body.inAnyDays();
        if (inAnyDays != null) {
            int width = whole(path + ".inAnyDays", inAnyDays, MAX_ANY_DAYS);
            return new Expression.Often(filter, days, minDays(minDays, width, width, path), width);
        }
        if (body.from() != null || body.lastDays() != null) {
            return new Expression.Active(filter, days, minDays(minDays, days.length(), limits.rangeDays(), path));
        }
        if (minDays != null && !minDays.equals("1")) {
            throw new BadInput("%s has minDays %s but no from; give the first day, lastDays or inAnyDays"
                    .formatted(path, quote(minDays)));
        }
        return new Expression.Ever(filter, days.last());
    }

    Expression firstSeen(ExpressionBody.FirstSeen body, String path) {
        Days days = days(body.from(), body.to(), body.lastDays(), path);
        EventFilter filter = EventFilters.parse(body.event(), body.tag());
        return days.first().equals(Days.ALL.first()) && filter.tags().isEmpty()
                ? new Expression.Ever(filter, days.last())
                : new Expression.FirstSeen(filter, days);
    }

    Expression streak(ExpressionBody.Streak body, String path) {
        int least = whole(path + ".min", Params.field(path + ".min", body.min()), Integer.MAX_VALUE);
        String given = body.timeZone();
        ZoneId zone = given == null ? app.calendar().zone() : Times.zone(path + ".timeZone", given);
        return new Expression.Computed("streak", List.of(Integer.toString(least), zone.getId()));
    }

    private static int minDays(@Nullable String text, int all, int most, String path) {
        return "all".equalsIgnoreCase(text) ? all : Params.whole(path + ".minDays, unless all,", text, 1, most, 1);
    }

    private static int whole(String name, int value, int most) {
        return Params.whole(name, Integer.toString(value), 1, most, 1);
    }
}
