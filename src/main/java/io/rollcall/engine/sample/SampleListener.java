package io.rollcall.engine.sample;

import io.rollcall.engine.days.LoadListener;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Removed;
import io.rollcall.engine.sample.sketch.UserHash;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.RealTime;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the sample of all that is written and deleted. */
@Singleton
record SampleListener(Sample sample, Exchange exchange) implements LoadListener, Erasable {
    @Override
    public void loaded(App app, Combination combination, LocalDate day, UserId user) {
        sample.add(app.incarnation(), combination, day, UserHash.of(user));
    }

    @Override
    public void loaded(App app, Combination combination, LocalDate day, int segment, Bits users) {
        long firstId = Position.firstId(app, segment);
        sample.add(app.incarnation(), combination, day, firstId, users);
    }

    /** No journal could add an import again, so it must begin after every deletion, and end in the log. */
    @Override
    public void settle() {
        exchange.sync();
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        // The sample is a copy of some of the days.
        return Map.of();
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        exchange.publish(
                new Change.ErasedUser(app.incarnation(), RealTime.CLOCK.millis(), UserHash.user(UserHash.of(user))));
    }

    void removed(@Observes Removed removed) {
        exchange.publish(
                new Change.RemovedEvents(removed.app().incarnation(), RealTime.CLOCK.millis(), removed.removal()));
    }

    /** The other instances find it gone from the catalog. */
    void appDeleted(@Observes AppDeleted deleted) {
        sample.forgetApps(deleted.app().incarnation()::equals);
    }
}
