package io.rollcall.engine.sets;

import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/** Turns sets into Roaring bitmaps and back, large ones a word at a time. Roaring counts a word's bits from its lowest. */
public final class Roaring {
    private Roaring() {}

    public static Bits toBits(RoaringBitmap bitmap) {
        return bitmap.cardinalityExceeds(Sparse.MAX)
                ? new Dense(mirror(BitSetUtil.toLongArray(bitmap)))
                : Sparse.of(bitmap.toArray());
    }

    public static RoaringBitmap of(Bits bits) {
        RoaringBitmap bitmap = bits instanceof Dense dense
                ? BitSetUtil.bitmapOf(mirror(dense.words.clone()))
                : RoaringBitmap.bitmapOf(((Sparse) bits).offsets);
        bitmap.runOptimize();
        return bitmap;
    }

    private static long[] mirror(long[] words) {
        for (int i = 0; i < words.length; i++) {
            words[i] = Long.reverse(words[i]);
        }
        return words;
    }
}
