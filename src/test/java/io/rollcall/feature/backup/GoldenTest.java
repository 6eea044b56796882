package io.rollcall.feature.backup;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
class GoldenTest {
    @ParameterizedTest
    @EnumSource
    void backupsGiveTheirAnswers(Golden format) throws IOException {
        assertGoldenAnswers(format, BackupFile.restored(format.read(Golden.BACKUP)));
        assertGoldenAnswers(format, BackupFile.restored(format.read(Golden.ARCHIVED_BACKUP)));
    }

    @ParameterizedTest
    @EnumSource(names = "V1", mode = EnumSource.Mode.EXCLUDE)
    void redisKeysAndArchiveGiveTheirAnswers(Golden format) throws IOException {
        for (String keys : List.of(Golden.KEYS, Golden.ARCHIVED_KEYS)) {
            var app = appFor(format);
            format.loadArchive(app);
            format.loadKeys(keys, app);

            assertGoldenAnswers(format, app);
        }
    }

    @Test
    void redisKeysOfFormat1GiveTheirAnswers() throws IOException {
        var app = appFor(Golden.V1);

        Golden.V1.loadKeys(Golden.KEYS, app);

        assertProblem(app.get("mau"), 503, "being converted");
        assertNotEquals(List.of(), AppKeys.of(app).matching("stamps:*"));

        // A backup waits for the days to be converted.
        BackupFile.of(app);

        assertEquals(List.of(), AppKeys.of(app).matching("stamps:*"));
        assertGoldenAnswers(Golden.V1, app);
    }

    /** An empty app with the settings that a format's showcase had. */
    private static TestApp appFor(Golden format) throws IOException {
        var settings = (ObjectNode) new ObjectMapper().readTree(Showcase.SETTINGS);
        var described = (ObjectNode) format.answers().get("GET ");
        described.retain("keepEvents", "keepDays", "countAnonymous", "noUser", "makeUpActivity", "refuseBlacklisted");
        // In one step: a change would look at the app's days, and find none of version 1 for good.
        return TestApp.create(settings.setAll(described).toString());
    }

    private static void assertGoldenAnswers(Golden format, TestApp app) throws IOException {
        ok(app.put("", "{\"hotDays\": 62}"));
        var expected = format.answers();
        var questions = expected.properties().stream().map(Map.Entry::getKey).toList();

        Showcase.assertKeepsAnswers(expected, Showcase.of(app).answers(questions));
    }
}
