package io.rollcall.engine.traits;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.Names;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.RealTime;
import org.jspecify.annotations.Nullable;

/**
 * A change to one trait of a user.
 *
 * @param value null removes the trait
 * @param once whether it holds only for a user who lacks the trait
 * @param at when it was taken, in epoch milliseconds
 */
public record TraitChange(
        UserId user, String name, @Nullable String value, boolean once, long at) {
    private static final int MAX_BYTES = 128;

    public TraitChange {
        name = checkedName(name);
        value = value == null ? null : checkedValue(name, value);
    }

    /** One that is taken now. */
    public TraitChange(UserId user, String name, @Nullable String value, boolean once) {
        this(user, name, value, once, RealTime.CLOCK.millis());
    }

    /** A name in its one spelling. */
    public static String checkedName(String name) {
        if (name.contains(":")) {
            throw new BadInput(
                    "trait %s has a colon in its name, so trait=name:value could not ask for it; use another name"
                            .formatted(quote(name)));
        }
        return Names.composed(Text.bounded("a trait's name", name, MAX_BYTES));
    }

    public static String checkedValue(String name, String value) {
        return Names.composed(Text.bounded("the value of trait " + quote(name), value, MAX_BYTES));
    }
}
