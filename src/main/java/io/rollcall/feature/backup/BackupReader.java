package io.rollcall.feature.backup;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.errors.BadInput;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;

/** Reads what a {@link BackupWriter} wrote, or the same unpacked. Whatever is wrong with it is a {@link BadInput}. */
final class BackupReader {
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final int VERSION_DIGITS = 3;

    private final CRC32C checksum = new CRC32C();
    private final DataInputStream in;
    private final Part.Header header;
    private long records;

    BackupReader(InputStream file) {
        try {
            in = new DataInputStream(new CheckedInputStream(unpacked(file), checksum));
            readFirstLine();
            if (!(read() instanceof Part.Header first)) {
                throw invalid("no header");
            }
            header = first;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    Part.Header header() {
        return header;
    }

    /** Gives each record once it has checked out, and returns when the whole file has. */
    void forEach(Consumer<Part> reader) {
        try {
            for (Part part = read(); !(part instanceof Part.End); part = read()) {
                reader.accept(part);
            }
            if (in.read() >= 0) {
                throw damaged("it goes on after its end");
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** For a record whose checksum is right, but which no release has written. */
    BadInput invalid(String content) {
        return new BadInput(
                "record %d of the backup is not one that Rollcall writes (%s); use the file as it was downloaded"
                        .formatted(records, content));
    }

    private static InputStream unpacked(InputStream file) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(file, GZIP.length);
        byte[] start = peeked.readNBytes(GZIP.length);
        peeked.unread(start);
        InputStream plain =
                Arrays.equals(start, GZIP) ? new GZIPInputStream(peeked, BackupWriter.BUFFER_BYTES) : peeked;
        return new BufferedInputStream(plain, BackupWriter.BUFFER_BYTES);
    }

    private void readFirstLine() throws IOException {
        String start = new String(in.readNBytes(BackupWriter.MAGIC.length()), ISO_8859_1);
        if (start.isEmpty()) {
            throw new BadInput("the body is empty; send a file from GET backup, as with curl --upload-file");
        }
        if (!BackupWriter.MAGIC.startsWith(start)) {
            throw new BadInput("the body begins with %s, so it is no Rollcall backup; send a file from GET backup"
                    .formatted(quote(start)));
        }
        StringBuilder version = new StringBuilder();
        for (int next; (next = in.readUnsignedByte()) != '\n'; version.append((char) next)) {
            if (next < '0' || next > '9' || version.length() == VERSION_DIGITS) {
                throw damaged("its first line was changed");
            }
        }
        if (IntStream.rangeClosed(1, BackupWriter.VERSION)
                .mapToObj(Integer::toString)
                .noneMatch(version.toString()::equals)) {
            throw new BadInput("the backup has format %s, and this release reads formats up to %d; use a later release"
                    .formatted(version, BackupWriter.VERSION));
        }
    }

    private Part read() throws IOException {
        records++;
        int length = in.readInt();
        byte kind = in.readByte();
        if (length < 1 || length > PartFormat.mostBytes(kind)) {
            throw damaged("record %d has an impossible length".formatted(records));
        }
        byte[] record = new byte[length];
        record[0] = kind;
        in.readFully(record, 1, length - 1);
        if ((int) checksum.getValue() != in.readInt()) {
            throw damaged("the checksum of record %d does not match".formatted(records));
        }
        try {
            return PartFormat.read(ByteBuffer.wrap(record));
        } catch (RuntimeException e) {
            throw invalid(requireNonNullElse(e.getMessage(), "too few bytes"));
        }
    }

    private BadInput unreadable(IOException failure) {
        return failure instanceof EOFException
                ? new BadInput("the backup is cut short; download or copy it again")
                : damaged("gzip finds '%s'".formatted(failure.getMessage()));
    }

    private static BadInput damaged(String how) {
        return new BadInput("the backup is damaged: %s; download or copy it again, as binary".formatted(how));
    }
}
