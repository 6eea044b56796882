package io.rollcall.feature.sdk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was wanted of a request's body.
 *
 * @param top the outermost object: one message, or the envelope of a batch
 * @param batch null if the body has no array of messages
 */
record SdkPayload(SdkMessage top, @Nullable List<SdkMessage> batch) {
    List<SdkMessage> messages() {
        return batch == null ? List.of(top) : batch;
    }

    /** With no envelope, each message has the key. */
    @Nullable
    String key() {
        String key = top.get(SdkField.KEY, SdkField.OTHER_KEY);
        return key != null || messages().isEmpty() ? key : messages().get(0).get(SdkField.KEY, SdkField.OTHER_KEY);
    }
}
