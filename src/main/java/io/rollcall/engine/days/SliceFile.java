package io.rollcall.engine.days;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.ArchiveFile;
import io.rollcall.engine.archive.files.Malformed;
import io.rollcall.engine.archive.files.SetFormat;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.redis.Stamps;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One slice in the archive, version 2: a header, and then entries that can each be read and checked alone. They are
 * everyone, a table with the blocks and the places of the crowds, and each crowd. See {@code docs/changing/storage.md}.
 */
public record SliceFile(SliceId id, String name) {
    static final byte[] HEADER = {'R', 'C', 'A', 'R', 2};
    private static final int CHECKSUM_BYTES = Integer.BYTES;

    /** Where a crowd's entry lies. */
    record Place(Combination combination, int offset, int length) {}

    record Contents(List<Block> blocks, List<Place> crowds) {}

    /** A file under a name that is never used again. */
    public static SliceFile fresh(SliceId id) {
        return new SliceFile(id, Stamps.random() + ".rc2");
    }

    public ArchiveFile file() {
        return ArchiveFile.of(id.app().incarnation(), "days", id.day(), id.segment() + "." + name);
    }

    Supplier<Bits> requestEveryone(Archive archive, ArchivedSlice location) {
        return request(archive, new Place(Combination.PLAIN, HEADER.length, location.usersBytes()));
    }

    Supplier<Bits> request(Archive archive, Place crowd) {
        return archive.request(file(), crowd.offset(), crowd.length(), in -> SetFormat.read(checked(in)));
    }

    Supplier<Contents> requestTable(Archive archive, ArchivedSlice location) {
        return archive.request(file(), tableStart(location), location.tableBytes(), entry -> {
            ByteBuffer in = checked(entry);
            List<Block> blocks = new ArrayList<>();
            for (int left = in.getInt(); left > 0; left--) {
                blocks.add(new Block(bytes(in)));
            }
            return new Contents(blocks, crowds(in, location));
        });
    }

    /** The pieces of a file that is too large to hold, a few at a time. It reads the table twice, first to check it. */
    Iterator<List<Piece>> parts(Archive archive, ArchivedSlice location, Wanted wanted) {
        int end = tableStart(location) + location.tableBytes() - CHECKSUM_BYTES;
        CRC32C checksum = checksum();
        for (int at = tableStart(location); at < end; at += LargeSlice.PART_BYTES) {
            checksum.update(read(archive, at, Math.min(end - at, LargeSlice.PART_BYTES)));
        }
        ByteBuffer unused = archive.request(file(), end, CHECKSUM_BYTES, stored -> matching(checksum, stored))
                .get();

        return new Iterator<>() {
            private int blocks =
                    read(archive, tableStart(location), Integer.BYTES).getInt();
            private int at = tableStart(location) + Integer.BYTES;
            private @Nullable Iterator<Place> crowds;

            @Override
            public boolean hasNext() {
                return blocks > 0 || places().hasNext();
            }

            @Override
            public List<Piece> next() {
                if (blocks == 0) {
                    Place place = places().next();
                    return List.of(new Crowd(
                            place.combination(), request(archive, place).get()));
                }
                ByteBuffer in = read(archive, at, Math.min(end - at, LargeSlice.PART_BYTES));
                List<Piece> whole = new ArrayList<>();
                do {
                    whole.add(new Block(bytes(in)));
                } while (--blocks > 0
                        && in.remaining() > Integer.BYTES
                        && in.getInt(in.position()) <= in.remaining() - Integer.BYTES);
                at += in.position();
                return whole;
            }

            private Iterator<Place> places() {
                if (crowds == null) {
                    crowds = crowds(at == end ? ByteBuffer.allocate(0) : read(archive, at, end - at), location).stream()
                            .filter(place -> wanted.crowds().test(place.combination()))
                            .iterator();
                }
                return crowds;
            }
        };
    }

    /** The start of each entry's checksum. It covers the file's name, so that one file cannot pass for another. */
    CRC32C checksum() {
        CRC32C checksum = new CRC32C();
        checksum.update(name.getBytes(US_ASCII));
        return checksum;
    }

    private ByteBuffer read(Archive archive, int offset, int length) {
        return archive.request(file(), offset, length, bytes -> bytes).get();
    }

    private static int tableStart(ArchivedSlice location) {
        return HEADER.length + location.usersBytes();
    }

    /** Reads the rest of the table, after its blocks. */
    private static List<Place> crowds(ByteBuffer in, ArchivedSlice location) {
        List<Place> places = new ArrayList<>();
        for (int at = tableStart(location) + location.tableBytes(); in.hasRemaining(); ) {
            Combination combination = Combination.parse(new String(bytes(in), US_ASCII));
            int length = in.getInt();
            places.add(
                    length == 0
                            ? new Place(combination, HEADER.length, location.usersBytes())
                            : new Place(combination, at, length));
            at += length;
        }
        return places;
    }

    private ByteBuffer checked(ByteBuffer entry) throws Malformed {
        ByteBuffer body = SetFormat.slice(entry, entry.remaining() - CHECKSUM_BYTES);
        CRC32C checksum = checksum();
        checksum.update(body.duplicate());
        matching(checksum, entry);
        return body;
    }

    private static ByteBuffer matching(CRC32C checksum, ByteBuffer stored) throws Malformed {
        if ((int) checksum.getValue() != stored.getInt()) {
            throw new Malformed("is damaged, or a copy of another: a checksum does not match");
        }
        return stored;
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }
}
