package io.rollcall.engine.ingest;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.deletion.SliceEditor;
import io.rollcall.engine.rows.RowEdit;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.LongTable;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.TestApp;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RecentWritesTest {
    private static final LocalDate DAY = LocalDate.parse("2025-03-01");
    private static final UserId ADA = UserId.parse("ada");

    @Inject
    Apps apps;

    @Inject
    Revisions revisions;

    @Inject
    SliceEditor editor;

    private final Map<App, Revisions.OfApp> stamps = new HashMap<>();
    private final RecentWrites recent = new RecentWrites(app -> stamps.getOrDefault(app, Revisions.OfApp.FIRST));
    private App shop;
    private App club;

    @BeforeEach
    void createApps() {
        shop = apps.get(TestApp.create().name());
        club = apps.get(TestApp.create().name());
    }

    @Test
    void onlyTheSameRowOfTheSameAppIsARepeat() {
        assertTrue(recent.of(shop).addRow(1, DAY, 5));

        assertFalse(recent.of(shop).addRow(1, DAY, 5));
        assertTrue(recent.of(shop).addRow(2, DAY, 5));
        assertTrue(recent.of(shop).addRow(1, DAY.plusDays(1), 5));
        assertTrue(recent.of(shop).addRow(1, DAY, 6));
        assertTrue(recent.of(club).addRow(1, DAY, 5));
    }

    @Test
    void deletionEmptiesOnlyItsOwnAppsShare() {
        for (var app : List.of(shop, club)) {
            recent.of(app).addRow(1, DAY, 5);
            recent.of(app).addName("e=buy");
            recent.of(app).positions.put(ADA, 5);
        }

        stamps.put(
                shop,
                new Revisions.OfApp(
                        "new", System.nanoTime() - Duration.ofMinutes(1).toNanos()));

        assertTrue(recent.of(shop).addRow(1, DAY, 5));
        assertTrue(recent.of(shop).addName("e=buy"));
        assertEquals(LongTable.MISSING, recent.of(shop).positions.get(ADA));
        assertFalse(recent.of(shop).addRow(1, DAY, 5));
        assertFalse(recent.of(club).addRow(1, DAY, 5));
        assertFalse(recent.of(club).addName("e=buy"));
        assertEquals(5, recent.of(club).positions.get(ADA));
    }

    @Test
    void refusedRoundIsWrittenWholeWhenItComesAgain() {
        recent.of(shop).addRow(1, DAY, 5);
        recent.of(shop).addName("e=buy");

        recent.endRound(false);
        assertTrue(recent.of(shop).addRow(1, DAY, 5));
        assertTrue(recent.of(shop).addName("e=buy"));

        recent.endRound(true);
        assertFalse(recent.of(shop).addRow(1, DAY, 5));
    }

    @Test
    void erasureLeavesTheRevisionOfAnotherApp() {
        assertEquals(204, TestApp.named(shop.name()).delete("users/ada").statusCode());
        apps.awaitReload();

        assertFalse(revisions.of(shop).settled());
        assertEquals(Revisions.OfApp.FIRST, revisions.of(club));
    }

    @Test
    void eventThatAKilledDeletionTookOutIsStoredWhenItIsSentAgain() {
        var app = TestApp.named(shop.name());
        var event = Map.of("user", 7, "time", DAY.toString(), "event", "a");

        // All that another instance does before it is killed: it announces the deletion, and edits one day.
        revisions.advance(shop);
        ok(app.post("events", event));
        editor.edit(new SliceId(shop, DAY, 0), RowEdit.of(combination -> null), true, (head, pieces) -> {});
        assertEquals(0, app.count("dau?date=" + DAY));

        ok(app.post("events", event));

        assertEquals(1, app.count("dau?date=" + DAY));
    }
}
