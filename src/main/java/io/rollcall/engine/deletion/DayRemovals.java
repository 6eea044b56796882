package io.rollcall.engine.deletion;

import io.rollcall.engine.archive.Archiver;
import io.rollcall.engine.archive.DayUpgrade;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.model.Removed;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.engine.rows.RowEdit;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import jakarta.ws.rs.DELETE;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.collections4.ListUtils;

/** Takes days, an event, a tag or an import out of an app. It can be run again after a failure. */
@Singleton
public record DayRemovals(
        DayIndexes indexes,
        SliceEditor editor,
        KeptRemovals kept,
        DayUpgrade upgrade,
        Archiver archiver,
        UnusedNames unusedNames,
        LinkRemovals links,
        Tombstones tombstones,
        Revisions revisions,
        Leases leases,
        RedisCalls calls,
        jakarta.enterprise.event.Event<Removed> removed) {
    private static final Script DELETE = Script.irreplaceable("engine/deletion/delete.lua");
    private static final int DAYS_AT_ONCE = 32;

    /** Converts any days of version 1, without the archived ones that are to go whole. Blocks. */
    public void prepare(App app, Removal removal) {
        if (isOfWholeDays(removal)) {
            upgrade.dropArchived(app, removal.days());
        }
        upgrade.finish(app);
    }

    /** Removes it from Redis, the archive and the sample, and frees the names that have no data afterwards. Blocks. */
    public void remove(App app, Removal removal) {
        prepare(app, removal);
        // An import was never in a journal.
        if (!(removal instanceof Removal.OfImport)) {
            tombstones.leave(app, removal);
        }
        // Otherwise a merge could bring rows to a segment that has been seen to.
        try (Leases.Lease merging = leases.await(MergeBacklog.lease(app));
                Revisions.Deletion deletion = revisions.deleting(app)) {
            if (removal instanceof Removal.OfImport undone) {
                links.removeImport(app, undone.id());
            }
            DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
            index.segments().forEach(segment -> remove(index, segment, removal));
            kept.remove(app, removal);
        }
        removed.fire(new Removed(app, removal));
        unusedNames.free(app, removal);
        calls.awaitReplicas();
    }

    private void remove(DayIndex index, int segment, Removal removal) {
        App app = index.app();
        SegmentDays days = index.of(segment).within(removal.days());
        if (isOfWholeDays(removal)) {
            ListUtils.partition(days.days(), DAYS_AT_ONCE).forEach(run -> delete(app, segment, run));
            return;
        }
        RowEdit edit = RowEdit.of(removal::leaves);
        List<LocalDate> edited = new ArrayList<>(days.daysWith(SegmentDays.LABELLED | SegmentDays.ARCHIVED));
        // Those who were seen on days that have expired stay so, but lose a tag or an import like all others.
        // They come last, since a day may expire meanwhile.
        boolean expires = app.settings().keepDays() != null
                || index.of(segment).within(Days.of(Days.BEFORE_ALL)).size() > 0;
        if (expires && !(removal instanceof Removal.OfDays)) {
            edited.add(Days.BEFORE_ALL);
        }
        edited.forEach(day -> editor.edit(new SliceId(app, day, segment), edit));
    }

    private static boolean isOfWholeDays(Removal removal) {
        return removal instanceof Removal.OfDays some && some.event() == null;
    }

    private void delete(App app, int segment, List<LocalDate> days) {
        int partition = Position.partitionOf(segment);
        Call call = DELETE.on(partition)
                .arg(app.prefix(partition))
                .arg(segment)
                .arg(Stamps.random())
                .bulk();
        days.forEach(day -> call.arg(DayNumbers.of(day)));
        try (Leases.Lease lease = leases.await(app.incarnation())) {
            calls.await(call);
            archiver.noteLitter(app);
        }
    }
}
