package io.rollcall.feature.imports.traits;

import io.rollcall.platform.ids.UserId;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** A file's rows on disk, until the whole file has been read: each one's user, and the number of each column's value. */
final class TraitRows implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final long NO_NUMBER = -1;

    /** Some rows, with the numbers of each column's values. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Run(List<UserId> users, short[][] numbers) {}

    private final Path file = Files.createTempFile("rollcall-traits", null);
    private final DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES));
    private long size;

    TraitRows() throws IOException {}

    long size() {
        return size;
    }

    void add(UserId user, int[] numbers) throws IOException {
        out.writeLong(user instanceof UserId.Numeric number ? number.value() : NO_NUMBER);
        if (user instanceof UserId.Textual) {
            out.writeUTF(user.text());
        }
        out.writeShort(numbers.length);
        for (int number : numbers) {
            out.writeShort(number);
        }
        size++;
    }

    /** Gives all rows in their order, in runs of some length. No row has more than {@code columns}. */
    void read(int columns, int length, Consumer<Run> reader) throws IOException {
        out.flush();
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES))) {
            for (long left = size; left > 0; left -= length) {
                Run run = new Run(new ArrayList<>(), new short[columns][length]);
                for (int row = 0; row < Math.min(left, length); row++) {
                    long number = in.readLong();
                    run.users().add(number == NO_NUMBER ? new UserId.Textual(in.readUTF()) : UserId.of(number));
                    for (int column = 0, filled = in.readShort(); column < filled; column++) {
                        run.numbers()[column][row] = in.readShort();
                    }
                }
                reader.accept(run);
            }
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(out, () -> Files.delete(file));
    }
}
