package io.rollcall.feature.signin;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.Count;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Idempotency;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Moment;
import io.rollcall.platform.time.Times;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/sign-ins")
@Tag(name = "Sign-ins")
public final class SignInResource {
    private static final Pattern MONTH = Pattern.compile("\\d{4}-(0[1-9]|1[0-2])");

    private final Apps apps;
    private final Dates dates;
    private final QueryExecutor queries;
    private final SignIns signIns;
    private final SignInCounts counts;

    SignInResource(Apps apps, Dates dates, QueryExecutor queries, SignIns signIns, SignInCounts counts) {
        this.apps = apps;
        this.dates = dates;
        this.queries = queries;
        this.signIns = signIns;
        this.counts = counts;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "The users who signed in on a day")
    public Uni<Count> count(
            @RestPath String app,
            @RestQuery @Nullable String date,
            @RestQuery @Nullable String audience,
            @RestQuery @Nullable String exclude) {
        return queries.run(() -> {
            App found = apps.get(app);
            return counts.on(found, dates.day(found, "date", date), new Audience.Names(null, audience, exclude));
        });
    }

    @POST
    @Path("{user}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Sign a user in for today, or make up a past day")
    public Uni<SignIn> signIn(
            @RestPath String app,
            @RestPath String user,
            @RestQuery @Nullable String time,
            @RestQuery @Nullable String date,
            @RestQuery @Nullable String timeZone,
            @RestHeader(Idempotency.HEADER) @Nullable String key) {
        UserId id = UserId.parse(user);
        if (time != null && date != null) {
            throw new BadInput("time and date both say when; give one of them");
        }
        Moment given = time == null ? null : Times.moment("time", time);
        ZoneId zone = zone(timeZone);
        return apps.recent(app).chain(found -> {
            Moment moment =
                    date == null ? given : new Moment.Day(dates.day(SignInTime.calendar(found, zone), "date", date));
            return signIns.signIn(found, id, moment, date, zone, key);
        });
    }

    @GET
    @Path("{user}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "A month or a range of a user's sign-ins, and their streaks")
    public Uni<SignInCalendar> calendar(
            @RestPath String app,
            @RestPath String user,
            @RestQuery @Nullable String month,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery @Nullable String timeZone) {
        UserId id = UserId.parse(user);
        boolean range = from != null || to != null;
        if (range && month != null) {
            throw new BadInput("give either month, or from and to");
        }
        ZoneId zone = zone(timeZone);
        return apps.recent(app).chain(found -> {
            AppCalendar users = SignInTime.calendar(found, zone);
            LocalDate today = dates.day(users, "today", null);
            YearMonth asked = month == null ? YearMonth.from(today) : yearMonth(month.strip());
            Days days = range
                    ? new Days(dates.day(users, "from", Params.required("from", from)), dates.day(users, "to", to))
                    : new Days(asked.atDay(1), asked.atEndOfMonth());
            return signIns.calendar(found, id, days, today);
        });
    }

    @DELETE
    @Path("{user}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Take one day out of a user's calendar")
    public Uni<TakenBack> takeBack(
            @RestPath String app,
            @RestPath String user,
            @Parameter(description = "The day, as the user's calendar has it.", required = true, example = "2026-03-01")
                    @RestQuery
                    @Nullable
                    String date,
            @RestQuery @Nullable String timeZone) {
        UserId id = UserId.parse(user);
        String day = Params.required("date", date);
        ZoneId zone = zone(timeZone);
        return apps.recent(app)
                .chain(found ->
                        signIns.takeBack(found, id, dates.day(SignInTime.calendar(found, zone), "date", day), zone));
    }

    private static YearMonth yearMonth(String text) {
        if (!MONTH.matcher(text).matches()) {
            throw new BadInput("month %s is not a month; write it like 2026-12".formatted(quote(text)));
        }
        return YearMonth.parse(text);
    }

    static @Nullable ZoneId zone(@Nullable String text) {
        return text == null ? null : Times.zone("timeZone", text);
    }
}
