package io.rollcall.feature.structures.experiments;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.ids.UserId;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * How an experiment shares out new users. The arms are in order of name, so their order in a request does not matter.
 *
 * <p>One half of a salted 128-bit MurmurHash3 decides whether a user is covered, and the other their arm. So the arms
 * keep their shares at any coverage, and a wider coverage takes in all whom a narrower one did.
 */
@RegisterForReflection
record Design(Map<String, Double> arms, double coverage, String salt) {
    private static final int MAX_ARMS = 32;
    private static final int MAX_NAME_BYTES = 128;
    private static final double MAX_WEIGHT = 1e9;

    Design {
        arms = Collections.unmodifiableMap(new TreeMap<>(arms));
        if (arms.isEmpty() || arms.size() > MAX_ARMS) {
            throw new BadInput("arms has %d entries; give 1 to %d, like {\"control\": 50, \"new\": 50}"
                    .formatted(arms.size(), MAX_ARMS));
        }
        arms.forEach((arm, weight) -> {
            Text.bounded("an arm's name", arm, MAX_NAME_BYTES);
            if (!(weight >= 0 && weight <= MAX_WEIGHT)) {
                throw new BadInput("arm %s has the weight %s; it must be from 0 to 1e9".formatted(quote(arm), weight));
            }
        });
        if (arms.values().stream().noneMatch(weight -> weight > 0)) {
            throw new BadInput("every arm has the weight 0; give one more, or set coverage to 0 to stop enrolling");
        }
        if (!(coverage >= 0 && coverage <= 1)) {
            throw new BadInput("coverage is %s; it must be from 0 to 1, such as 0.2 for 20%%".formatted(coverage));
        }
        Text.bounded("salt", salt, MAX_NAME_BYTES);
    }

    /** The arm for a user who has none yet, if they are covered. */
    Optional<String> armFor(UserId user) {
        long[] hash = MurmurHash3.hash128x64((salt + '\0' + user.text()).getBytes(UTF_8));
        if (fraction(hash[0]) >= coverage) {
            return Optional.empty();
        }
        double point = fraction(hash[1]) * arms.values().stream().reduce(0.0, Double::sum);
        double start = 0;
        String chosen = null;
        for (Map.Entry<String, Double> arm : arms.entrySet()) {
            if (arm.getValue() > 0 && start <= point) {
                chosen = arm.getKey();
            }
            start += arm.getValue();
        }
        return Optional.ofNullable(chosen);
    }

    private static double fraction(long hash) {
        return (hash >>> 11) * 0x1p-53;
    }
}
