package io.rollcall.feature.sdk;

import io.rollcall.platform.errors.Rejections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Rollcall adds to a vendor's answer when not every event was counted as it was sent. SDKs ignore it.
 *
 * @param errors the first hundred of the rejected messages, by their places from 1
 */
public record SdkShortfall(
        int accepted, int skipped, int rejected, List<Rejections.Line> errors, List<String> warnings) {
    static @Nullable SdkShortfall of(Delivery delivery) {
        int skipped = delivery.count(Fate.ANONYMOUS) + delivery.count(Fate.NO_USER) + delivery.count(Fate.CRAWLER);
        int rejected = delivery.count(Fate.REJECTED);
        return skipped + rejected == 0 && delivery.warnings().isEmpty()
                ? null
                : new SdkShortfall(
                        delivery.count(Fate.ACCEPTED), skipped, rejected, delivery.errors(), delivery.warnings());
    }
}
