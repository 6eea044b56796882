package io.rollcall.feature.sdk;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Moment;
import org.jspecify.annotations.Nullable;

/** What the messages of one request mean, by its vendor's rules. A method throws {@link BadInput} for a bad one. */
sealed interface SdkFormat permits SegmentFormat, PostHogFormat {
    /**
     * Whom a message is about.
     *
     * @param anonymous the id of a visitor who has not logged in; beside a user, that visitor is the user
     * @param alias an id that is the user's too, and that may have been counted as a user itself
     */
    record Ids(
            @Nullable String user,
            @Nullable String anonymous,
            @Nullable String alias) {}

    Vendor vendor();

    /** The key, if it came in another way than a header. */
    default @Nullable String key(SdkPayload payload) {
        return payload.key();
    }

    Ids ids(SdkMessage message);

    /** Whether a message's traits are its user's, as of now. */
    boolean describesUser(SdkMessage message);

    /** Whether an event's amount was given back, whatever its sign. */
    boolean isRefund(String event);

    /** Refuses a body that has the wrong shape for its route. */
    void check(SdkPayload payload);

    /** Null for a message that only describes or links a person. */
    @Nullable
    String eventName(SdkMessage message);

    Moment moment(SdkMessage message, SdkMessage envelope, SenderClock clock);
}
