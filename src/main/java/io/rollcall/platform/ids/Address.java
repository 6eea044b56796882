package io.rollcall.platform.ids;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.Script;
import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** Where a script finds a user: at a position, or by their id in a dictionary. {@link Dictionary} says which. */
public sealed interface Address permits Position, Address.Hashed, Address.AtHome {
    /** Where all that belongs to the user lies. */
    int partition();

    /** The argument for {@code locate} in {@code platform/ids/ids.lua}. */
    byte[] token();

    /** Begins a call to a script whose first arguments are the prefix, the partition and the token. */
    default Call call(Script script, App app) {
        return script.on(partition())
                .arg(app.prefix(partition()))
                .arg(partition())
                .arg(token());
    }

    /** The position of a direct id, and null for any other. */
    static @Nullable Position direct(App app, UserId user) {
        AppSettings.DirectIds direct = app.settings().directIds();
        return user instanceof UserId.Numeric id && id.value() >= direct.from() && id.value() <= direct.to()
                ? Position.direct(app, id.value() - direct.from())
                : null;
    }

    /** An id in the dictionary of the partition that its hash picks. */
    final class Hashed implements Address {
        private final int partition;
        private final byte[] token;

        public Hashed(UserId user) {
            byte[] packed = PackedIds.pack(user);
            long hash = MurmurHash3.hash128x64(packed)[0];
            partition = (int) (hash >>> 32) & (Partitions.COUNT - 1);
            token = ByteBuffer.allocate(5 + packed.length)
                    .put((byte) 1)
                    .putInt((int) hash)
                    .put(packed)
                    .array();
        }

        /** What the dictionary's buckets and back pages go by. */
        int hash() {
            return ByteBuffer.wrap(token).getInt(1);
        }

        @Override
        public int partition() {
            return partition;
        }

        @Override
        public byte[] token() {
            return token;
        }
    }

    /** An id in the home dictionary, for a caller who saw that open on the masters with this id. */
    record AtHome(int partition, Hashed id, String mastersId) implements Address {
        @Override
        public byte[] token() {
            return ByteBuffer.allocate(1 + mastersId.length() + id.token().length)
                    .put((byte) 2)
                    .put(mastersId.getBytes(US_ASCII))
                    .put(id.token())
                    .array();
        }
    }
}
