package io.rollcall.platform.files.bytes;

import io.rollcall.platform.errors.TooLarge;
import java.io.InputStream;

/** The limits on one upload. All that is unpacked from it counts towards one total. */
public final class SizeLimits {
    private final int longestLine;
    private final long largest;
    private long unpacked;

    public SizeLimits(int longestLine, long largest) {
        this.longestLine = longestLine;
        this.largest = largest;
    }

    public int longestLine() {
        return longestLine;
    }

    public LimitedBytes limit(InputStream bytes) {
        return new LimitedBytes(bytes, this);
    }

    /** Refuses a size that is past the limit on the whole. */
    public void check(long size) {
        if (size > largest) {
            throw new TooLarge("the file is over the limit of %d bytes once unpacked; split it".formatted(largest));
        }
    }

    void count(int bytes) {
        unpacked += bytes;
        check(unpacked);
    }
}
