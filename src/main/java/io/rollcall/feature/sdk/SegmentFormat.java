package io.rollcall.feature.sdk;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.time.Moment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Segment's HTTP Tracking API, which RudderStack also speaks.
 *
 * @param call the last part of the path
 * @param keyInUrl from a beacon, which can have no header
 */
record SegmentFormat(String call, @Nullable String keyInUrl) implements SdkFormat {
    private static final List<String> TYPES = List.of("track", "page", "screen", "identify", "group", "alias");

    /** The SDKs for browsers and phones name a call by its first letter. */
    static SegmentFormat of(String call) {
        return new SegmentFormat(
                Stream.concat(TYPES.stream(), Stream.of("batch"))
                        .filter(whole -> call.length() == 1 && whole.startsWith(call))
                        .findFirst()
                        .orElse(call),
                null);
    }

    @Override
    public Vendor vendor() {
        return Vendor.SEGMENT;
    }

    @Override
    public void check(SdkPayload payload) {
        if (!isBatch() && !TYPES.contains(call)) {
            throw new NotFound("Segment's API has no call %s; use batch, or one of %s"
                    .formatted(quote(call), String.join(", ", TYPES)));
        }
        if (isBatch() && payload.batch() == null) {
            throw new BadInput("The body has no array \"batch\"; send {\"batch\": [{\"type\": \"track\", ...}]}");
        }
    }

    @Override
    public @Nullable String eventName(SdkMessage message) {
        String type = type(message);
        if ("track".equals(type)) {
            String event = message.name(SdkField.EVENT, "event");
            if (event == null || event.isEmpty()) {
                throw new BadInput("event is missing; a track call needs the event's name");
            }
            return event;
        }
        if (type == null || !TYPES.contains(type)) {
            throw new BadInput("type is %s; use one of %s"
                    .formatted(type == null ? "missing" : quote(type), String.join(", ", TYPES)));
        }
        return type.equals("page") || type.equals("screen") ? type : null;
    }

    @Override
    public Moment moment(SdkMessage message, SdkMessage envelope, SenderClock clock) {
        String time = message.get(SdkField.TIME);
        String original = message.get(SdkField.ORIGINAL_TIME);
        // Beside the original, timestamp is the corrected time: the message was forwarded, or was dated on purpose.
        if (time != null && original != null) {
            return clock.corrected(time, null);
        }
        String sentAt = message.get(SdkField.SENT_AT);
        return clock.corrected(
                time == null ? original : time, sentAt == null ? envelope.get(SdkField.SENT_AT) : sentAt);
    }

    @Override
    public @Nullable String key(SdkPayload payload) {
        return keyInUrl == null ? payload.key() : keyInUrl;
    }

    @Override
    public Ids ids(SdkMessage message) {
        return new Ids(
                message.name(SdkField.USER, "userId"),
                message.get(SdkField.ANONYMOUS_ID),
                "alias".equals(type(message)) ? message.name(SdkField.ALIAS, "previousId") : null);
    }

    /** A group call has the group's, and other calls may have an old copy in their context. */
    @Override
    public boolean describesUser(SdkMessage message) {
        return "identify".equals(type(message));
    }

    @Override
    public boolean isRefund(String event) {
        return event.equalsIgnoreCase("Order Refunded");
    }

    private @Nullable String type(SdkMessage message) {
        return isBatch() ? message.get(SdkField.TYPE) : call;
    }

    private boolean isBatch() {
        return call.equals("batch") || call.equals("import");
    }
}
