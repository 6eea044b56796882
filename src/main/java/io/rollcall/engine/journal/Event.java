package io.rollcall.engine.journal;

import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventIds;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;

/**
 * Something that a user did. It keeps its time as given: the day is worked out when it is written, by the app's settings
 * as they are in Redis.
 *
 * @param user {@link #GUEST} if it has an amount and no user
 * @param amount see {@link Amounts}
 * @param id see {@link EventIds}
 * @param number 1 for the first of its request's equal events with no id, 2 for the second, and so on; or {@link #UNCOUNTED}
 */
public record Event(UserId user, Moment moment, Combination combination, long amount, long id, int number) {
    /** Stands for the user of an event that adds to totals, and to no count of users. No real id is empty. */
    public static final UserId GUEST = new UserId.Textual("");

    /** The number of an event that only shows its user to have been active, and so is never kept. */
    public static final int UNCOUNTED = 0;

    public Event(UserId user, Moment moment, Combination combination) {
        this(user, moment, combination, Amounts.NONE, EventIds.NONE);
    }

    public Event(UserId user, Moment moment, Combination combination, long amount, long id) {
        this(user, moment, combination, amount, id, 1);
    }

    public boolean isGuest() {
        return GUEST.equals(user);
    }

    public boolean hasAmount() {
        return amount != Amounts.NONE;
    }

    /** Whether an app that keeps events keeps this one. */
    public boolean isKeepable() {
        return number != UNCOUNTED && (hasAmount() || combination.event() != null);
    }

    /** The same, for an event whose sender gave no time. Unless it has an id, it counts each time that it is sent. */
    public Event timedOnArrival() {
        return id == EventIds.NONE && isKeepable()
                ? new Event(user, moment, combination, amount, EventIds.serial(), number)
                : this;
    }

    public Event with(Combination other) {
        return new Event(user, moment, other, amount, id, number);
    }

    public Event by(UserId other) {
        return new Event(other, moment, combination, amount, id, number);
    }

    public Event numbered(int other) {
        return other == number ? this : new Event(user, moment, combination, amount, id, other);
    }
}
