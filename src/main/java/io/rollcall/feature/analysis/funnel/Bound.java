package io.rollcall.feature.analysis.funnel;

/** What a funnel assumes where the order of a day's events is unknown. */
enum Bound {
    /** The order that takes the user furthest. */
    UPPER,
    /** The order that stops them soonest. */
    LOWER
}
