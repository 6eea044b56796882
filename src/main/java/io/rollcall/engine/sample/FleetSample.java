package io.rollcall.engine.sample;

import io.rollcall.engine.sample.sketch.Estimate;
import io.rollcall.engine.sample.sketch.Sketch;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The users of one question, in the union of the samples of all instances that answered. */
final class FleetSample {
    private final NavigableMap<LocalDate, Excerpt.SampledDay> sketches = new TreeMap<>();
    private final boolean twoTags;
    private final LocalDate horizon;
    private final LocalDate lastDay;
    private final int missingPeers;

    FleetSample(SampleQuery question, List<Excerpt> excerpts, int missingPeers) {
        this.missingPeers = missingPeers;
        if (excerpts.stream().noneMatch(Excerpt::occurred) && !question.filter().isAny()) {
            throw new Unavailable("Redis is unavailable, and the sample holds no day of this event or tag");
        }
        excerpts.forEach(
                excerpt -> excerpt.days().forEach(day -> sketches.merge(day.day(), day, Excerpt.SampledDay::plus)));
        twoTags = question.filter().tagKeys().size() > 1;
        horizon = Collections.max(excerpts.stream().map(Excerpt::firstDay).toList());
        lastDay = Collections.max(excerpts.stream().map(Excerpt::lastDay).toList());
    }

    /** The users who were active on at least {@code minDays} of some of the days that were gathered. */
    Estimate estimate(Days days, int minDays) {
        if (days.first().isBefore(horizon)) {
            throw new Unavailable(
                    "Redis is unavailable, and the sample reaches back only to %s%s; ask about later days, or again when Redis is back"
                            .formatted(horizon, twoTags ? " for two tags on one event" : ""));
        }
        List<Excerpt.SampledDay> asked = List.copyOf(
                sketches.subMap(days.first(), true, days.last(), true).values());
        for (Excerpt.SampledDay sketch : asked) {
            if (sketch.limit() == Sketch.NO_ONE) {
                throw new Unavailable(
                        "Redis is unavailable, and the sample cannot tell who is left on %s since an event or import was deleted"
                                .formatted(sketch.day()));
            }
        }
        return SampledDayCounts.estimate(asked, minDays);
    }

    /** Whether a window's last day has not ended, or lies after the app's last day with data. */
    boolean partial(Days window, LocalDate today) {
        return !window.last().isBefore(today) || window.last().isAfter(lastDay);
    }

    /** How many instances on the roster did not answer. What they took in the outage is not counted. */
    int missingPeers() {
        return missingPeers;
    }
}
