package io.rollcall.engine.traits;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.TestApp;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The steps of a write to a trait, with other work between them. */
@QuarkusTest
class TraitCodesTest {
    @Inject
    Apps apps;

    @Inject
    TraitCodes codes;

    @Inject
    TraitPages pages;

    @Inject
    Traits traits;

    @Test
    void valueOnItsWayOutlivesTheErasureOfSomeoneElse() {
        var app = apps.get(TestApp.create().name());
        var user = Position.direct(app, 1);
        var admitted = codes.admit(app, "plan", List.of("pro"));
        var pro = admitted.get("pro");

        traits.erase(app, UserId.of(2), Position.direct(app, 2));
        pages.change(pro.trait(), List.of(new TraitPages.Change(user, pro.number(), true, 1)), false, 0);

        assertTrue(codes.confirm(admitted));
        assertEquals(Map.of("plan", "pro"), traits.of(app, user));
        traits.delete(app, "plan");
        assertFalse(codes.confirm(admitted));
        assertEquals(List.of(), codes.all(app));
    }

    @Test
    void heldChangeWinsOverALaterOneForUsersWhoHaveNone() {
        var app = apps.get(TestApp.create("{\"traitsFrom\": [\"plan\"]}").name());
        var user = Position.direct(app, 1);
        var admitted = codes.admit(app, "plan", List.of("free", "pro"));
        var plan = admitted.get("pro").trait();

        pages.change(
                plan, List.of(new TraitPages.Change(user, admitted.get("free").number(), true, 30)), false, 0);
        pages.change(plan, List.of(new TraitPages.Change(user, 0, false, 10)), true, 0);
        assertEquals(Map.of("plan", "free"), traits.of(app, user));
        pages.change(
                plan, List.of(new TraitPages.Change(user, admitted.get("pro").number(), false, 20)), true, 0);
        assertEquals(Map.of("plan", "pro"), traits.of(app, user));
    }
}
