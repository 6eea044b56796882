package io.rollcall.feature.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.StoredKey;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.IOUtils;

/**
 * One {@link Showcase} as each format stored it. For a new format, let {@code BackupIT} write its files into {@code
 * -Dtest.golden=DIRECTORY}, and add a constant. Never replace the files of an older one.
 */
enum Golden {
    V1,
    V2,
    V3;

    static final String KEYS = ".keys.gz";
    static final String BACKUP = ".rollcall.gz";
    static final String ANSWERS = ".answers.json.gz";
    static final String ARCHIVED_BACKUP = "-archived.rollcall.gz";
    // Version 1 has archive-v1.* in place of these two.
    static final String ARCHIVED_KEYS = "-archived.keys.gz";
    static final String ARCHIVE = "-archived.zip";

    byte[] read(String kind) throws IOException {
        return IOUtils.resourceToByteArray("/golden/" + file(kind));
    }

    JsonNode answers() throws IOException {
        return new ObjectMapper().readTree(BackupFile.unpacked(read(ANSWERS)));
    }

    /** A line a key: its partition, its name after the app's prefix, its type, and its values, URL-encoded. */
    static String keyLines(RedisServer redis, String incarnation) {
        return redis.keys("*:" + incarnation + ":*").stream()
                .map(key -> StoredKey.read(redis, key))
                .map(key -> Partitions.ofKey(key.name()) + " " + key.name().split(":", 4)[3] + " " + key.type()
                        + key.values().stream()
                                .map(value -> " " + URLEncoder.encode(value, ISO_8859_1))
                                .collect(joining()))
                .sorted()
                .collect(joining("\n", "", "\n"));
    }

    void loadKeys(String kind, TestApp app) throws IOException {
        var incarnation = AppKeys.of(app).incarnation();
        var holders = Partitions.all()
                .mapToObj(partition -> TestRedis.holderOf(Partitions.prefix(partition)))
                .toList();
        new String(BackupFile.unpacked(read(kind)), UTF_8).lines().forEach(line -> {
            var words = List.of(line.split(" ", -1));
            int partition = Integer.parseInt(words.get(0));
            var values = words.stream()
                    .skip(3)
                    .map(value -> URLDecoder.decode(value, ISO_8859_1))
                    .toList();
            new StoredKey(Partitions.prefix(partition) + incarnation + ":" + words.get(1), words.get(2), values)
                    .write(holders.get(partition));
        });
        // Which apps have links is a key of no app's.
        if (!AppKeys.of(app).matching("links:*").isEmpty()) {
            holders.get(Partitions.HOME).call("SADD", Partitions.prefix(Partitions.HOME) + "linked-apps", incarnation);
            Machine.await(
                    "the links to be noticed", () -> app.get("users/a-visitor").path("user") != null);
        }
    }

    void loadArchive(TestApp app) throws IOException {
        try (var zip = new ZipInputStream(new ByteArrayInputStream(read(ARCHIVE)))) {
            for (var entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                var file = TestRedis.archive()
                        .resolve(AppKeys.of(app).incarnation())
                        .resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }

    /** Writes the files of the format that backups now have. */
    static void write(Path directory, Map<String, byte[]> files) throws IOException {
        for (var file : files.entrySet()) {
            Files.write(directory.resolve("app-v" + BackupWriter.VERSION + file.getKey()), file.getValue());
        }
    }

    static byte[] gzip(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    static byte[] zip(Path directory) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes);
                var files = Files.walk(directory)) {
            for (var file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(directory.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
        return bytes.toByteArray();
    }

    private String file(String kind) {
        return "app-v" + (ordinal() + 1) + kind;
    }
}
