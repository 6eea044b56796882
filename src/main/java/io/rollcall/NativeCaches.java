package io.rollcall;

import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * Caffeine loads a class by name for each combination of a cache's features, and Quarkus registers only the common
 * ones. These are for a maximum weight, without and with expiry, and for expiry after access alone.
 */
@RegisterForReflection(
        classNames = {
            "com.github.benmanes.caffeine.cache.SSMW",
            "com.github.benmanes.caffeine.cache.SSMWW",
            "com.github.benmanes.caffeine.cache.SSA",
            "com.github.benmanes.caffeine.cache.PSA"
        })
final class NativeCaches {
    private NativeCaches() {}
}
