package io.rollcall.platform.files.bytes;

import io.rollcall.platform.errors.BadInput;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** A text file that comes as a request's body. It is read in two steps, so that a route can put its limits between. */
public final class TextFile {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final String GZIP = "\u001f\u008b";
    private static final Map<String, String> UNREADABLE = Map.of(
            "PK\3\4", "a zip archive or an .xlsx workbook",
            "\u00d0\u00cf\u0011\u00e0", "an .xls workbook",
            "PAR1\u0015", "a Parquet file",
            "(\u00b5/\u00fd", "packed with Zstandard",
            "BZh91AY", "packed with bzip2",
            "\u00fd7zXZ", "packed with xz");

    private TextFile() {}

    /** The file's bytes, whether it is plain or gzip. */
    public static InputStream unpacked(InputStream body) throws IOException {
        InputStream bytes = new BufferedInputStream(body, BUFFER_BYTES);
        bytes.mark(8);
        String magic = new String(bytes.readNBytes(8), StandardCharsets.ISO_8859_1);
        bytes.reset();
        UNREADABLE.forEach((start, kind) -> {
            if (magic.startsWith(start)) {
                throw new BadInput("the file is %s; send it as text, plain or gzip".formatted(kind));
            }
        });
        return magic.startsWith(GZIP) ? new GZIPInputStream(new NeverDry(bytes), BUFFER_BYTES) : bytes;
    }

    /** A byte-order mark overrules {@code charset}. Bytes that are not text become U+FFFD. */
    public static Reader decoded(InputStream bytes, Charset charset) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        return new InputStreamReader(marked, marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : charset);
    }

    /** A broken connection fails unchecked, so this can only have come from unpacking. */
    public static BadInput damaged(IOException cause) {
        String how = cause instanceof EOFException ? "cut short" : "damaged";
        return new BadInput("the gzip stream is %s; check the file with gzip -t".formatted(how));
    }

    /**
     * Before JDK 23, GZIPInputStream looks for a further member only if bytes are available at that very moment, and so
     * would silently drop the rest of {@code cat a.gz b.gz} whenever the network pauses between them.
     */
    private static final class NeverDry extends ProxyInputStream {
        NeverDry(InputStream bytes) {
            super(bytes);
        }

        @Override
        public int available() {
            return 1;
        }
    }
}
