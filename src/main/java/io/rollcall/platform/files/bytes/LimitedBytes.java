package io.rollcall.platform.files.bytes;

import io.rollcall.platform.errors.TooLarge;
import java.io.IOException;
import java.io.InputStream;

/** Unpacked bytes, within the limits on a line and on the whole. */
public final class LimitedBytes extends InputStream {
    /** More than the buffers between here and a parser hold. */
    private static final int READ_AHEAD = 64 * 1024;

    private final InputStream bytes;
    private final SizeLimits limits;
    private boolean byLines = true;
    private long rowSoFar;

    LimitedBytes(InputStream bytes, SizeLimits limits) {
        this.bytes = bytes;
        this.limits = limits;
    }

    /** For JSON and XML, whose line ends mean nothing: from now on, the limit on a line holds between these calls. */
    public void beginRecord() {
        byLines = false;
        rowSoFar = -READ_AHEAD;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        // No line that lies inside one read can be too long, so only its two ends need a look.
        int count = bytes.read(into, offset, Math.min(length, limits.longestLine()));
        if (count <= 0) {
            return count;
        }
        limits.count(count);
        int head = byLines ? 0 : count;
        while (head < count && !isLineEnd(into[offset + head])) {
            head++;
        }
        rowSoFar += head;
        if (rowSoFar > limits.longestLine()) {
            throw new TooLarge((byLines
                            ? "the line is over the limit of %d bytes; a file needs one row to a line"
                            : "one row is over the limit of %d bytes; leave out its large fields")
                    .formatted(limits.longestLine()));
        }
        if (head < count) {
            rowSoFar = 0;
            for (int at = offset + count - 1; !isLineEnd(into[at]); at--) {
                rowSoFar++;
            }
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    private static boolean isLineEnd(byte b) {
        return b == '\n' || b == '\r';
    }
}
