package io.rollcall.platform.app;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.platform.time.RealTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog stores under an app's name. One with no settings is the tombstone of a deleted app.
 *
 * @param createdAt by the system's clock, since the journal compares it with the times at which it took events
 * @param home see {@link App#home}; an earlier release stored none, which is 0
 */
@RegisterForReflection
record AppEntry(
        String incarnation,
        long createdAt,
        int home,
        @Nullable AppSettings settings) {
    /** The app {@code default} until it is first changed. It is not stored, so it exists even with Redis down. */
    static final AppEntry FIRST_DEFAULT = new AppEntry("0", 0, 0, AppSettings.DEFAULTS);

    /** The same where an earlier release has run. */
    static final AppEntry UPGRADED_DEFAULT = FIRST_DEFAULT.with(AppSettings.upgraded(
            AppSettings.DEFAULTS.timeZone(),
            AppSettings.DEFAULTS.weekStart(),
            AppSettings.DEFAULTS.dayStart(),
            AppSettings.DEFAULTS.directIds(),
            AppSettings.DEFAULTS.hotDays(),
            AppSettings.DEFAULTS.keepDays(),
            AppSettings.DEFAULTS.makeUpDays(),
            AppSettings.DEFAULTS.presenceSeconds()));

    static AppEntry fresh(int home, @Nullable AppSettings settings) {
        return new AppEntry(Stamps.random(), RealTime.CLOCK.millis(), home, settings);
    }

    AppEntry with(AppSettings other) {
        return new AppEntry(incarnation, createdAt, home, other);
    }

    Optional<App> app(String name) {
        return Optional.ofNullable(settings).map(live -> new App(name, this, live));
    }
}
