package io.rollcall.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventIds;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/** The journal's records, as docs/changing/storage.md describes them. It writes version 2, and reads version 1 too. */
public final class RecordFormat {
    static final int HEADER_BYTES = 12;

    /** Begins every record, so that a reader can find the next one after damage. No UTF-8 text holds 0xFF. */
    private static final int MARKER = 0xFF524A00;

    private static final int VERSION = 2;

    private static final int IMPOSSIBLE_LENGTH = 1 << 28;

    private static final String ALL = "all";

    private static final int EXACT = 0;
    private static final int LOCAL = 1;
    private static final int DAY = 2;
    private static final int MOMENT_KIND = 3;
    private static final int NUMERIC_USER = 4;
    private static final int NEW_COMBINATION = 8;
    private static final int AMOUNT = 16;
    private static final int ID = 32;
    private static final int NUMBER = 64;
    private static final int ANONYMOUS = 128;

    private static final List<IdLink.Reach> REACHES =
            List.of(IdLink.Reach.VISITOR, IdLink.Reach.UNLESS_USER, IdLink.Reach.OR_USER);

    /** The flags, the time, a numeric user, the amount, the id and the number. */
    private static final int MAX_FIXED_BYTES = 1 + 8 + 8 + 8 + 8 + 4;

    private RecordFormat() {}

    public static ByteBuffer write(Batch batch) {
        ByteBuffer out = ByteBuffer.allocate(mostBytes(batch)).position(HEADER_BYTES);
        putText(out, batch.app());
        putText(out, batch.incarnation());
        out.putLong(batch.takenAt()).putInt(batch.events().size());
        Combination previous = null;
        for (Event event : batch.events()) {
            put(out, event, !event.combination().equals(previous));
            previous = event.combination();
        }
        for (IdLink link : batch.links()) {
            putUser(out.put((byte) (flagsOf(link.from()) | REACHES.indexOf(link.reach()))), link.from());
            putUser(out.put((byte) flagsOf(link.user())), link.user());
        }
        int length = out.position() - HEADER_BYTES;
        return out.putInt(0, MARKER + VERSION)
                .putInt(4, length)
                .putInt(8, checksum(out, 0, length))
                .flip();
    }

    /** The size of the whole and undamaged record that starts at an index, or 0 if none does. */
    static int sizeAt(ByteBuffer file, int at) {
        if (file.limit() - at < HEADER_BYTES || !isMarker(file.getInt(at))) {
            return 0;
        }
        int length = file.getInt(at + 4);
        boolean whole = length > 0 && length <= file.limit() - at - HEADER_BYTES;
        return whole && file.getInt(at + 8) == checksum(file, at, length) ? HEADER_BYTES + length : 0;
    }

    /** Whether what starts at an index is the beginning of a record that the file's end has cut short. */
    static boolean tornAt(ByteBuffer file, int at) {
        int left = file.limit() - at;
        if (left < HEADER_BYTES) {
            return true;
        }
        int length = file.getInt(at + 4);
        return isMarker(file.getInt(at)) && length > left - HEADER_BYTES && length < IMPOSSIBLE_LENGTH;
    }

    /** Reads a record that {@link #sizeAt} has found; empty if it makes no sense, for all its checksum. */
    static Optional<Batch> read(ByteBuffer file, int at, CombinationNumbers known) {
        try {
            return Optional.of(
                    batch(file.slice(at + HEADER_BYTES, file.getInt(at + 4)), file.getInt(at) - MARKER, known));
        } catch (BufferUnderflowException
                | NegativeArraySizeException
                | DateTimeException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | BadInput e) {
            return Optional.empty();
        }
    }

    private static boolean isMarker(int word) {
        return word > MARKER && word <= MARKER + VERSION;
    }

    private static Batch batch(ByteBuffer in, int version, CombinationNumbers known) {
        String app = text(in);
        String incarnation = text(in);
        long takenAt = in.getLong();
        List<Event> events = new ArrayList<>();
        Combination combination = Combination.PLAIN;
        for (int left = in.getInt(); left > 0; left--) {
            int flags = in.get();
            Moment moment = moment(flags & MOMENT_KIND, in.getLong(), version);
            UserId user = user(flags, in);
            if ((flags & NEW_COMBINATION) != 0) {
                combination = known.get(known.of(version == 1 ? keyOfActivities(in) : text(in)));
            }
            long amount = (flags & AMOUNT) != 0 ? in.getLong() : Amounts.NONE;
            long id = (flags & ID) != 0 ? in.getLong() : EventIds.NONE;
            // Version 1 has lost its events' milliseconds, ids and amounts.
            int number = (flags & NUMBER) != 0 ? in.getInt() : version == 1 ? Event.UNCOUNTED : 1;
            events.add(new Event(user, moment, combination, amount, id, number));
        }
        List<IdLink> links = new ArrayList<>();
        while (in.hasRemaining()) {
            int flags = in.get();
            links.add(new IdLink(user(flags, in), user(in.get(), in), REACHES.get(flags & MOMENT_KIND)));
        }
        return new Batch(app, incarnation, takenAt, events, links);
    }

