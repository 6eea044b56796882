package io.rollcall.platform.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Honours {@code Idempotency-Key}. A script takes a {@link #ticket}, does its work inside {@code once} from
 * {@code platform/app/once.lua}, and returns what that gives, for {@link #answer}. So a write and its answer are stored together
 * or not at all. They must share a partition, which is why a key holds for one subject only.
 */
@Singleton
public final class Idempotency {
    public static final String HEADER = "Idempotency-Key";

    private static final Script RECALL = new Script("platform/app/recall.lua");
    private static final int MAX_KEY_BYTES = 256;
    private static final int NAME_BYTES = 15;
    private static final int FINGERPRINT_BYTES = 6;

    private final RedisCalls calls;
    private final long keepMillis;

    Idempotency(RedisCalls calls, IdempotencySettings settings) {
        this.calls = calls;
        keepMillis = Math.max(1, settings.keep().toMillis());
    }

    /**
     * The argument for {@code once}, which is empty when the caller sent no key.
     *
     * @param request all that a repeat must say again, such as the amount to add
     * @param subject what is written to, such as {@code "field", name, user}
     */
    public String ticket(@Nullable String key, String request, String... subject) {
        if (key == null) {
            return "";
        }
        String scope = Arrays.stream(subject).map(App::escape).collect(Collectors.joining(":"));
        String name = scope + " " + Text.bounded(HEADER, key, MAX_KEY_BYTES);
        return digest(name, NAME_BYTES) + " " + digest(request, FINGERPRINT_BYTES) + " " + keepMillis;
    }

    /** What {@code once} returned, unless that was its refusal of a key. */
    public static Response answer(@Nullable Response reply) {
        if (reply == null) {
            throw new Conflict("this %s was used for a different request; repeat that one unchanged, or use a new key"
                    .formatted(HEADER));
        }
        return reply;
    }

    /** The first answer to a ticket, if it has one. This is for a repeat that could no longer be done afresh. */
    public Uni<Optional<Response>> recall(App app, int partition, String ticket) {
        Call call = RECALL.on(partition).arg(app.prefix(partition)).arg(ticket);
        return calls.durably(call)
                .map(found -> found.size() == 0 ? Optional.empty() : Optional.of(answer(found.get(0))));
    }

    private static String digest(String text, int bytes) {
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(DigestUtils.sha256(text.getBytes(UTF_8)), bytes));
    }
}
