package io.rollcall.feature.structures.fields;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.ids.Position;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** How a field's numbers are stored: side by side in the order of users' positions, in pages that none straddles. */
@RegisterForReflection
record Packing(int bits, boolean signed, Overflow overflow) {
    /** Fills the 8 KiB size class. Smaller pages would lose more to their keys, and larger ones to a lone user. */
    private static final int PAGE_BITS = (8192 - 64) * Byte.SIZE;

    Packing {
        if (bits < 1 || bits > (signed ? 64 : 63)) {
            throw new BadInput("bits is %d; it must be from 1 to 63, or to 64 for a signed field".formatted(bits));
        }
    }

    long min() {
        return signed ? -1L << (bits - 1) : 0;
    }

    long max() {
        return signed ? ~min() : ~(-1L << bits);
    }

    /** Its name in {@code BITFIELD}. */
    String type() {
        return (signed ? "i" : "u") + bits;
    }

    int usersAPage() {
        return PAGE_BITS / bits;
    }

    /** The numbers in a page, which may end before its last user. */
    long[] values(byte[] page) {
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(page, page.length + 2 * Long.BYTES));
        long[] values = new long[Math.min(usersAPage(), (page.length * Byte.SIZE + bits - 1) / bits)];
        Arrays.setAll(values, n -> {
            int at = n * bits / Byte.SIZE;
            int skipped = n * bits % Byte.SIZE;
            long high = words.getLong(at) << skipped | (words.get(at + Long.BYTES) & 0xFF) >>> (Byte.SIZE - skipped);
            return signed ? high >> (Long.SIZE - bits) : high >>> (Long.SIZE - bits);
        });
        return values;
    }

    int page(Position user) {
        return user.offset() / usersAPage();
    }

    int bitInPage(Position user) {
        return user.offset() % usersAPage() * bits;
    }

    /** A value as {@code feature/structures/fields/cells.lua} spells it: its bits in hexadecimal, with no leading zero. */
    String toHex(long value) {
        return Long.toHexString(value & (-1L >>> (Long.SIZE - bits)));
    }

    long fromHex(String hex) {
        long raw = Long.parseUnsignedLong(hex, 16);
        int spare = Long.SIZE - bits;
        return signed ? raw << spare >> spare : raw;
    }
}
