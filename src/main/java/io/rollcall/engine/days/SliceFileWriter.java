package io.rollcall.engine.days;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.SetFormat;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.errors.Unavailable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.DeferredFileOutputStream;

/** Puts a {@link SliceFile} together. The blocks of a large one wait on disk, since the file begins with all their users. */
public final class SliceFileWriter implements AutoCloseable {
    private static final int MAX_HELD_BYTES = 4 << 20;

    private final SliceFile file;
    private final Union everyone = new Union();
    private final Map<Combination, List<Crowd>> crowds = new TreeMap<>();
    private final DeferredFileOutputStream blocks;
    private int blockCount;

    /** @param scratch a directory */
    public SliceFileWriter(SliceFile file, Path scratch) {
        this.file = file;
        blocks = DeferredFileOutputStream.builder()
                .setThreshold(MAX_HELD_BYTES)
                .setOutputFile(scratch.resolve(file.name()))
                .get();
    }

    public void add(Piece piece) {
        everyone.add(piece.users());
        if (piece instanceof Crowd crowd) {
            crowds.computeIfAbsent(crowd.combination(), key -> new ArrayList<>())
                    .add(crowd.compact());
            return;
        }
        try {
            blocks.write(bytesOf(piece.bytes()));
            blocks.write(((Block) piece).content());
            blockCount++;
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    public boolean isEmpty() {
        return blockCount == 0 && crowds.isEmpty();
    }

    /** Blocks, and says where in the file the slice lies. */
    public ArchivedSlice upload(Archive archive) {
        Bits all = everyone.bits();
        byte[] users = entry(SetFormat.write(all));
        ByteBuf places = Unpooled.buffer();
        List<byte[]> after = new ArrayList<>();
        crowds.forEach((combination, repeats) -> {
            Bits members = repeats.stream().map(Crowd::users).reduce(Bits.empty(), Bits::or);
            // A crowd that is everyone has no entry of its own.
            byte[] own = members.count() == all.count() ? new byte[0] : entry(SetFormat.write(members));
            places.writeInt(combination.key().length()).writeCharSequence(combination.key(), US_ASCII);
            places.writeInt(own.length);
            after.add(own);
        });
        byte[] tableEnd = ByteBufUtil.getBytes(places);
        CRC32C checksum = file.checksum();
        long tableBytes;
        try {
            blocks.close();
            try (InputStream table = around(List.of(bytesOf(blockCount)), List.of(tableEnd))) {
                tableBytes = IOUtils.consume(new CheckedInputStream(table, checksum)) + Integer.BYTES;
            }
        } catch (IOException e) {
            throw noRoom(e);
        }
        int bytes = Math.toIntExact(SliceFile.HEADER.length
                + users.length
                + tableBytes
                + after.stream().mapToLong(own -> own.length).sum());
        after.addAll(0, List.of(tableEnd, bytesOf((int) checksum.getValue())));
        archive.put(file.file(), () -> around(List.of(SliceFile.HEADER, users, bytesOf(blockCount)), after), bytes);
        return new ArchivedSlice(file.name(), users.length, (int) tableBytes, bytes);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(blocks);
        if (!blocks.isInMemory()) {
            FileUtils.deleteQuietly(blocks.getFile());
        }
    }

    /** The blocks, between some other bytes. */
    private InputStream around(List<byte[]> before, List<byte[]> after) throws IOException {
        List<InputStream> parts = new ArrayList<>();
        before.forEach(bytes -> parts.add(new ByteArrayInputStream(bytes)));
        parts.add(blocks.toInputStream());
        after.forEach(bytes -> parts.add(new ByteArrayInputStream(bytes)));
        return new SequenceInputStream(Collections.enumeration(parts));
    }

    private byte[] entry(byte[] body) {
        CRC32C checksum = file.checksum();
        checksum.update(body);
        return ByteBuffer.allocate(body.length + Integer.BYTES)
                .put(body)
                .putInt((int) checksum.getValue())
                .array();
    }

    private static byte[] bytesOf(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    private static Unavailable noRoom(IOException cause) {
        return new Unavailable("the data directory cannot take a large day on its way to the archive: " + cause, cause);
    }
}
