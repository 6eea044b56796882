package io.rollcall.feature.sdk;

import io.rollcall.platform.http.Params;
import io.rollcall.platform.time.Moment;
import io.rollcall.platform.time.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times of one request. A sender says what its clock showed as it sent, and each of its times is moved by as
 * much as that differs from the time of arrival.
 */
final class SenderClock {
    /** A smaller difference is more likely the network or a retry, and would push a time of midnight over the day's edge. */
    private static final Duration MIN_SKEW = Duration.ofMinutes(5);

    private static final long MAX_OFFSET = Duration.ofDays(36_600).toMillis();

    private final Instant now;
    private final Moment present;
    private @Nullable String lastSentAt;
    private Duration behind = Duration.ZERO;

    SenderClock(Instant now) {
        this.now = now;
        present = new Moment.Exact(now);
    }

    /** No time means now. One with no offset, or a date, was not read off a clock, and stays as it is. */
    Moment corrected(@Nullable String time, @Nullable String sentAt) {
        if (time == null || time.isEmpty()) {
            return present;
        }
        Moment moment = Times.moment("timestamp", time);
        if (sentAt == null || sentAt.isEmpty() || !(moment instanceof Moment.Exact exact)) {
            return moment;
        }
        if (!sentAt.equals(lastSentAt)) {
            behind = behind(Times.moment("the time of sending", sentAt));
            lastSentAt = sentAt;
        }
        return behind.isZero() ? moment : new Moment.Exact(exact.instant().plus(behind));
    }

    /** Whether a moment that this clock gave stands for no time of the sender's. */
    @SuppressWarnings("ReferenceEquality") // An equal time that the sender gave is a time all the same.
    boolean isArrival(Moment moment) {
        return moment == present;
    }

    /** Some milliseconds before the arrival, which needs no clock of the sender's. */
    Moment before(String millis) {
        return new Moment.Exact(now.minusMillis(Params.wholeLong("offset", millis, -MAX_OFFSET, MAX_OFFSET, 0)));
    }

    Moment nowIfBeyond(Duration ahead, Moment moment) {
        return moment instanceof Moment.Exact exact
                        && exact.instant().getEpochSecond() - now.getEpochSecond() > ahead.toSeconds()
                ? present
                : moment;
    }

    private Duration behind(Moment sentAt) {
        Duration difference =
                sentAt instanceof Moment.Exact exact ? Duration.between(exact.instant(), now) : Duration.ZERO;
        return difference.abs().compareTo(MIN_SKEW) < 0 ? Duration.ZERO : difference;
    }
}
