package io.rollcall.cli.migrate;

import java.util.BitSet;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A stretch of a source bitmap, whose first bit has the given offset. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SourcePiece(long offset, byte[] bits) {
    /** Redis copies this much in about a tenth of a millisecond. */
    private static final int BYTES = 256 * 1024;

    /** Hands over a key's pieces in order, without those that have no bit set. */
    static void forEach(SourceNode.Key key, Consumer<SourcePiece> action) {
        for (long from = 0; ; from += BYTES) {
            SourcePiece piece =
                    new SourcePiece(from * Byte.SIZE, key.range(from, BYTES).get());
            if (piece.count() > 0) {
                action.accept(piece);
            }
            if (piece.bits.length < BYTES) {
                return;
            }
        }
    }

    long count() {
        return BitSet.valueOf(bits).cardinality();
    }

    /** The offsets of the bits that are set. Redis numbers a byte's bits from its highest. */
    LongStream members() {
        return LongStream.range(0, (long) bits.length * Byte.SIZE)
                .filter(bit -> (bits[(int) (bit >>> 3)] & (0x80 >>> (bit & 7))) != 0)
                .map(bit -> offset + bit);
    }
}
