package io.rollcall.feature.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.engine.kept.blocks.BlockEncoder;
import io.rollcall.engine.kept.blocks.KeptBlock;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.DayNumbers;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The bytes of each {@link Part}: a letter for its kind, then its fields, big-endian, with a length before each string. */
final class PartFormat {
    private static final ObjectMapper JSON = new ObjectMapper();

    private PartFormat() {}

    /** An archived file may hold a partition's whole day, which at the most direct ids is 64 MiB. */
    static int mostBytes(byte kind) {
        return kind == 'A' ? 80 << 20 : kind == 'V' ? 2 << 20 : 1 << 20;
    }

    static void write(Part part, DataOutputStream out) throws IOException {
        if (part instanceof Part.Header header) {
            out.writeByte('P');
            putText(out, header.app());
            out.writeLong(header.takenAt().toEpochMilli());
            out.writeBoolean(header.exact());
            out.writeByte(header.home());
            putText(out, JSON.writeValueAsString(header.settings()));
        } else if (part instanceof Part.DayRows rows) {
            out.writeByte(rows.piece() instanceof Block ? 'B' : 'C');
            out.writeInt(DayNumbers.of(rows.day()));
            out.writeInt(rows.segment());
            out.writeBoolean(rows.singleTags());
            out.writeBoolean(rows.archived());
            if (rows.piece() instanceof Crowd crowd) {
                putText(out, crowd.combination().key());
                putBits(out, crowd.users());
            } else {
                putBytes(out, ((Block) rows.piece()).content());
            }
        } else if (part instanceof Part.KeptEvents events) {
            KeptBlock block = BlockEncoder.encode(events.groups());
            out.writeByte('V');
            out.writeInt(DayNumbers.of(events.day()));
            out.writeInt(events.segment());
            out.writeBoolean(events.archived());
            putBytes(out, block.content());
            out.writeInt(block.headEnd());
            out.writeInt(block.bodyEnd());
        } else if (part instanceof Part.KeptLoss loss) {
            out.writeByte('W');
            out.writeInt(DayNumbers.of(loss.day()));
            out.writeInt(loss.segment());
        } else if (part instanceof Part.Expired expired) {
            out.writeByte('X');
            out.writeInt(DayNumbers.of(expired.day()));
            out.writeInt(expired.segment());
        } else if (part instanceof Part.Key key) {
            out.writeByte('K');
            out.writeByte(key.partition());
            putText(out, key.name());
            out.writeLong(key.expiresAt());
            for (byte[] value : key.values()) {
                putBytes(out, value);
            }
        } else if (part instanceof Part.Ids ids) {
            out.writeByte('I');
            out.writeByte(ids.partition());
            out.writeInt(ids.count());
            for (Part.Ids.Id id : ids.ids()) {
                putText(out, id.user().markedText());
                out.writeInt(id.position());
            }
        } else if (part instanceof Part.Day day) {
            out.writeByte('D');
            putText(out, day.activity());
            out.writeInt(DayNumbers.of(day.day()));
            out.writeInt(day.segment());
            putBits(out, day.users());
        } else if (part instanceof Part.Archived archived) {
            out.writeByte('A');
            putBytes(out, copy(archived.content()));
        } else {
            out.writeByte('E');
        }
    }

