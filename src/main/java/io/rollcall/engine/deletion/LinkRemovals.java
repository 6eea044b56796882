package io.rollcall.engine.deletion;

import io.rollcall.engine.people.LinkedApps;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.engine.people.Persons;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Takes links back. What they have moved stays moved. Every method blocks, and removing needs the lease of merging. */
@Singleton
public record LinkRemovals(Links links, LinkedApps linkedApps, MergeBacklog backlog, Persons persons) {
    /**
     * What undoing an import does to links.
     *
     * @param links those that only it made, and that go
     * @param movedUsers the users who keep activity from elsewhere that those links gave them
     */
    public record OfImport(long links, long movedUsers) {}

    public OfImport preview(App app, String importId) {
        AtomicLong going = new AtomicLong();
        Set<UserId> users = new HashSet<>();
        scan(
                app,
                some -> some.stream()
                        .filter(link -> link.isMadeOnlyBy(importId))
                        .forEach(link -> {
                            going.incrementAndGet();
                            if (link.wasFollowed()) {
                                users.add(link.user());
                            }
                        }));
        return new OfImport(going.get(), users.size());
    }

    /** Removes an id's link, whoever made it. */
    public void removeLinkOf(App app, UserId id) {
        if (linkedApps.mayHave(app)) {
            remove(app, "", List.of(id));
        }
    }

    void removeImport(App app, String importId) {
        scan(
                app,
                some -> remove(
                        app,
                        importId,
                        some.stream()
                                .filter(link -> link.isMadeBy(importId))
                                .map(Links.Stored::from)
                                .toList()));
    }

    private void scan(App app, Consumer<List<Links.Stored>> reader) {
        if (linkedApps.mayHave(app)) {
            links.scan(app, reader);
        }
    }

    private void remove(App app, String importId, List<UserId> ids) {
        Map<Integer, Union> freed = new HashMap<>();
        persons.find(app, links.remove(app, importId, ids))
                .values()
                .forEach(position -> freed.computeIfAbsent(position.segment(), segment -> new Union())
                        .add(position.offset()));
        freed.forEach((segment, offsets) -> backlog.setMerged(app, segment, offsets.bits(), false));
    }
}
