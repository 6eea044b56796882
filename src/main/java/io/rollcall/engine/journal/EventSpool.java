package io.rollcall.engine.journal;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rollcall.engine.rows.CombinationNumbers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Puts events aside in numbered piles, in bounded memory and a temporary file. It is for one thread. */
public final class EventSpool implements AutoCloseable {
    private static final int MAX_HELD = 32_768;
    private static final int MAX_KNOWN_BYTES = 8 << 20;

    /** A record in the file. */
    private record Written(long position, int bytes) {}

    private final List<Batch> held = new ArrayList<>();
    private final List<List<Written>> written = new ArrayList<>();
    private @Nullable FileChannel file;

    /** The piles have the same combinations, so each is read once for all. */
    private CombinationNumbers known = new CombinationNumbers();

    public EventSpool(int piles) {
        for (int pile = 0; pile < piles; pile++) {
            held.add(new Batch("", "", 0, new ArrayList<>(), new ArrayList<>()));
            written.add(new ArrayList<>());
        }
    }

    public void add(int pile, Event event) {
        Batch batch = held.get(pile);
        batch.events().add(event);
        if (batch.events().size() * held.size() >= MAX_HELD) {
            written.get(pile).add(Uncheck.get(() -> write(RecordFormat.write(batch))));
            batch.events().clear();
            batch.links().clear();
        }
    }

    /** Adds an event and a link, which come back in the same batch. */
    public void add(int pile, Event event, IdLink link) {
        held.get(pile).links().add(link);
        add(pile, event);
    }

    /** Gives what a pile holds, in the order in which it came. */
    public void read(int pile, Consumer<Batch> reader) {
        written.get(pile).forEach(place -> reader.accept(Uncheck.get(() -> read(place))));
        reader.accept(held.get(pile));
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }

    private Written write(ByteBuffer record) throws IOException {
        if (file == null) {
            file = FileChannel.open(Files.createTempFile("rollcall-import", ".events"), READ, WRITE, DELETE_ON_CLOSE);
        }
        Written place = new Written(file.position(), record.remaining());
        while (record.hasRemaining()) {
            file.write(record);
        }
        return place;
    }

    private Batch read(Written place) throws IOException {
        if (known.bytes() > MAX_KNOWN_BYTES) {
            known = new CombinationNumbers();
        }
        ByteBuffer record = ByteBuffer.allocate(place.bytes());
        IOUtils.readFully(Objects.requireNonNull(file).position(place.position()), record);
        return RecordFormat.read(record.flip(), 0, known).orElseThrow();
    }
}
