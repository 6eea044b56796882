package io.rollcall.feature.sdk;

import static java.util.Map.entry;

import java.util.Locale;
import java.util.Map;

/** Whose format a route speaks, and what it calls each field. */
enum Vendor {
    SEGMENT(
            "userId",
            Map.ofEntries(
                    entry("writeKey", SdkField.KEY),
                    entry("type", SdkField.TYPE),
                    entry("event", SdkField.EVENT),
                    entry("userId", SdkField.USER),
                    entry("anonymousId", SdkField.ANONYMOUS_ID),
                    entry("previousId", SdkField.ALIAS),
                    entry("messageId", SdkField.ID),
                    entry("properties.revenue", SdkField.AMOUNT),
                    entry("properties.total", SdkField.OTHER_AMOUNT),
                    entry("properties.currency", SdkField.CURRENCY),
                    entry("timestamp", SdkField.TIME),
                    entry("originalTimestamp", SdkField.ORIGINAL_TIME),
                    entry("sentAt", SdkField.SENT_AT)),
            // RudderStack has the second.
            Map.of("traits", TraitPath.SET, "context.traits", TraitPath.SET)),
    POSTHOG(
            "distinct_id",
            Map.ofEntries(
                    entry("api_key", SdkField.KEY),
                    entry("token", SdkField.KEY),
                    entry("$token", SdkField.KEY),
                    entry("properties.token", SdkField.OTHER_KEY),
                    entry("event", SdkField.EVENT),
                    entry("distinct_id", SdkField.USER),
                    entry("$distinct_id", SdkField.USER),
                    entry("properties.distinct_id", SdkField.OTHER_USER),
                    entry("properties.$distinct_id", SdkField.OTHER_USER),
                    entry("properties.$anon_distinct_id", SdkField.ANONYMOUS_ID),
                    entry("properties.alias", SdkField.ALIAS),
                    entry("properties.$is_identified", SdkField.IDENTIFIED),
                    entry("properties.$process_person_profile", SdkField.HAS_PROFILE),
                    entry("options.process_person_profile", SdkField.HAS_PROFILE),
                    entry("properties.revenue", SdkField.AMOUNT),
                    entry("properties.currency", SdkField.CURRENCY),
                    entry("offset", SdkField.OFFSET),
                    entry("timestamp", SdkField.TIME),
                    entry("sent_at", SdkField.SENT_AT),
                    entry("sentAt", SdkField.SENT_AT),
                    entry("properties.$ignore_sent_at", SdkField.TIME_IS_FINAL),
                    entry("options.disable_skew_correction", SdkField.TIME_IS_FINAL),
                    entry("uuid", SdkField.ID)),
            Map.of(
                    "$set", TraitPath.SET,
                    "properties.$set", TraitPath.SET,
                    "$set_once", TraitPath.SET_ONCE,
                    "properties.$set_once", TraitPath.SET_ONCE,
                    "$unset", TraitPath.UNSET,
                    "properties.$unset", TraitPath.UNSET));

    final String userField;

    @SuppressWarnings("ImmutableEnumChecker") // Map.ofEntries is immutable.
    final Map<String, SdkField> fields;

    @SuppressWarnings("ImmutableEnumChecker") // So is Map.of.
    final Map<String, TraitPath> traits;

    Vendor(String userField, Map<String, SdkField> fields, Map<String, TraitPath> traits) {
        this.traits = traits;
        this.userField = userField;
        this.fields = fields;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
