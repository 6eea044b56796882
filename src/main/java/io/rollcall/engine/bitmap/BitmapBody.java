package io.rollcall.engine.bitmap;

import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings.DirectIds;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;

/**
 * An uploaded Redis bitmap, as {@code GET} returns it: offset n is user {@code base} + n. Get one from
 * {@link BitmapUploads#open}.
 */
public final class BitmapBody {
    private static final int CHUNK_BYTES = 64 * 1024;

    private final InputStream source;
    private final long base;
    private final long mostBytes;

    BitmapBody(InputStream source, long base, long mostBytes) {
        this.source = source;
        this.base = base;
        this.mostBytes = mostBytes;
    }

    /**
     * Reads it to its end, one segment in memory at a time, and returns its number of users. Blocks.
     *
     * @param direct takes the users of each segment of direct ids that has any, with the segment's number
     * @param other takes each user outside the direct ids
     */
    public long read(App app, ObjIntConsumer<Bits> direct, Consumer<UserId> other) {
        OpenSegment segment = new OpenSegment(direct);
        DirectIds ids = app.settings().directIds();
        long users = forEachId(id -> {
            if (id >= ids.from() && id <= ids.to()) {
                segment.add(Position.direct(app, id - ids.from()));
            } else {
                other.accept(UserId.of(id));
            }
        });
        segment.close();
        return users;
    }

    /** Reads it to its end, hands over its ids in rising order, and returns their number. Blocks. */
    public long forEachId(LongConsumer reader) {
        byte[] chunk = new byte[CHUNK_BYTES];
        long users = 0;
        long before = 0;
        for (int length = fill(chunk); length > 0; before += length, length = fill(chunk)) {
            requireWithin(before + length, mostBytes);
            for (int i = 0; i < length; i++) {
                for (int bits = chunk[i] << 24; bits != 0; bits ^= Integer.highestOneBit(bits)) {
                    reader.accept(idAt((before + i) * Byte.SIZE + Integer.numberOfLeadingZeros(bits)));
                    users++;
                }
            }
        }
        return users;
    }

    static void requireWithin(long bytes, long mostBytes) {
        if (bytes > mostBytes) {
            throw new TooLarge(("the bitmap is over the limit of %d bytes (rollcall.limits.bitmap);"
                            + " send it in parts, each with its own base")
                    .formatted(mostBytes));
        }
    }

    private long idAt(long offset) {
        if (offset > Long.MAX_VALUE - base) {
            throw new BadInput("base %d plus offset %d is past the highest id, %d; use a lower base"
                    .formatted(base, offset, Long.MAX_VALUE));
        }
        return base + offset;
    }

    private int fill(byte[] chunk) {
        try {
            return source.readNBytes(chunk, 0, chunk.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The segment that the latest direct id fell in. */
    private static final class OpenSegment {
        private final ObjIntConsumer<Bits> reader;
        private byte[] bitmap = new byte[0];
        private int number = -1;

        OpenSegment(ObjIntConsumer<Bits> reader) {
            this.reader = reader;
        }

        void add(Position user) {
            if (user.segment() != number) {
                close();
                number = user.segment();
                bitmap = new byte[Position.SEGMENT_BYTES];
            }
            bitmap[user.offset() / Byte.SIZE] |= (byte) (0x80 >>> (user.offset() % Byte.SIZE));
        }

        void close() {
            if (number >= 0) {
                reader.accept(Bits.fromRedis(bitmap), number);
            }
        }
    }
}
