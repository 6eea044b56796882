package io.rollcall.feature.admin;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.feature.admin.DayDeletion.Undone;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppChanges;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes an app's settings, and says what history the change deletes. */
@Singleton
record SettingsChanges(Apps apps, AppChanges changes, DayDeletion deletion, Clock clock) {
    /** Blocks. */
    Defined<NamedApp> apply(String name, UnaryOperator<AppSettings> patch, boolean mayCreate, boolean dryRun) {
        Function<Optional<App>, AppSettings> change = before -> {
            if (before.isEmpty() && !mayCreate) {
                throw new Problem.Raised(
                        412, "there is no app %s; to create it, leave out If-Match".formatted(quote(name)));
            }
            return patch.apply(before.map(App::settings).orElse(AppSettings.DEFAULTS));
        };
        Optional<App> before = apps.find(name)
                .map(Optional::of)
                .onFailure(NotFound.class)
                .recoverWithItem(Optional.empty())
                .await()
                .indefinitely();
        AppSettings after = change.apply(before);
        // First, since the days begin to go as soon as the change is made.
        Undone days = before.map(app -> lost(app, AppSettings::keepDays, after, dryRun))
                .orElse(null);
        Undone events = before.filter(app -> app.settings().keepEvents())
                .map(app -> lost(app, AppSettings::keepEventDays, after, dryRun))
                .orElse(null);
        Defined<AppSettings> made = dryRun
                ? new Defined<>(after, false)
                : changes.change(name, change).map(App::settings);
        return made.map(settings -> new NamedApp(name, settings, days, events));
    }

    /** The days with data that a limit keeps now, and would no longer. */
    private @Nullable Undone lost(
            App app, Function<AppSettings, @Nullable Integer> limit, AppSettings after, boolean dryRun) {
        Integer keptNow = limit.apply(app.settings());
        Integer keptAfter = limit.apply(after);
        if (keptAfter == null || (keptNow != null && keptNow <= keptAfter)) {
            return null;
        }
        LocalDate today = app.today(clock);
        LocalDate first = keptNow == null ? Days.ALL.first() : today.minusDays(keptNow - 1L);
        return deletion.held(app, new Days(first, today.minusDays(keptAfter)), dryRun);
    }
}
