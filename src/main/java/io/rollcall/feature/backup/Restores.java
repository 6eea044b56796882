package io.rollcall.feature.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.engine.archive.Archiver;
import io.rollcall.engine.archive.DayUpgrade;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.engine.sample.Refills;
import io.rollcall.engine.write.Loaders;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Fills a draft of an app from a file, and makes it the app only when the whole file has checked out. */
@Singleton
record Restores(
        UnpublishedApps unpublished,
        RedisCalls calls,
        Loaders loaders,
        KeptCopier kept,
        KeyCopier keys,
        IdCopier ids,
        Archiver archiver,
        DayUpgrade upgrade,
        Vocabulary vocabulary,
        Links links,
        MergeBacklog merges,
        ErasedSince erasedSince,
        Refills sample) {
    private static final int CALLS_AT_ONCE = 32;

    /** Blocks, and returns the file's header. Restores take turns, since one may hold half of a 256 MiB heap. */
    synchronized Part.Header restore(String name, InputStream body) {
        BackupReader file = new BackupReader(body);
        Refills.KnownUsers users = new Refills.KnownUsers();
        ErasedSince.Search erased = erasedSince.search(name, file.header());
        App app = unpublished.publish(name, file.header(), (draft, alive) -> {
            List<Call> waiting = new ArrayList<>();
            DayRestorer days = new DayRestorer(draft, loaders.buffer(draft, alive), archiver, kept, alive);
            file.forEach(part -> {
                write(draft, part, days, waiting, file);
                erased.see(part);
                if (part instanceof Part.Ids some) {
                    some.ids()
                            .forEach(id -> users.add(
                                    Part.Ids.segment(draft, some.partition()), some.count(), id.position(), id.user()));
                }
                alive.run();
            });
            days.flush();
            send(waiting);
            // Version 1 holds those who were seen on expired days as the keys that it had for them.
            upgrade.finish(draft);
            links.restore(draft);
            erased.eraseFrom(draft);
        });
        merges.awaitSettled(app);
        sample.refill(app, users);
        return file.header();
    }

    private void write(App draft, Part part, DayRestorer days, List<Call> waiting, BackupReader file) {
        if (part instanceof Part.DayRows rows) {
            days.add(rows);
        } else if (part instanceof Part.KeptEvents events) {
            days.add(events);
        } else if (part instanceof Part.KeptLoss loss) {
            days.add(loss);
        } else if (part instanceof Part.Expired expired) {
            waiting.add(new SliceId(draft, expired.day(), expired.segment()).notingExpiry());
        } else if (part instanceof Part.Day day) {
            days.add(day);
        } else if (part instanceof Part.Key key && key.kind() == KeyKind.VOCABULARY) {
            vocabulary.add(
                    draft,
                    key.values().stream()
                            .flatMap(name -> Combination.parse(new String(name, UTF_8)).names().stream())
                            .toList());
        } else if (part instanceof Part.Key key) {
            waiting.addAll(keys.restoring(draft, key));
        } else if (part instanceof Part.Archived archived) {
            days.add(archived);
        } else if (part instanceof Part.Ids some) {
            if (!ids.restore(draft, some)) {
                throw file.invalid("ids and positions that do not fit together");
            }
        } else {
            throw file.invalid("a second header");
        }
        if (waiting.size() >= CALLS_AT_ONCE) {
            send(waiting);
        }
    }

    private void send(List<Call> waiting) {
        calls.awaitAll(waiting.stream().map(Call::bulk).toList());
        waiting.clear();
    }
}
