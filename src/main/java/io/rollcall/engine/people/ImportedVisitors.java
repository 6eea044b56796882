package io.rollcall.engine.people;

import io.rollcall.engine.write.Loader;
import io.rollcall.platform.app.App;
import jakarta.inject.Singleton;

/** Opens the {@link Visitors} of each import. */
@Singleton
public final class ImportedVisitors {
    private final Links links;
    private final MergeBacklog backlog;

    ImportedVisitors(Links links, MergeBacklog backlog) {
        this.links = links;
        this.backlog = backlog;
    }

    public Visitors open(App app, Loader loader, String importId) {
        return new Visitors(app, loader, importId, links, backlog);
    }
}