    private static UserId user(int flags, ByteBuffer in) {
        UserId id = (flags & NUMERIC_USER) != 0 ? UserId.of(in.getLong()) : new UserId.Textual(text(in));
        return (flags & ANONYMOUS) != 0 ? new UserId.Anonymous(id) : id;
    }

    private static int flagsOf(UserId user) {
        if (user instanceof UserId.Anonymous visitor) {
            return ANONYMOUS | flagsOf(visitor.id());
        }
        return user instanceof UserId.Numeric ? NUMERIC_USER : 0;
    }

    private static void putUser(ByteBuffer out, UserId user) {
        if (user instanceof UserId.Anonymous visitor) {
            putUser(out, visitor.id());
        } else if (user instanceof UserId.Numeric number) {
            out.putLong(number.value());
        } else {
            putText(out, user.text());
        }
    }

    private static int mostTextBytes(UserId user) {
        return user instanceof UserId.Numeric ? 0 : 3 * user.text().length();
    }

    private static void put(ByteBuffer out, Event event, boolean newCombination) {
        int flags = flagsOf(event.user())
                | (newCombination ? NEW_COMBINATION : 0)
                | (event.hasAmount() ? AMOUNT : 0)
                | (event.id() != EventIds.NONE ? ID : 0)
                | (event.number() != 1 ? NUMBER : 0);
        if (event.moment() instanceof Moment.Exact exact) {
            out.put((byte) (flags | EXACT)).putLong(exact.instant().toEpochMilli());
        } else if (event.moment() instanceof Moment.Local local) {
            out.put((byte) (flags | LOCAL))
                    .putLong(local.time().toInstant(ZoneOffset.UTC).toEpochMilli());
        } else {
            out.put((byte) (flags | DAY))
                    .putLong(((Moment.Day) event.moment()).date().toEpochDay());
        }
        putUser(out, event.user());
        if (newCombination) {
            putText(out, event.combination().key());
        }
        if (event.hasAmount()) {
            out.putLong(event.amount());
        }
        if (event.id() != EventIds.NONE) {
            out.putLong(event.id());
        }
        if (event.number() != 1) {
            out.putInt(event.number());
        }
    }

    /** Version 1 has a combination as its activities: the event's name or {@code all}, and then that with each tag. */
    private static String keyOfActivities(ByteBuffer in) {
        int count = in.get();
        String name = text(in);
        StringBuilder key = new StringBuilder(name.equals(ALL) ? Combination.PLAIN.key() : name);
        for (int i = 1; i < count; i++) {
            key.append(text(in).substring(name.length()));
        }
        return key.toString();
    }

    private static Moment moment(int kind, long value, int version) {
        long millis = version == 1 ? 1000 * value : value;
        return switch (kind) {
            case EXACT -> new Moment.Exact(Instant.ofEpochMilli(millis));
            case LOCAL -> new Moment.Local(LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC));
            default -> new Moment.Day(LocalDate.ofEpochDay(value));
        };
    }

    private static int mostBytes(Batch batch) {
        int bytes =
                HEADER_BYTES + 16 + batch.app().length() + batch.incarnation().length();
        Combination previous = null;
        for (Event event : batch.events()) {
            bytes += MAX_FIXED_BYTES + mostTextBytes(event.user());
            if (!event.combination().equals(previous)) {
                previous = event.combination();
                bytes += 2 + previous.key().length();
            }
        }
        for (IdLink link : batch.links()) {
            bytes += 2 * (1 + Long.BYTES) + mostTextBytes(link.from()) + mostTextBytes(link.user());
        }
        return bytes;
    }

    private static void putText(ByteBuffer out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.putShort((short) bytes.length).put(bytes);
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[in.getShort()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    private static int checksum(ByteBuffer record, int at, int length) {
        CRC32C crc = new CRC32C();
        crc.update(record.slice(at + HEADER_BYTES, length));
        return (int) crc.getValue();
    }
}
