package io.rollcall.feature.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Moment;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * PostHog's capture API, in both its versions.
 *
 * @param sentAt the header in which version 1 gives the time of sending; version 0 has it in the body
 */
record PostHogFormat(boolean version1, @Nullable String sentAt) implements SdkFormat {
    static final PostHogFormat VERSION_0 = new PostHogFormat(false, null);

    private static final byte[] FORM = "data=".getBytes(UTF_8);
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
        String offset = message.get(SdkField.OFFSET);
        if (offset != null) {
            return clock.nowIfBeyond(MAX_AHEAD, clock.before(offset));
        }
        String sent = version1 ? sentAt : envelope.get(SdkField.SENT_AT);
        boolean isFinal = "true".equals(message.get(SdkField.TIME_IS_FINAL));
        Moment moment = clock.corrected(message.get(SdkField.TIME), isFinal ? null : sent);
        // To PostHog, a time with no offset is in UTC.
        return clock.nowIfBeyond(
                MAX_AHEAD,
                moment instanceof Moment.Local local
                        ? new Moment.Exact(local.time().toInstant(ZoneOffset.UTC))
                        : moment);
    }

    @Override
    public Ids ids(SdkMessage message) {
        String own = message.name(SdkField.USER, "distinct_id");
        String id = own == null || own.isBlank() ? message.name(SdkField.OTHER_USER, "distinct_id") : own;
        String event = message.get(SdkField.EVENT);
        if ("$identify".equals(event)) {
            return new Ids(id, null, message.name(SdkField.ANONYMOUS_ID, "$anon_distinct_id"));
        }
        if ("$create_alias".equals(event)) {
            String alias = message.name(SdkField.ALIAS, "alias");
            // A page that calls alias before identify has the two the other way round.
            return "false".equals(message.get(SdkField.IDENTIFIED))
                    ? new Ids(alias, id, null)
                    : new Ids(id, null, alias);
        }
        boolean anonymous = "false".equals(message.get(SdkField.IDENTIFIED, SdkField.HAS_PROFILE));
        return anonymous ? new Ids(null, id, null) : new Ids(id == null ? own : id, null, null);
    }

    @Override
    public boolean describesUser(SdkMessage message) {
        return !"$groupidentify".equals(message.get(SdkField.EVENT));
    }

    @Override
    public boolean isRefund(String event) {
        return false;
    }

    /** posthog-js may send its JSON in base64, bare or as the field {@code data} of a form. */
    static byte[] json(byte[] body, @Nullable String compression) {
        boolean form = body.length > FORM.length && Arrays.equals(body, 0, FORM.length, FORM, 0, FORM.length);
        if (!form && !"base64".equals(compression)) {
            return body;
        }
        try {
            String text = new String(body, UTF_8);
            String data = form ? URLDecoder.decode(text.substring(FORM.length).split("&", 2)[0], UTF_8) : text;
            return data.startsWith("{") || data.startsWith("[")
                    ? data.getBytes(UTF_8)
                    : Base64.getDecoder().decode(data.strip().replace(' ', '+'));
        } catch (IllegalArgumentException e) {
            throw new BadInput("The body is not base64, though it says so; send plain JSON");
        }
    }
}
