package io.rollcall.engine.traits;

import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Partitions;

/** One of an app's traits. Its id is random, so one that is deleted and set again sees nothing of the old one. */
public record Trait(App app, String name, String id) {
    /** One of its values, and the number that stands for it. */
    public record Code(Trait trait, int number) {}

    String valuesKey() {
        return app.key(Partitions.HOME, "trait", id, "values");
    }

    String pageKey(int segment, int page) {
        return app.prefix(Position.partitionOf(segment)) + "trait:" + id + ":" + segment + ":" + page;
    }
}
