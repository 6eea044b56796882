package io.rollcall.cli.migrate;

import static io.netty.util.NetUtil.intToIpAddress;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes rising IPv4 addresses as a feed, with one line for each run of neighbours. */
final class AddressRanges implements AutoCloseable {
    private final BufferedWriter feed;
    private long first = -1;
    private long last = -2;

    AddressRanges(Path file) throws IOException {
        feed = Files.newBufferedWriter(file);
    }

    void add(long address) {
        if (address != last + 1) {
            endRun();
            first = address;
        }
        last = address;
    }

    @Override
    public void close() throws IOException {
        try (feed) {
            endRun();
        }
    }

    private void endRun() {
        try {
            if (first >= 0) {
                feed.write(
                        intToIpAddress((int) first) + (first == last ? "" : "-" + intToIpAddress((int) last)) + "\n");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
