package io.rollcall.feature.imports;

import io.rollcall.feature.imports.rows.Labels;
import io.rollcall.feature.imports.rows.Labels.Label;
import io.rollcall.feature.imports.rows.Place;
import io.rollcall.feature.imports.rows.Row;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.ids.UserId;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows whose date or amount can be read in two ways, until a later row tells which. A busy log may have millions
 * before its first 13th of a month, so all but the first lie in a temporary file.
 */
final class WaitingRows implements AutoCloseable {
    private static final int MAX_BYTES_IN_MEMORY = 4 << 20;

    interface Taker {
        void take(Place place, Row row, String time);
    }

    private final Labels labels;
    private final DeferredFileOutputStream stored = DeferredFileOutputStream.builder()
            .setThreshold(MAX_BYTES_IN_MEMORY)
            .setPrefix("rollcall-import")
            .setSuffix(".rows")
            .get();
    private final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(stored));
    private long count;

    WaitingRows(Labels labels) {
        this.labels = labels;
    }

    void add(Place place, Row row, String time) {
        try {
            out.writeUTF(place.file());
            out.writeLong(place.line());
            out.writeLong(place.number());
            write(row);
            out.writeUTF(time);
            count++;
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    /** It can be called once. */
    void takeAll(Taker taker) {
        try {
            out.close();
            try (DataInputStream in = new DataInputStream(new BufferedInputStream(stored.toInputStream()))) {
                for (long i = 0; i < count; i++) {
                    taker.take(new Place(in.readUTF(), in.readLong(), in.readLong()), read(in), in.readUTF());
                }
            }
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    @Override
    public void close() throws IOException {
        stored.close();
        Path file = stored.getPath();
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }

    private void write(Row row) throws IOException {
        out.writeUTF(row.user() == null ? "" : row.user().text());
        out.writeUTF(row.anonymous() == null ? "" : row.anonymous().text());
        List<String> label = row.label() == null ? List.of() : row.label().texts();
        out.writeByte(label.size());
        for (String text : label) {
            out.writeUTF(text);
        }
        out.writeLong(row.id());
        out.writeShort(row.amount().size());
        for (Row.Factor factor : row.amount()) {
            out.writeUTF(factor.text());
            out.writeBoolean(factor.isNumber());
        }
        out.writeBoolean(row.refund());
    }

    private Row read(DataInputStream in) throws IOException {
        UserId user = id(in.readUTF());
        UserId anonymous = id(in.readUTF());
        List<String> texts = new ArrayList<>();
        for (int left = in.readByte(); left > 0; left--) {
            texts.add(in.readUTF());
        }
        Label label = texts.isEmpty() ? null : labels.of(texts);
        long id = in.readLong();
        List<Row.Factor> amount = new ArrayList<>();
        for (int left = in.readShort(); left > 0; left--) {
            amount.add(new Row.Factor(in.readUTF(), in.readBoolean()));
        }
        return new Row(user, anonymous, label, id, amount, in.readBoolean());
    }

    private static @Nullable UserId id(String text) {
        return text.isEmpty() ? null : UserId.parse(text);
    }

    private static Unavailable noRoom(IOException cause) {
        return new Unavailable(
                "rows whose dates or amounts can be read in two ways need room in the service's temporary directory,"
                        + " which could not be written; pass dateOrder and decimal",
                cause);
    }
}
