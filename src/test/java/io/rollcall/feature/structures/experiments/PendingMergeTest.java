package io.rollcall.feature.structures.experiments;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.platform.app.Apps;
import io.rollcall.testing.TestApp;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PendingMergeTest {
    @Inject
    Apps apps;

    @Inject
    Leases leases;

    @Test
    void userWhoseVisitorIsNotYetMergedGetsTheVisitorsArm() {
        var app = TestApp.create();
        app.put("experiments/checkout", "{\"arms\": {\"only\": 1, \"closed\": 0}}");
        ok(app.post("experiments/checkout/users/v?anonymous=true", "{\"arm\": \"closed\"}"));

        try (var held = leases.await(MergeBacklog.lease(apps.get(app.name())))) {
            ok(app.post("identify", "{\"user\": \"ada\", \"anonymousId\": \"v\"}"));

            assertEquals(
                    "closed", ok(app.post("experiments/checkout/users/ada")).path("arm"));
        }
    }
}
