package io.rollcall.engine.model;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.DisabledOnIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.write.Loaders;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.SampleFiles;
import io.rollcall.testing.TestApp;
import jakarta.inject.Inject;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class NamesTest {
    private static final String COMPOSED = "caf\u00e9";
    private static final String DECOMPOSED = "cafe\u0301";
    private static final LocalDate DAY = LocalDate.of(2026, 3, 2);

    @Inject
    Apps apps;

    @Inject
    Loaders loaders;

    @Test
    void twoSpellingsOfANameAreOneByEveryRoute() {
        var app = TestApp.create();

        ok(app.request().body(SampleFiles.read("event-name-two-spellings.csv")).post("imports"));
        app.record("3", DAY, DECOMPOSED);

        assertEquals(List.of(COMPOSED), app.get("").path("events"));
        assertEquals(3, app.count("dau?date=2026-03-02&event={name}", DECOMPOSED));
    }

    @Test
    void twoSpellingsOfAUserStayTwo() {
        var app = TestApp.create();

        app.record(COMPOSED, DAY);
        app.record(DECOMPOSED, DAY);

        assertEquals(2, app.count("dau?date=2026-03-02"));
    }

    /** The larger row is a crowd, whose key is made from its spelling. */
    @ParameterizedTest
    @ValueSource(ints = {3, 20_000})
    @DisabledOnIntegrationTest
    void storedSpellingIsFoundAndDeletedUnderTheComposedOne(int users) {
        var app = TestApp.create();
        var loader = loaders.open(apps.get(app.name()));
        var stored = Combination.parse("e=cafe%CC%81,cafe%CC%81=cafe%CC%81");
        IntStream.rangeClosed(1, users).forEach(user -> loader.add(UserId.of(user), DAY, stored));
        loader.add(UserId.of(0), DAY, Combination.parse("e=other"));
        loader.finish();
        assertEquals("e=cafe%CC%81,cafe%CC%81=cafe%CC%81", stored.key());
        app.record("ada", DAY, COMPOSED);

        assertEquals(List.of(COMPOSED, "other"), app.get("").path("events"));
        assertEquals(users + 1, app.count("dau?date=2026-03-02&event={name}", COMPOSED));
        assertEquals(users, app.count("dau?date=2026-03-02&tag={tag}", COMPOSED + ":" + COMPOSED));
        var split = ok(app.get("dau?date=2026-03-02&by={tag}", DECOMPOSED)).jsonPath();
        assertEquals(users, split.getMap("by").get(COMPOSED));

        ok(app.delete("days?from=2026-03-02&to=2026-03-02&event={name}", COMPOSED));

        assertEquals(1, app.count("dau?date=2026-03-02"));
        assertEquals(List.of("other"), app.get("").path("events"));
    }

    @Test
    void nameThatWouldGrowPastTheLimitStaysAsItIs() {
        var name = "\u0958".repeat(42);

        assertEquals(name, new EventName(name).text());
    }
}