    /** Fails unchecked, in the way of whichever buffer, date or record finds the fault. */
    static Part read(ByteBuffer in) {
        Part part = switch (in.get()) {
            case 'H' -> new Part.Header(text(in), Instant.ofEpochMilli(in.getLong()), in.get() != 0, 0, settings(in));
            case 'S' ->
                new Part.Header(text(in), Instant.ofEpochMilli(in.getLong()), in.get() != 0, 0, settings(text(in)));
            case 'P' ->
                new Part.Header(
                        text(in), Instant.ofEpochMilli(in.getLong()), in.get() != 0, in.get(), settings(text(in)));
            case 'B' -> rows(in, () -> Block.checked(bytes(in)));
            case 'C' -> rows(in, () -> new Crowd(Combination.parse(text(in)), bits(in)));
            case 'V' ->
                new Part.KeptEvents(
                        DayNumbers.day(in.getInt()),
                        in.getInt(),
                        in.get() != 0,
                        new KeptBlock(bytes(in), in.getInt(), in.getInt()).checkedGroups());
            case 'W' -> new Part.KeptLoss(DayNumbers.day(in.getInt()), in.getInt());
            case 'X' -> new Part.Expired(DayNumbers.day(in.getInt()), in.getInt());
            case 'D' -> new Part.Day(text(in), DayNumbers.day(in.getInt()), in.getInt(), bits(in));
            case 'K' -> new Part.Key(in.get(), text(in), in.getLong(), rest(in, () -> bytes(in)));
            case 'I' ->
                new Part.Ids(
                        in.get(),
                        in.getInt(),
                        rest(in, () -> new Part.Ids.Id(UserId.ofMarkedText(text(in)), in.getInt())));
            case 'A' -> new Part.Archived(slice(in));
            case 'E' -> new Part.End();
            default -> throw new IllegalArgumentException("an unknown kind of record");
        };
        Part.require(!in.hasRemaining(), "a record that goes on after its last field");
        return part;
    }

    private static AppSettings settings(String json) {
        try {
            return JSON.readValue(json, AppSettings.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("settings that no app can have", e);
        }
    }

    private static Part.DayRows rows(ByteBuffer in, Supplier<Piece> piece) {
        return new Part.DayRows(DayNumbers.day(in.getInt()), in.getInt(), in.get() != 0, in.get() != 0, piece.get());
    }

    private static AppSettings settings(ByteBuffer in) {
        return AppSettings.upgraded(
                text(in),
                text(in),
                text(in),
                new AppSettings.DirectIds(in.getLong(), in.getLong()),
                in.getInt(),
                unlessZero(in.getInt()),
                in.getInt(),
                in.getInt());
    }

    private static @Nullable Integer unlessZero(int number) {
        return number == 0 ? null : number;
    }

    private static void putBits(DataOutputStream out, Bits bits) throws IOException {
        int bitmapBytes = (bits.last() / Long.SIZE + 1) * Long.BYTES;
        boolean listed = bits.count() <= Math.min(Part.MAX_VALUES, bitmapBytes / Integer.BYTES);
        out.writeBoolean(listed);
        if (listed) {
            for (int offset : bits.stream().toArray()) {
                out.writeInt(offset);
            }
        } else {
            putBytes(out, bits.toRedis(bitmapBytes));
        }
    }

    private static Bits bits(ByteBuffer in) {
        if (in.get() == 0) {
            return Bits.fromRedis(bytes(in));
        }
        int[] offsets = rest(in, in::getInt).stream().mapToInt(offset -> offset).toArray();
        Part.require(
                Arrays.stream(offsets).allMatch(offset -> offset >= 0 && offset < Position.SEGMENT_BITS),
                "a user beyond the end of a segment");
        return Bits.of(offsets);
    }

    private static <T> List<T> rest(ByteBuffer in, Supplier<T> next) {
        List<T> values = new ArrayList<>();
        while (in.hasRemaining() && values.size() < Part.MAX_VALUES) {
            values.add(next.get());
        }
        return values;
    }

    private static void putText(DataOutputStream out, String text) throws IOException {
        putBytes(out, text.getBytes(UTF_8));
    }

    private static String text(ByteBuffer in) {
        return new String(bytes(in), UTF_8);
    }

    private static void putBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] bytes(ByteBuffer in) {
        return copy(slice(in));
    }

    private static ByteBuffer slice(ByteBuffer in) {
        int length = in.getInt();
        Part.require(length >= 0 && length <= in.remaining(), "a string that is longer than its record");
        ByteBuffer slice = in.slice(in.position(), length);
        in.position(in.position() + length);
        return slice;
    }

    private static byte[] copy(ByteBuffer whole) {
        byte[] bytes = new byte[whole.limit()];
        whole.get(0, bytes);
        return bytes;
    }
}
