package io.rollcall.feature.sdk;

import org.jspecify.annotations.Nullable;

/** What a vendor's message does to the traits that it has at some path. */
enum TraitPath {
    SET,
    SET_ONCE,
    /** An array of their names. */
    UNSET;

    /** One trait in a message. A null value removes it. */
    record Said(TraitPath path, String name, @Nullable String value) {}
}
