package io.rollcall.feature.structures.counters;

import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.errors.BadInput;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What a PUT says of a counter. What it leaves out stays as it is. */
@Schema(name = "CounterTerms", examples = "{\"value\": 100, \"min\": 0, \"oncePerUser\": true}")
record Terms(
        @Nullable Long value,
        @Nullable Long min,
        @Nullable Long max,
        @Nullable Boolean oncePerUser) {
    /** Lua, and JavaScript too, hold no larger whole number exactly. */
    private static final long MAX = (1L << 53) - 1;

    Terms {
        requireExact("value", value);
        requireExact("min", min);
        requireExact("max", max);
        if (min != null && max != null && min > max) {
            throw new BadInput("min %d is above max %d; swap them".formatted(min, max));
        }
        if (value != null) {
            requireWithin(value, min, max);
        }
    }

    /** Checks that these terms can start a counter, whose value is 0 unless they name one. */
    void requireComplete() {
        requireWithin(requireNonNullElse(value, 0L), min, max);
    }

    static void requireExact(String name, @Nullable Long number) {
        if (number != null && (number > MAX || number < -MAX)) {
            throw new BadInput("%s is %d; it must be from -%d to %d".formatted(name, number, MAX, MAX));
        }
    }

    private static void requireWithin(long value, @Nullable Long min, @Nullable Long max) {
        if (min != null && value < min) {
            throw new BadInput("value %d is below min %d; give a value within the bounds".formatted(value, min));
        }
        if (max != null && value > max) {
            throw new BadInput("value %d is above max %d; give a value within the bounds".formatted(value, max));
        }
    }
}
