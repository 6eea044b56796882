package io.rollcall.engine.sample;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;

/**
 * The part of the sample that an estimate needs.
 *
 * @param app its incarnation
 * @param whole false for only what the log in Redis has not been given
 */
record SampleQuery(String app, EventFilter filter, Days days, boolean whole) {
    SampleQuery inWhole() {
        return new SampleQuery(app, filter, days, true);
    }

    /** As {@link PeerResource} takes it. */
    String uri() {
        return "/v1/peer/sample-2?filter=%s&incarnation=%s&from=%s&to=%s&whole=%s"
                .formatted(App.escape(filter.key()), app, days.first(), days.last(), whole);
    }
}
