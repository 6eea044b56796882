package io.rollcall.engine.archive.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import org.apache.commons.io.function.IOSupplier;

/** Immutable blobs, under paths with slashes. A missing one is a {@link java.nio.file.NoSuchFileException}. */
sealed interface Blobs extends AutoCloseable permits Directory, Bucket {
    /** Returns when the blob would outlive a power cut. */
    void put(String path, IOSupplier<InputStream> content, int length) throws IOException;

    /** Asks for some bytes, which the result waits for. They are fewer where the blob ends early. */
    Callable<byte[]> request(String path, int offset, int length);

    void delete(String path) throws IOException;

    /** Deletes every blob whose path begins with this name and a slash. */
    void deleteUnder(String name) throws IOException;

    @Override
    default void close() {}
}
