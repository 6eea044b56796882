package io.rollcall.feature.sdk;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Moment;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * PostHog's capture API, in both its versions.
 *
 * @param sentAt the header in which version 1 gives the time of sending; version 0 has it in the body
 */
record PostHogFormat(boolean version1, @Nullable String sentAt) implements SdkFormat {
    static final PostHogFormat VERSION_0 = new PostHogFormat(false, null);

    private static final Set<String> ABOUT_A_PERSON =
            Set.of("$identify", "$create_alias", "$merge_dangerously", "$groupidentify", "$set", "$set_once");

    /** PostHog takes an event that is further ahead than this to have happened now. */
    private static final Duration MAX_AHEAD = Duration.ofHours(23);

    @Override
    public Vendor vendor() {
        return Vendor.POSTHOG;
    }

    @Override
    public void check(SdkPayload payload) {
        if (version1 && payload.batch() == null) {
            throw new BadInput("The body has no array \"batch\"; send {\"batch\": [{\"event\": \"purchase\", ...}]}");
        }
    }

    @Override
    public @Nullable String eventName(SdkMessage message) {
        String event = message.name(SdkField.EVENT, "event");
        if (event == null || event.isEmpty()) {
            throw new BadInput("event is missing; give the event's name");
        }
        return event.charAt(0) == '$' && ABOUT_A_PERSON.contains(event) ? null : event;
    }

    @Override
    public Moment moment(SdkMessage message, SdkMessage envelope, SenderClock clock) {
        String sent = version1 ? sentAt : envelope.get(SdkField.SENT_AT);
        boolean isFinal = "true".equals(message.get(SdkField.TIME_IS_FINAL));
        return clock.nowIfBeyond(MAX_AHEAD, clock.corrected(message.get(SdkField.TIME), isFinal ? null : sent));
    }
}
