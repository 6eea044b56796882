package io.rollcall.engine.version1;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.engine.archive.files.Malformed;
import io.rollcall.engine.archive.files.SetFormat;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.sets.Bits;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;
import org.apache.commons.codec.digest.DigestUtils;

/** An archived file of version 1: a day of one activity. See {@code docs/changing/storage.md}. */
public record Version1File(String activity, LocalDate day, Map<Integer, ByteBuffer> sets) {
    private static final int MAGIC = 'R' << 24 | 'C' << 16 | 'A' << 8 | 'R';
    private static final int UNNAMED = 1 << 24;

    /**
     * One segment's users.
     *
     * @param unnamed whether these are only those of them who had an event with no name
     */
    public record Entry(int segment, boolean unnamed, Bits users) {}

    /** The folder of an activity's files. An activity is users' text of any length, so a digest stands for it. */
    public static String folder(String activity) {
        return DigestUtils.sha256Hex(activity).substring(0, 16);
    }

    /** Checks a whole file, and finds each segment's set. Sets stay packed, since a few bytes can hold a million users. */
    public static Version1File parse(ByteBuffer content) throws Malformed {
        ByteBuffer in = content.slice();
        try {
            if (in.getInt() != MAGIC || in.get() != 1) {
                throw new Malformed("is not an archived day of format 1");
            }
            LocalDate day = LocalDate.ofEpochDay(in.getInt());
            String activity = UTF_8.decode(SetFormat.slice(in, in.getChar())).toString();
            SetFormat.slice(in, in.getChar());
            check(in, 0);
            Map<Integer, ByteBuffer> sets = new TreeMap<>();
            while (in.hasRemaining()) {
                int start = in.position();
                // A segment's unnamed events come after all its users, and take their place.
                sets.put(in.getInt() & ~UNNAMED, SetFormat.take(in));
                check(in, start);
            }
            return new Version1File(activity, day, sets);
        } catch (BufferUnderflowException e) {
            throw new Malformed("is cut short");
        }
    }

    /** Reads and checks the entry at a buffer's position. */
    static Entry entry(ByteBuffer in) throws Malformed {
        int start = in.position();
        int place = in.getInt();
        ByteBuffer set = SetFormat.take(in);
        check(in, start);
        return new Entry(place & ~UNNAMED, (place & UNNAMED) != 0, SetFormat.read(set));
    }

    /** Gives the row of each segment, as {@link Version1Days#rows} would. */
    public void forEachRow(BiConsumer<Integer, Crowd> rows) throws Malformed {
        Combination combination = Combination.parse(activity);
        for (Map.Entry<Integer, ByteBuffer> set : sets.entrySet()) {
            rows.accept(
                    set.getKey(),
                    new Crowd(combination, SetFormat.read(set.getValue().slice())));
        }
    }

    private static void check(ByteBuffer in, int start) throws Malformed {
        CRC32C checksum = new CRC32C();
        checksum.update(in.slice(start, in.position() - start));
        if ((int) checksum.getValue() != in.getInt()) {
            throw new Malformed("is damaged: a checksum does not match");
        }
    }
}
