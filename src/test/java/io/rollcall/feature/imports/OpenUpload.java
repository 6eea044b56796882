package io.rollcall.feature.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.stream.IntStream;

/** An import whose sender has sent some rows, and has not finished. */
final class OpenUpload implements AutoCloseable {
    private final Socket socket;

    OpenUpload(URI service, TestApp app) throws IOException {
        socket = new Socket(service.getHost(), service.getPort());
        socket.setSoTimeout(60_000);
        write("POST /v1/apps/%s/imports HTTP/1.1\r\nHost: %s\r\nTransfer-Encoding: chunked\r\n\r\n"
                .formatted(app.name(), service.getAuthority()));
        send("user,time\n");
    }

    /** Users 0 to {@code users - 1} on 4 March 2026. */
    OpenUpload sendUsers(int users) throws IOException {
        send(IntStream.range(0, users).mapToObj(user -> user + ",2026-03-04\n").collect(joining()));
        return this;
    }

    /** Ever more users, until the service has stored some of them. */
    OpenUpload sendUntilStored(TestApp app) throws IOException {
        for (int batch = 0; app.count("dau?date=2026-03-04") == 0; batch++) {
            assertTrue(batch < 200, "nothing was stored");
            send(IntStream.range(batch * 200_000, (batch + 1) * 200_000)
                    .mapToObj(user -> user + ",2026-03-04\n")
                    .collect(joining()));
        }
        return this;
    }

    void finish() throws IOException {
        send("");
    }

    int status() throws IOException {
        return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void send(String text) throws IOException {
        write("%x\r\n%s\r\n".formatted(text.length(), text));
    }

    private void write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }
}
