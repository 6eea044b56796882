package io.rollcall.upgrade;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Machine;
import io.rollcall.testing.TestApp;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code RosterIT} opens the first release's data directory. */
@Tag("processes")
class DataDirectoryIT {
    @Test
    void secondReleasesAppsListsAndJournalArePutBackInAnEmptyRedis() throws IOException {
        try (var deployment = new Deployment()) {
            var service = deployment.current();
            FileUtils.copyDirectory(
                    new File("src/test/resources/golden/data-dir-d76c0ef"),
                    service.dataDir().toFile());
            var shop = TestApp.named("shop").on(service.start());

            Machine.await("the replay", () -> shop.count("dau?date=2026-03-02") == 3);

            assertEquals(1, shop.count("dau?event=buy&tag=os:ios&tag=country:DE&date=2026-03-02"));
            assertEquals(1, TestApp.named("default").on(service).count("dau?date=2026-03-01"));
            assertEquals(false, ok(shop.get("access?user=mallory")).path("allowed"));
            var settings = ok(shop.get(""));
            assertEquals(List.of("nobody"), settings.path("noUser"));
            assertEquals(true, settings.path("countAnonymous"));
            assertEquals(false, settings.path("keepEvents"));
        }
    }
}
