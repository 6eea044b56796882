package io.rollcall.engine.traits;

import io.rollcall.engine.model.Names;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Partitions;

/** One of an app's traits. Its id is random, so one that is deleted and set again sees nothing of the old one. */
public record Trait(App app, String name, String id) {
    /** One of its values, and the number that stands for it. */
    public record Code(Trait trait, int number) {}

    boolean isSetBySdks() {
        return app.settings().traitsFrom().stream().map(Names::composed).anyMatch(name::equals);
    }

    String valuesKey() {
        return app.key(Partitions.HOME, "trait", id, "values");
    }

    String changesKey(int segment) {
        return app.key(Position.partitionOf(segment), "trait", id, Integer.toString(segment), "changed");
    }

    String pageKey(int segment, int page) {
        return app.prefix(Position.partitionOf(segment)) + "trait:" + id + ":" + segment + ":" + page;
    }
}
