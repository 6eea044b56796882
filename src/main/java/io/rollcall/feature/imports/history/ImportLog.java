package io.rollcall.feature.imports.history;

import io.rollcall.engine.model.ImportIds;
import io.rollcall.feature.imports.history.ImportEntry.ImportState;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.Days;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The imports of the last days, in Redis. One that runs holds a lease, which its instance renews. Every method blocks. */
@Singleton
public record ImportLog(RedisCalls calls, Clock clock) {
    static final Duration LEASE = Duration.ofSeconds(15);

    private static final Duration KEPT = ImportIds.UNDOABLE;
    private static final int MAX_LISTED = 1_000;
    private static final int LONGEST_DETAIL = 500;
    private static final String SILENT = "its instance stopped, or lost Redis; send the file again";
    private static final String RUNNING = Partitions.prefix(Partitions.HOME) + "imports";
    private static final Script BEGIN = new Script("feature/imports/begin.lua");
    private static final Script REPORT = new Script("feature/imports/report.lua");
    private static final Script NOTE = new Script("feature/imports/note.lua");
    private static final Script READ = new Script("feature/imports/read.lua");
    private static final Script ABANDON = new Script("feature/imports/abandon.lua");

    /** What an import is told when it reports. It is lost once its lease has run out, or its entry has gone. */
    enum Order {
        GO_ON,
        STOP,
        LOST
    }

    record ImportProgress(
            long rows,
            long accepted,
            @Nullable Days days,
            @Nullable Days reach) {}

    /** An import that is neither complete nor taken out. */
    record Unfinished(String incarnation, String id) {}

    /** The newest first. */
    public List<ImportEntry> list(App app) {
        Response ids = calls.await(
                Call.of(Command.ZRANGE, listKey(app)).arg(0).arg(MAX_LISTED - 1).arg("REV"));
        return read(app, ids.stream().map(Response::toString).toList());
    }

    public ImportEntry get(App app, String id) {
        return read(app, List.of(App.escape(id))).stream()
                .findFirst()
                .orElseThrow(() ->
                        new NotFound("app %s has no import %s from the last %d days; GET /v1/apps/%s/imports lists them"
                                .formatted(Refusal.quote(app.name()), Refusal.quote(id), KEPT.toDays(), app.name())));
    }

    /** Gives the new import's id. A replica has its entry before any of its rows, so those can always be undone. */
    String begin(App app, @Nullable String name) {
        String id = ImportIds.fresh(clock);
        calls.awaitDurably(leased(BEGIN, app, id)
                .arg(listKey(app))
                .arg(id)
                .arg(clock.millis())
                .arg(KEPT.toMillis())
                .arg(name == null ? "" : name));
        return id;
    }

    Order report(App app, String id, ImportState state, ImportProgress progress, String detail) {
        Days days = progress.days();
        Days reach = progress.reach();
        Call call = leased(REPORT, app, id)
                .arg(entryKey(app, id))
                .arg(state.text())
                .args(List.of("rows", "" + progress.rows(), "accepted", "" + progress.accepted()))
                .args(days == null ? List.of() : List.of("firstDay", "" + days.first(), "lastDay", "" + days.last()))
                .args(reach == null ? List.of() : List.of("firstWritten", "" + reach.first()))
                .args(List.of("detail", detail.substring(0, Math.min(detail.length(), LONGEST_DETAIL))));
        // If Redis forgot that an import was complete, its rows would be taken out.
        Response order = state == ImportState.DONE ? calls.awaitDurably(call.irreplaceable()) : calls.await(call);
        return Order.valueOf(order.toString());
    }

    /** True if the import's lease has run out. It is then the caller's, who is to take its rows out. */
    boolean takeOver(App app, String id) {
        return calls.await(leased(ABANDON, app, id).arg(entryKey(app, id))).toBoolean();
    }

    /** Ends an import that was taken over, once its rows are out. */
    void takenOut(App app, String id) {
        calls.await(leased(REPORT, app, id)
                .arg(entryKey(app, id))
                .args(List.of(ImportState.FAILED.text(), "detail", SILENT)));
    }

    /** For an import whose app has been deleted. */
    void forget(Unfinished unfinished) {
        calls.await(Call.of(Command.ZREM, RUNNING).arg(unfinished.incarnation() + " " + unfinished.id()));
    }

    /** A check that fails once Redis has restarted or failed over. */
    Runnable failoverCheck() {
        return calls.failoverCheck();
    }

    void askToStop(App app, String id) {
        calls.await(NOTE.on(Partitions.HOME).arg(entryKey(app, id)).arg("stop").arg(1));
    }

    void undone(App app, String id) {
        calls.await(NOTE.on(Partitions.HOME)
                .arg(entryKey(app, id))
                .arg("state")
                .arg(ImportState.UNDONE.text())
                .irreplaceable());
    }

    /** Those of all apps. */
    List<Unfinished> unfinished() {
        return calls.await(Call.of(Command.ZRANGE, RUNNING).arg(0).arg(-1)).stream()
                .map(member -> member.toString().split(" ", 2))
                .map(parts -> new Unfinished(parts[0], parts[1]))
                .toList();
    }

    private List<ImportEntry> read(App app, List<String> ids) {
        Instant oldest = clock.instant().minus(KEPT);
        return calls
                .await(READ.on(Partitions.HOME)
                        .arg(RUNNING)
                        .arg(member(app, ""))
                        .arg(listKey(app))
                        .args(ids))
                .stream()
                .map(fields -> entry(fields.stream().map(Response::toString).toList()))
                .filter(entry -> entry.startedAt().isAfter(oldest))
                .toList();
    }

    private static ImportEntry entry(List<String> fields) {
        boolean lapsed = fields.get(1).equals("lapsed");
        String detail = lapsed ? SILENT : fields.get(7);
        LocalDate first = day(fields.get(fields.get(9).isEmpty() ? 5 : 9));
        LocalDate last = day(fields.get(6));
        // One that did not end well may have got further than it last said.
        Days reach = fields.get(1).equals("done") && first != null && last != null ? new Days(first, last) : Days.ALL;
        return new ImportEntry(
                fields.get(0),
                fields.get(8).isEmpty() ? null : fields.get(8),
                lapsed ? ImportState.FAILED : ImportState.valueOf(fields.get(1).toUpperCase(Locale.ROOT)),
                count(fields.get(3)),
                count(fields.get(4)),
                day(fields.get(5)),
                day(fields.get(6)),
                Instant.ofEpochMilli(Long.parseLong(fields.get(2))),
                detail.isEmpty() ? null : detail,
                reach);
    }

    private static long count(String text) {
        return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    private static @Nullable LocalDate day(String text) {
        return text.isEmpty() ? null : LocalDate.parse(text);
    }

    private static Call leased(Script script, App app, String id) {
        return script.on(Partitions.HOME).arg(RUNNING).arg(member(app, id)).arg(LEASE.toMillis());
    }

    private static String member(App app, String id) {
        return app.incarnation() + " " + id;
    }

    private static String listKey(App app) {
        return app.key(Partitions.HOME, "imports");
    }

    private static String entryKey(App app, String id) {
        return app.key(Partitions.HOME, "imports", id);
    }
}
