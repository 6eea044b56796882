package io.rollcall.platform.ids;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.testing.Machine;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SealedHomeTest {
    private static final int ROOM = 35_000;

    @Inject
    Apps apps;

    @Inject
    Dictionary dictionary;

    @Inject
    HomeDictionary home;

    @Inject
    HomeFilters filters;

    @Test
    void everyIdKeepsItsPositionAndFewStrangersAreLookedForAtHome() {
        var created = TestApp.unused(9);
        created.put("", "{}");
        var app = apps.get(created.name());
        var state = app.key(app.home(), "ids", "home");
        TestRedis.holderOf(state).call("SET", state, "other-master " + ROOM);
        var users = LongStream.range(0, ROOM + 2000)
                .mapToObj(n -> UserId.parse(new UUID(1, n).toString()))
                .toList();

        var positions = dictionary.assignAll(app, users);
        var sealed = home.state(app).result();
        Machine.await("the filter", () -> lookedFor(app, sealed, users.subList(ROOM, users.size())) < 100);

        assertEquals(ROOM, lookedFor(app, sealed, users.subList(0, ROOM)));
        assertEquals(positions, dictionary.assignAll(app, users));
        assertEquals(users.size(), Set.copyOf(positions).size());
        assertTrue(positions.subList(0, ROOM).stream().allMatch(at -> at.segment() == Position.homeSegment(app)));
    }

    private long lookedFor(App app, HomeDictionary.State sealed, List<UserId> users) {
        return users.stream()
                .map(Address.Hashed::new)
                .filter(filters.of(app, sealed))
                .count();
    }
}
