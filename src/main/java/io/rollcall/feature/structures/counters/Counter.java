package io.rollcall.feature.structures.counters;

import org.jspecify.annotations.Nullable;

/**
 * A counter at one instant.
 *
 * @param users how many different users have changed it
 */
record Counter(
        String name,
        long value,
        @Nullable Long min,
        @Nullable Long max,
        boolean oncePerUser,
        long users) {}
