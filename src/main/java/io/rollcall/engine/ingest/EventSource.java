package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import java.util.List;

/** The good events of one request, which are parsed as they are asked for. */
public interface EventSource {
    /** The next events, up to a number of them. The caller may change the list. */
    List<Event> read(int most);

    /** The links that were met since the last call. It is called after each {@link #read}, even one that gave nothing. */
    default List<IdLink> links() {
        return List.of();
    }

    boolean ended();
}
