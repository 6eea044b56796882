package io.rollcall.engine.archive.files;

import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Roaring;
import io.rollcall.platform.ids.Position;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;

/**
 * A segment's users in a file. It is portable Roaring, but for a set so small that Roaring's own header, of 8 bytes and 8
 * more a container, would outweigh its members.
 */
public final class SetFormat {
    private static final int MAX_LISTED = 128;
    private static final int ROARING = 255;

    private SetFormat() {}

    public static byte[] write(Bits users) {
        int count = users.count();
        if (count <= MAX_LISTED) {
            ByteBuffer out = ByteBuffer.allocate(1 + 3 * count).put((byte) count);
            users.stream().forEach(offset -> out.put((byte) (offset >> 16)).putShort((short) offset));
            return out.array();
        }
        RoaringBitmap roaring = Roaring.of(users);
        ByteBuffer out = ByteBuffer.allocate(5 + roaring.serializedSizeInBytes());
        roaring.serialize(out.put((byte) ROARING).putInt(roaring.serializedSizeInBytes()));
        return out.array();
    }

    /** Takes the bytes of the set at a buffer's position, so that they can be checked before they are read. */
    public static ByteBuffer take(ByteBuffer in) {
        int start = in.position();
        int count = Byte.toUnsignedInt(in.get());
        slice(in, count == ROARING ? in.getInt() : count * 3);
        return in.slice(start, in.position() - start);
    }

    public static Bits read(ByteBuffer set) throws Malformed {
        RoaringBitmap users = new RoaringBitmap();
        if (Byte.toUnsignedInt(set.get()) == ROARING) {
            try {
                users.deserialize(slice(set, set.getInt()));
            } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new Malformed("holds a set that is not Roaring");
            }
        } else {
            while (set.hasRemaining()) {
                users.add(Byte.toUnsignedInt(set.get()) << 16 | set.getChar());
            }
        }
        if (users.nextValue(Position.SEGMENT_BITS) >= 0) {
            throw new Malformed("holds a user beyond the end of a segment");
        }
        return Roaring.toBits(users);
    }

    /** The next bytes of a buffer. */
    public static ByteBuffer slice(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        ByteBuffer taken = in.slice(in.position(), length);
        in.position(in.position() + length);
        return taken;
    }
}
