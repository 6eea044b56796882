package io.rollcall.platform.ids;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PositionCacheTest {
    private static final UserId ADA = UserId.parse("ada");

    private final PositionCache cache = new PositionCache();
    private final PositionCache.OfApp shop = cache.forAnotherApp();
    private final PositionCache.OfApp club = cache.forAnotherApp();

    @Test
    void idsWithTheSameBitsAreNeverTakenForEachOther() {
        var users = Stream.of(
                        "5", new UUID(0, 5).toString(), new UUID(-1, 5).toString(), new UUID(-4, 5).toString(), "ada")
                .flatMap(id -> Stream.of(UserId.parse(id), UserId.anonymous(id)))
                .toList();

        for (var user : users) {
            var own = new PositionCache();
            var apps = List.of(own.forAnotherApp(), own.forAnotherApp());
            apps.get(0).put(user, 9);
            for (var other : users) {
                assertEquals(
                        other.equals(user) ? 9 : LongTable.MISSING, apps.get(0).get(other), user + " " + other);
                assertEquals(LongTable.MISSING, apps.get(1).get(other));
            }
        }
    }

    @Test
    void missIsForgottenOnceTheUserIsPut() {
        long highest = new Position(2 * Position.FIRST_HASHED_SEGMENT - 1, Position.SEGMENT_BITS - 1).packed();
        assertEquals(LongTable.MISSING, shop.get(ADA));

        shop.put(ADA, highest);

        assertEquals(highest, shop.get(ADA));
    }

    @Test
    void clearingOneAppLeavesTheOthers() {
        shop.put(ADA, 1);
        club.put(ADA, 2);
        assertEquals(1, shop.get(ADA));

        shop.clear();

        assertEquals(LongTable.MISSING, shop.get(ADA));
        assertEquals(2, club.get(ADA));
    }
}
