package io.rollcall.platform.ids;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Position#packed packed} positions of recent ids, in bounded memory and for one thread at a time. A failover
 * can take a position back, and an erasure can end it, so the owner must notice both and drop the cache.
 */
public final class PositionCache {
    private static final int POSITION_BITS = 41;

    private final LongTable table = new LongTable();
    private final MessageDigest sha = DigestUtils.getSha256Digest();
    private int apps;

    // The key of the last id: a UUID's or number's own bits, or a digest of other text.
    private long high;
    private long low;
    private long kind;

    /** One app's share of the cache. */
    public final class OfApp {
        private int number = apps++;

        // A user's events often stand together.
        private @Nullable UserId lastUser;
        private long lastPosition;

        private OfApp() {}

        /** A user's position, or {@link LongTable#MISSING}. */
        public long get(UserId user) {
            if (!user.equals(lastUser)) {
                key(number, user);
                long entry = table.get(high + kind, low);
                lastUser = user;
                lastPosition =
                        entry >>> POSITION_BITS == kind ? entry & ((1L << POSITION_BITS) - 1) : LongTable.MISSING;
            }
            return lastPosition;
        }

        public void put(UserId user, long position) {
            key(number, user);
            table.put(high + kind, low, kind << POSITION_BITS | position);
            lastUser = null;
        }

        /** Forgets this app's positions. They take room until newer ones push them out. */
        public void clear() {
            number = apps++;
            lastUser = null;
        }
    }

    public OfApp forAnotherApp() {
        return new OfApp();
    }

    private void key(int app, UserId user) {
        // A visitor is not the user who has the same id.
        UserId id = user instanceof UserId.Anonymous visitor ? visitor.id() : user;
        long owner = 8L * app + (user instanceof UserId.Anonymous ? 4 : 0);
        if (id instanceof UserId.Numeric number) {
            key(0, number.value(), owner);
        } else if (PackedIds.isUuid(id.text())) {
            UUID uuid = UUID.fromString(id.text());
            key(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits(), owner + 1);
        } else {
            ByteBuffer digest = ByteBuffer.wrap(sha.digest(id.text().getBytes(UTF_8)));
            key(digest.getLong(), digest.getLong(), owner + 2);
        }
    }

    private void key(long first, long second, long appAndKind) {
        high = first;
        low = second;
        kind = appAndKind;
    }
}
