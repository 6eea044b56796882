package io.rollcall.engine.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.sample.sketch.UserHash;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A page of changes as bytes, version 2: see docs/changing/storage.md. It reads version 1 too, whose letters are
 * capitals.
 */
final class ChangeFormat {
    private static final byte COMBINATIONS = 'c';
    private static final byte USERS = 'u';
    private static final byte HORIZON = 'h';
    private static final byte REMOVED = 'r';
    private static final byte ERASED = 'e';
    private static final int NEW_USER = 1 << UserHash.LOW_BITS;
    private static final int MAX_PAIR_BYTES = 9;

    /** Numbers a page's combinations in the order of their first use. */
    private static final class PageKeys {
        final Map<String, Integer> numbers = new LinkedHashMap<>();
        private String[] known = {};
        private int[] plusOne = {};

        int number(String[] keys, int index) {
            if (keys != known) {
                known = keys;
                plusOne = new int[keys.length];
            }
            if (plusOne[index] == 0) {
                plusOne[index] = numbers.computeIfAbsent(keys[index], key -> numbers.size()) + 1;
            }
            return plusOne[index] - 1;
        }
    }

    private ChangeFormat() {}

    static byte[] write(List<? extends Change> changes) {
        ByteBuf out = Unpooled.buffer();
        PageKeys page = new PageKeys();
        for (Change change : changes) {
            if (change instanceof Change.Users users) {
                write(text(out.writeByte(USERS), users.app()), users, page);
            } else if (change instanceof Change.Horizon first) {
                day(
                        day(day(text(out.writeByte(HORIZON), first.app()), first.totals()), first.details()),
                        first.twoTags());
            } else if (change instanceof Change.RemovedEvents removed) {
                text(
                        text(out.writeByte(REMOVED), removed.app()).writeLong(removed.at()),
                        removed.removal().text());
            } else if (change instanceof Change.ErasedUser erased) {
                text(out.writeByte(ERASED), erased.app()).writeLong(erased.at()).writeLong(erased.user());
            }
        }
        return ByteBufUtil.getBytes(
                page.numbers.isEmpty()
                        ? out
                        : keys(String.join("\n", page.numbers.keySet())).writeBytes(out));
    }

    static List<Change> read(byte[] bytes) {
        ByteBuf in = Unpooled.wrappedBuffer(bytes);
        List<Change> changes = new ArrayList<>();
        String[] keys = {};
        while (in.isReadable()) {
            byte kind = in.readByte();
            switch (kind) {
                case COMBINATIONS -> keys = keys(in);
                case USERS -> changes.add(new Change.Users(text(in), day(in), limits(in), keys, pairs(in)));
                case HORIZON -> changes.add(new Change.Horizon(text(in), day(in), day(in), day(in)));
                case REMOVED -> changes.add(new Change.RemovedEvents(text(in), in.readLong(), Removal.parse(text(in))));
                case ERASED -> changes.add(new Change.ErasedUser(text(in), in.readLong(), in.readLong()));
                default -> changes.addAll(SampleV1.read(kind, in));
            }
        }
        return changes;
    }

    static ByteBuf text(ByteBuf out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return out.writeShort(bytes.length).writeBytes(bytes);
    }

    static String text(ByteBuf in) {
        return in.readCharSequence(in.readUnsignedShort(), UTF_8).toString();
    }

    static ByteBuf day(ByteBuf out, LocalDate day) {
        return out.writeLong(day.toEpochDay());
    }

    static LocalDate day(ByteBuf in) {
        return LocalDate.ofEpochDay(in.readLong());
    }

    static void longs(ByteBuf out, long[] numbers) {
        out.writeInt(numbers.length).ensureWritable(numbers.length * Long.BYTES);
        for (long number : numbers) {
            out.writeLong(number);
        }
    }

    static long[] longs(ByteBuf in) {
        ByteBuf bytes = in.readSlice(in.readInt() * Long.BYTES);
        long[] numbers = new long[bytes.readableBytes() / Long.BYTES];
        bytes.nioBuffer().asLongBuffer().get(numbers);
        return numbers;
    }

    private static void write(ByteBuf out, Change.Users users, PageKeys page) {
        day(out, users.day()).writeInt(users.limits().size());
        users.limits().forEach((event, limit) -> text(out, event).writeLong(limit));
        ByteBuffer bytes = ByteBuffer.allocate(MAX_PAIR_BYTES * users.pairs().length);
        long last = -1;
        for (long pair : users.pairs()) {
            long user = pair >>> UserHash.LOW_BITS;
            int number = page.number(users.keys(), UserHash.combination(pair));
            int low = (int) UserHash.pair(pair & UserHash.SHARED, number) | (user == last ? 0 : NEW_USER);
            bytes.put((byte) (low >>> Short.SIZE)).putShort((short) low);
            if (user != last) {
                bytes.putShort((short) (user >>> Integer.SIZE)).putInt((int) user);
            }
            last = user;
        }
        out.writeInt(users.pairs().length).writeBytes(bytes.flip());
    }

    private static long[] pairs(ByteBuf in) {
        long[] pairs = new long[in.readInt()];
        long user = 0;
        for (int i = 0; i < pairs.length; i++) {
            int low = in.readUnsignedMedium();
            user = low < NEW_USER ? user : (long) in.readUnsignedShort() << Integer.SIZE | in.readUnsignedInt();
            pairs[i] = user << UserHash.LOW_BITS | (low & (NEW_USER - 1));
        }
        return pairs;
    }

    private static Map<String, Long> limits(ByteBuf in) {
        Map<String, Long> limits = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            limits.put(text(in), in.readLong());
        }
        return limits;
    }

    private static ByteBuf keys(String lines) {
        ByteBuf out = Unpooled.buffer().writeByte(COMBINATIONS).writeInt(0);
        int start = out.writerIndex();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (OutputStream zip = new DeflaterOutputStream(new ByteBufOutputStream(out), deflater)) {
            zip.write(lines.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return out.setInt(start - Integer.BYTES, out.writerIndex() - start);
    }

    private static String[] keys(ByteBuf in) {
        try (InputStream zip = new InflaterInputStream(new ByteBufInputStream(in.readSlice(in.readInt())))) {
            return new String(zip.readAllBytes(), UTF_8).split("\n", -1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
