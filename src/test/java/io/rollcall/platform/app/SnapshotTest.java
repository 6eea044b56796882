package io.rollcall.platform.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
    @TempDir
    Path directory;

    @Test
    void valueThatTheFileStandsForIsNotWritten() {
        var snapshot = open();
        snapshot.save(snapshot.readOr("nothing"));

        assertEquals(Optional.empty(), open().read());
    }

    @Test
    void failedSaveLeavesTheOldValueAndTheNextMakesUpForIt() throws IOException {
        var snapshot = open();
        snapshot.save("old");
        var obstacle = Files.createDirectory(directory.resolve("word-1.json.new"));

        snapshot.save("new");
        assertEquals(Optional.of("old"), open().read());

        Files.delete(obstacle);
        snapshot.save("new");
        assertEquals(Optional.of("new"), open().read());
    }

    private Snapshot<String> open() {
        return new Snapshot<>(directory.resolve("word-1.json"), String.class, new ObjectMapper());
    }
}
