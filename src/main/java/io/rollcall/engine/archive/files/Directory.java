package io.rollcall.engine.archive.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOSupplier;

/** Blobs as files. Nothing reads a file until it is whole, so it is written in place. */
record Directory(Path root) implements Blobs {
    @Override
    public void put(String path, IOSupplier<InputStream> content, int length) throws IOException {
        Path file = mounted().resolve(path);
        Files.createDirectories(file.getParent());
        try (InputStream in = content.get();
                FileChannel out = FileChannel.open(file, CREATE, WRITE)) {
            in.transferTo(Channels.newOutputStream(out));
            out.force(true);
        }
        for (Path entry = file; !entry.equals(root); entry = entry.resolve("..").normalize()) {
            try (FileChannel parent = FileChannel.open(entry.getParent())) {
                parent.force(true);
            }
        }
    }

    @Override
    public Callable<byte[]> request(String path, int offset, int length) {
        return () -> {
            try (FileChannel file = FileChannel.open(root.resolve(path))) {
                byte[] bytes = new byte[length];
                int read = IOUtils.read(file.position(offset), ByteBuffer.wrap(bytes));
                return read == length ? bytes : Arrays.copyOf(bytes, read);
            } catch (NoSuchFileException missing) {
                mounted();
                throw missing;
            }
        };
    }

    @Override
    public void delete(String path) throws IOException {
        Files.deleteIfExists(mounted().resolve(path));
    }

    @Override
    public void deleteUnder(String name) throws IOException {
        Path directory = mounted().resolve(name);
        if (Files.exists(directory)) {
            PathUtils.deleteDirectory(directory);
        }
    }

    /** A root that has vanished is not made anew: its volume may be away, and files would land on another disk. */
    private Path mounted() throws IOException {
        if (!Files.isDirectory(root)) {
            throw new IOException("there is no directory " + root);
        }
        return root;
    }
}
