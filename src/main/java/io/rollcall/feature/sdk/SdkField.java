package io.rollcall.feature.sdk;

/** What Rollcall reads of a message, under whichever name a vendor has for it. */
enum SdkField {
    KEY,
    /** Stands in for a missing {@link #KEY}. */
    OTHER_KEY,
    TYPE,
    EVENT,
    USER,
    /** Stands in for a missing {@link #USER}. */
    OTHER_USER,
    ANONYMOUS_ID,
    /** An id that the sender says is the user too. */
    ALIAS,
    /** False for a visitor who has not logged in. */
    IDENTIFIED,
    /** The same, from a sender that does not say {@link #IDENTIFIED}. */
    HAS_PROFILE,
    TIME,
    /** The milliseconds from the event to its sending. */
    OFFSET,
    ORIGINAL_TIME,
    SENT_AT,
    /** True where the time is right as it is. */
    TIME_IS_FINAL,
    ID,
    AMOUNT,
    /** Stands in for a missing {@link #AMOUNT}. */
    OTHER_AMOUNT,
    CURRENCY;

    static final int COUNT = values().length;
}
