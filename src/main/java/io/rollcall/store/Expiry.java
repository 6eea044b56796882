package io.rollcall.store;

import io.rollcall.app.App;
import io.rollcall.redis.RedisCalls;
import io.rollcall.redis.Script;
import io.rollcall.redis.Stamps;
import io.rollcall.refusal.Gone;
import io.rollcall.sets.Bits;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies {@code keepDays}: a day is folded into {@link Activity#seen}, and then expires in Redis and in the archive. */
@Singleton
final class Expiry {
    private static final Script FOLD = new Script("store/share-fold.lua");
    private static final Script EXPIRE = new Script("store/share-expire.lua");

    private final Shares shares;
    private final RedisCalls calls;

    Expiry(Shares shares, RedisCalls calls) {
        this.shares = shares;
        this.calls = calls;
    }

    /** The day in a value of the hash {@code expired}: see {@code store/archive.lua}. */
    static Optional<LocalDate> lastDay(@Nullable Response mark) {
        String text = mark == null ? "" : mark.toString();
        return text.isEmpty() ? Optional.empty() : Optional.of(DayNumbers.day(Integer.parseInt(text, 0, 8, 10)));
    }

    static Gone gone(LocalDate needed, LocalDate firstKept) {
        return new Gone(
                "this question needs the days from %s on, but keepDays has deleted those before %s; ask about later days"
                        .formatted(needed, firstKept));
    }

    /** Blocks, and is for the holder of the lease. A share that changes meanwhile stays for another time. */
    void expire(App app, Activity activity, LocalDate day, Runnable checkpoint) {
        checkpoint.run();
        for (Share share : shares.open(app, activity, day)) {
            if (share.inRedis() || share.base().isPresent()) {
                for (int segment : share.segments()) {
                    checkpoint.run();
                    fold(share, segment);
                }
                checkpoint.run();
                calls.await(share.call(EXPIRE));
            }
        }
    }

    private void fold(Share share, int segment) {
        Bits users = shares.inRedis(share, segment)
                .users()
                .or(shares.inArchive(share, segment).users());
        calls.await(Payload.append(share.call(FOLD).arg(segment).arg(Stamps.random()), users));
    }
}
