package io.rollcall.engine.people;

import io.rollcall.platform.app.App;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Opens the {@link VisitorRows} of each import. */
@Singleton
public final class ImportedVisitors {
    private final Links links;
    private final Persons persons;
    private final MergeBacklog backlog;

    ImportedVisitors(Links links, Persons persons, MergeBacklog backlog) {
        this.links = links;
        this.persons = persons;
        this.backlog = backlog;
    }

    /** The caller closes it. With no import, it is for a dry run, which links nothing. */
    public VisitorRows open(App app, @Nullable String importId) {
        return new VisitorRows(app, importId, links, persons, backlog);
    }
}
