package io.rollcall.deploy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Reads the Compose file, and does not run it. */
class ComposeTest {
    @Test
    void everyKindOfKeyIsPassedOn() throws IOException {
        JsonNode passed = service().path("environment");
        List<String> kinds = Pattern.compile("ROLLCALL_AUTH_[A-Z]+_KEYS")
                .matcher(Files.readString(Path.of("docs/running/settings.md")))
                .results()
                .map(MatchResult::group)
                .toList();

        assertFalse(kinds.isEmpty());
        assertEquals(List.of(), kinds.stream().filter(kind -> !passed.has(kind)).toList());
    }

    @Test
    void uploadsWaitOnDiskAndNotInMemory() throws IOException {
        assertFalse(service().has("tmpfs"));
        assertTrue(service()
                .path("volumes")
                .valueStream()
                .anyMatch(volume -> volume.asText().equals("/tmp")));
    }

    private static JsonNode service() throws IOException {
        return new YAMLMapper()
                .readTree(Path.of("deploy/compose.yaml").toFile())
                .at("/services/rollcall");
    }
}
