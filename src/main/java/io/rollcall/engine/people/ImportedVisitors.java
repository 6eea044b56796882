package io.rollcall.engine.people;

import io.rollcall.platform.app.App;
import jakarta.inject.Singleton;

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

    /** The caller closes it. */
    public VisitorRows open(App app) {
        return new VisitorRows(app, links, persons, backlog);
    }
}
