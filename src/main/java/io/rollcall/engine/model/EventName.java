package io.rollcall.engine.model;

import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Text;

/** The name of a kind of event, such as {@code purchase}. */
public record EventName(String text) {
    static final int MAX_BYTES = 128;

    public EventName {
        text = Text.bounded("event", Names.composed(text), MAX_BYTES);
    }

    /** Its part of a {@link Combination}'s key. */
    public String part() {
        return "e=" + App.escape(text);
    }
}
