package io.rollcall.engine.people;

import io.rollcall.platform.app.App;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Opens the {@link VisitorRows} of each import. */
@Singleton
public record ImportedVisitors(Links links, Persons persons, MergeBacklog backlog) {
    /** The caller closes it. With no import, it is for a dry run, which links nothing. */
    public VisitorRows open(App app, @Nullable String importId) {
        return new VisitorRows(app, importId, links, persons, backlog);
    }
}
